{ The part of the unit `baseunix` for signals. runtime/control/signals.h says when a handler runs. }
unit baseunix;

interface

type
  signalhandler = procedure(number: cint);
  signalhandler_t = signalhandler;

const
  sighup = 1;
  sigint = 2;
  sigquit = 3;
  sigusr1 = 10;
  sigusr2 = 12;
  sigpipe = 13;
  sigalrm = 14;
  sigterm = 15;
  sigchld = 17;
  sigwinch = 28;
  sig_dfl = 0;
  sig_ign = 1;
  sig_err = -1;

function fpsignal(number: cint; handler: signalhandler): signalhandler;
function fpkill(process, number: cint): cint;

{ For the compiler }
function strata_signal_waits: boolean; external 'signal_waits';
procedure strata_handle_signals;

implementation

const
  caught = 2;

var
  handlers: array[1..63] of signalhandler;

function set_signal(number, disposition: int64): boolean; external;
function take_signal: int64; external;
function send_signal(process, number: int64): int64; external;

function fpsignal(number: cint; handler: signalhandler): signalhandler;
var
  disposition: ptruint;
begin
  disposition := ptruint(handler);
  if disposition > sig_ign then
    disposition := caught;
  if not set_signal(number, disposition) then
    exit(signalhandler(sig_err));
  result := handlers[number];
  handlers[number] := handler
end;

procedure strata_handle_signals;
var
  number: cint;
begin
  while strata_signal_waits do
  begin
    number := take_signal;
    if ptruint(handlers[number]) > sig_ign then
      handlers[number](number)
  end
end;

function fpkill(process, number: cint): cint;
begin
  result := send_signal(process, number);
  strata_handle_signals
end;

end.

{ A few of the system's calls. }
unit baseunix;

interface

type
  cint = longint;

function fpgeterrno: cint; external 'last_os_error';
function fpgetpid: cint; external 'process_number';

implementation

end.

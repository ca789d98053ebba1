{ Each misuse of a pointer that `new` did not make is a fault at the place of its use. }
{ options: --heap=pages }
{ options: --heap=first-fit --frames=heap }
{$mode objfpc}
type row = array[1..100] of longint; pair = record left, right: longint end;
var which, n: longint; kept, other: plongint; some: ^row; both: ^pair; name: ^string; letters: pchar;
  line: ansistring; counts: array of longint; back: jmp_buf;

procedure leave; var own: longint; begin own := 1; kept := @own end;
procedure reuse; var own: longint; begin own := 2; other := @own end;
procedure keep(var whole: longint); begin kept := @whole end;
procedure lend; var own: pair; begin own.right := 1; keep(own.right) end;
procedure release(var held: pair); begin freemem(both) end; { when 5 faults: still in use by a var parameter }
procedure fill(var numbers: row); begin numbers[5] := 1 end; { when 7 faults: overrun }
procedure poke(var bytes); begin row(bytes)[2] := 1 end; { when 8 faults: the variable 'n', of 4 bytes }
procedure mark; begin setjmp(back) end;

begin
  readln(which);
  getmem(some, 16); getmem(both, sizeof(pair)); getmem(name, 4);
  line := 'abc'; uniquestring(line); setlength(counts, 2); n := 0;
  case which of
    1: begin leave; reuse; n := kept^ end; { when 1 faults: a local variable of a call of 'leave' that has ended }
    2: begin lend; kept^ := 2 end; { when 2 faults: a call of 'lend' that has ended }
    3: some^[5] := 1; { when 3 faults: this uses 4 bytes at offset 16, but 'some' leads to a block of 16 bytes }
    4: with both^ do freemem(both); { when 4 faults: still in use by a var parameter or a 'with' }
    5: release(both^);
    6: begin kept := @some^[2]; freemem(some); getmem(some, 16); n := kept^ end; { when 6 faults: is dangling }
    7: fill(some^);
    8: poke(n);
    9: begin kept := @n; dispose(kept) end; { when 9 faults: does not point into the heap }
    10: begin kept := @some^[2]; freemem(kept) end; { when 10 faults: not at the start of an object }
    11: begin freemem(some); freemem(some) end; { when 11 faults: double free }
    12: name^ := 'four'; { when 12 faults: leads to a block of 4 bytes }
    13: fillchar(some^, 17, 0); { when 13 faults: needs 17 bytes, but its variable has 16 }
    14: begin kept := @n; n := kept[1] end; { when 14 faults: overrun }
    15: begin letters := pchar(line); line := ''; write(letters) end; { when 15 faults: a string that has since been freed }
    16: begin kept := @counts[1]; setlength(counts, 100000); n := kept^ end; { when 16 faults: a dynamic array that has }
    17: begin letters := 'fixed'; letters[0] := 'm' end; { when 17 faults: a string constant, which cannot be changed }
    18: begin fillchar(some^, 16, 'x'); write(pchar(some)) end; { when 18 faults: no null ends the characters }
    19: begin mark; longjmp(back, 1) end; { when 19 faults: a call that has ended }
    20: begin kept := plongint(which); n := kept^ end; { when 20 faults: no address of a live object }
    21: begin kept := @some^[1]; reallocmem(some, 4000); kept^ := 1 end; { when 21 faults: is dangling }
    22: begin
          for n := 200 to 203 do reallocmem(some, n);
          kept := pointer(some); freemem(some);
          reallocmem(kept, 204) { when 22 faults: double free }
        end;
  end
end.

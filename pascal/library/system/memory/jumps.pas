{ The part of the unit `system` for jumps out of calls. runtime/control/jump.h says how they are checked. }
unit system;

interface

type
  jmp_buf = record rbx, rbp, r12, r13, r14, r15, rsp, rip: qword end;
  pjmp_buf = ^jmp_buf;

function setjmp(var buffer: jmp_buf): longint; external 'set_jump';
procedure longjmp(var buffer: jmp_buf; value: longint); external 'long_jump';

implementation

end.

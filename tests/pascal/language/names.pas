{ Names that mean something to C, and required names declared again. }
PROGRAM main(Output);
CONST Null = 3;
TYPE int = integer; struct = RECORD auto, unix, linux: int; void: ^struct END;
VAR memset, exit, errno, stdout: int; static: struct; free: ARRAY (.1..Null.) OF int;
FUNCTION abs(double, bool, chain: int): int;
  VAR result, frame, link, t1, true, return: int;
  PROCEDURE memcpy; BEGIN return := double + bool + chain END;
BEGIN memcpy; result := 1; frame := 1; link := 1; t1 := 1; true := 1; ABS := return + true END;
PROCEDURE printf; VAR real: char; BEGIN real := '"'; WriteLn(real, '%s\n??/', '*/') END;
BEGIN (* either mark closes a comment }
  memset := 1; exit := 2; errno := 3; stdout := abs(memset, exit, errno);
  static.linux := stdout; new(static.void); static.void@.auto := 1; free(.Null.) := static.linux;
  WRITELN(free[3]:1);  { prints: 7 }
  printf               { prints: "%s\n??/*/ }
END.

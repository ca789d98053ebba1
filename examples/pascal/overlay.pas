{ With no recursion, each routine can have one fixed record. --frames=sequential lays
  the six end to end. --frames=static starts each above those of its callees, so p4, p5
  and p6 share space, and so do p2 and p3. Compare "static area" in --stats. }
program overlay(output);

function p4: integer;
var data: array [1..17] of integer;
begin data[17] := 4; p4 := data[17] end;

function p5: integer;
var data: array [1..23] of integer;
begin data[23] := 5; p5 := data[23] end;

function p6: integer;
var data: array [1..10] of integer;
begin data[10] := 6; p6 := data[10] end;

function p2: integer;
var data: array [1..15] of integer;
begin data[1] := p4; data[15] := p5; p2 := data[1] + data[15] end;

function p3: integer;
var data: array [1..18] of integer;
begin data[1] := p5; data[18] := p6; p3 := data[1] + data[18] end;

function p1: integer;
var data: array [1..22] of integer;
begin data[1] := p2; data[22] := p3; p1 := data[1] + data[22] end;

begin
  writeln(p1:1)                   { prints: 20 }
end.

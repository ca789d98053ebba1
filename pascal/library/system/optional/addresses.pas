{ The part of the unit `system` for addresses. Memory has no segments, so each segment is 0. }
unit system;

interface

function align(address: qword; boundary: qword): qword;
function align(address: pointer; boundary: qword): pointer;
function cseg: word;
function dseg: word;
function sseg: word;
function seg(const variable): word;

implementation

function align(address: qword; boundary: qword): qword;
begin
  result := address + (boundary - address mod boundary) mod boundary
end;

function align(address: pointer; boundary: qword): pointer;
begin
  result := pbyte(address) + (align(ptruint(address), boundary) - ptruint(address))
end;

function cseg: word; begin result := 0 end;
function dseg: word; begin result := 0 end;
function sseg: word; begin result := 0 end;
function seg(const variable): word; begin result := 0 end;

end.

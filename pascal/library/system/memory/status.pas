{ The part of the unit `system` that reports on the heap. Its figures count the bytes that the
  program asked for, so they are the same under every --heap. }
unit system;

interface

type
  tfpcheapstatus = record maxheapsize, maxheapused, currheapsize, currheapused, currheapfree: qword end;
  theapstatus = record totaladdrspace, totaluncommitted, totalcommitted, totalallocated, totalfree,
    freesmall, freebig, unused, overhead, heaperrorcode: longword end;

var
  returnnilifgrowheapfails: boolean external;

function getfpcheapstatus: tfpcheapstatus;
function getheapstatus: theapstatus;
function memsize(block: pointer): int64; external 'block_size';

implementation

function heap_used(at_peak: boolean): int64; external;

function getfpcheapstatus: tfpcheapstatus;
begin
  result.currheapused := heap_used(false);
  result.maxheapused := heap_used(true);
  result.currheapsize := result.maxheapused;
  result.maxheapsize := result.maxheapused;
  result.currheapfree := result.currheapsize - result.currheapused
end;

function getheapstatus: theapstatus;
begin
  result := default(theapstatus);
  result.totalallocated := longword(heap_used(false));
  result.totaladdrspace := longword(heap_used(true));
  result.totalfree := longword(heap_used(true) - heap_used(false))
end;

end.

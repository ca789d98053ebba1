"""An object that never leaves its routine takes no heap, and no program can tell.

Each case runs as usual and under --debug, which keeps every object on the heap.
"""
import os
import re
import unittest

from harness import PascalTest, without_warnings

HEAD = """{$mode objfpc}{$H+}
type link = ^node;
  node = record a, b: longint; next: link; name: string; row: array[0..3] of char;
    case wide: boolean of true: (w: int64); false: (c: char) end;
var global: link; i, n: longint;
procedure bump(var x: longint); begin inc(x) end;
procedure show(x: node); begin write(x.a, x.name) end;
procedure free(x: link); begin dispose(x) end;
"""
EXTENTS = """var kept: ^longint; letters: pchar;
procedure keep(var x: longint); begin kept := @x end;
procedure keep_later(var x: longint); begin keep(x) end;
procedure wipe(var x; count: longint); begin fillchar(x, count, 0) end;
"""

LOCAL = [
    "new(p); p^.a := 1; bump(p^.a); write(p^.a); dispose(p); p := nil",
    "for i := 1 to 3 do begin new(p); with p^ do begin a := i; write(a) end; dispose(p) end",
    "new(p); p^.a := 0; while true do begin inc(p^.a); if p^.a = 3 then break end; write(p^.a); dispose(p)",
    "if n = 0 then new(p) else new(p); p^.a := 4; if n = 1 then begin dispose(p); exit end; write(p^.a); dispose(p)",
    "new(p, true); write(p^.wide); dispose(p); new(p, false); write(p^.wide); dispose(p)",
    "1: new(p); p^.a := 1; dispose(p); inc(n); if n < 3 then goto 1",
    "new(p); p^.name := p^.name + 'b'; r := p^; dispose(p); new(p); write(p^.name); show(r); dispose(p)",
    "new(p); fillchar(p^.row, 4, 'x'); move(p^.row, r.row, 4); write(r.row); dispose(p)",
    "new(p); p^.a := n; write(1 div p^.a); dispose(p)",
    "new(p); fillchar(p^.w, 9 + n, 0); dispose(p)",
]

ON_HEAP = [
    "new(p); global := p; p^.a := 1; write(global^.a); dispose(p); write(global^.a)",
    "new(p); p^.next := p; p^.a := 2; write(p^.next^.a); dispose(p)",
    "new(p); free(p); p^.a := 1; dispose(p)",
    "new(p); write(p = nil); dispose(p)",
    "p^.a := 1; new(p); dispose(p)",
    "new(p); dispose(p); write(p^.a)",
    "new(p); dispose(p); dispose(p)",
    "new(p); dispose(p); p := nil; p^.a := 1",
    "if n = 1 then new(p); p^.a := 1; dispose(p)",
    "case n of 1: new(p); 2: new(p) end; p^.a := 1; dispose(p)",
    "new(p); for i := 1 to 2 do begin p^.a := 1; dispose(p) end",
    "repeat if n = 0 then break; new(p) until true; p^.a := 1; dispose(p)",
    "new(p); repeat dispose(p); if n = 0 then continue; new(p) until p^.a = 0; dispose(p)",
    "goto 1; new(p); 1: p^.a := 1; dispose(p)",
    "new(p); 1: p^.a := 1; dispose(p); goto 1",
    "new(p); with p^ do begin dispose(p); a := 1 end",
    # These leak.
    "new(p)",
    "new(p); new(p); dispose(p)",
    "new(p); p := nil",
    "new(p); if n = 0 then exit; dispose(p)",
]

ON_HEAP_WITH_EXTENTS = [
    "new(p); kept := @p^.a; dispose(p); kept^ := 1",
    "new(p); with p^ do kept := @a; dispose(p); kept^ := 1",
    "new(p); keep_later(p^.a); dispose(p); kept^ := 1",
    "new(p); letters := p^.row; dispose(p); letters^ := 'x'",
    "new(p); wipe(p^.w, 99); dispose(p)",
    "new(p); {$R-} p^.row[n] := 'x'; {$R+} write(p^.row[0]); dispose(p)",
]
# A build with sanitizers, which sets STRATA_BRIEF, stops at this index before strata's own check does.
if "STRATA_BRIEF" not in os.environ:
    ON_HEAP_WITH_EXTENTS.append("new(p); {$R-} p^.row[99 + n] := 'x'; {$R+} dispose(p)")


def program(cases, head=HEAD):
    """Each case has a routine of its own, and the first argument chooses it."""
    routines = "".join(f"procedure case{number}; label 1; var p: link; r: node;\nbegin {text} end;\n"
                       for number, text in enumerate(cases))
    arms = "; ".join(f"{number}: case{number}" for number in range(len(cases)))
    return f"{head}{routines}begin n := 0; val(paramstr(1), i); case i of {arms} end end."


class LocalObjects(PascalTest):
    def takes_heap(self, text, *options):
        done = self.strata("build", "--emit=c", self.write(text), *options)
        self.assertEqual(done.returncode, 0, done.errors)
        return "pas_new(AT" in done.output

    def assert_same(self, local, on_heap, head):
        cases = local + on_heap
        name = self.write(program(cases, head))
        for binary, options in ("usual", []), ("plain", ["--debug"]), ("code", ["--emit=c"]):
            done = self.strata("build", name, "-o", binary, *options)
            self.assertEqual((done.returncode, without_warnings(done.errors)), (0, ""))
        code = (self.folder / "code").read_text()
        for number, text in enumerate(cases):
            with self.subTest(text):
                body = re.search(rf" case{number}_R\d+\([^\n]*{{.*?(?=\n[^\n]*static )", code, re.S)[0]
                self.assertEqual("p_Object" in body, text in local)
                usual, plain = (self.start(self.folder / binary, str(number), STRATA_CHECKERS="0")
                                for binary in ("usual", "plain"))
                self.assertEqual((usual.returncode, usual.output, usual.errors),
                                 (plain.returncode, plain.output, plain.errors))

    def test_output_and_faults_are_those_of_the_heap(self):
        self.assert_same(LOCAL[:-1], ON_HEAP, HEAD)

    def test_the_same_with_extents(self):
        self.assert_same(LOCAL, ON_HEAP_WITH_EXTENTS, HEAD + EXTENTS)

    def test_an_observed_heap_keeps_its_objects(self):
        text = "program t(output); var p: ^integer; begin new(p); p^ := 1; write(p^:1); dispose(p) end."
        self.assertFalse(self.takes_heap(text))
        self.assertFalse(self.takes_heap(text.replace("dispose(p)", ""), "--heap=copying"))
        for option in "--stats", "--leaks", "--heap-size=1M", "--heap=first-fit", "--strict", "--frames=stack":
            self.assertTrue(self.takes_heap(text, option), option)
        self.assertTrue(self.takes_heap(text.replace("p^:1", "liveobjects")))
        self.assertTrue(self.takes_heap(program(["new(p); write(getfpcheapstatus.currheapused); dispose(p)"])))

    def test_a_collector_keeps_the_objects_that_hold_pointers(self):
        self.assertTrue(self.takes_heap(program(LOCAL[:1]), "--heap=copying"))

    def test_the_stack_takes_no_large_object_and_none_of_a_recursion(self):
        text = """program t(output); type row = array[1..%d] of char;
            procedure a(n: integer); forward;
            procedure b(n: integer); begin if n > 0 then %s end;
            procedure a; var p: ^row; begin new(p); b(n); dispose(p) end;
            begin a(1) end."""
        self.assertFalse(self.takes_heap(text % (512, "write(n)")))
        self.assertTrue(self.takes_heap(text % (513, "write(n)")))
        self.assertTrue(self.takes_heap(text % (8, "a(n - 1)")))

    def test_an_inner_routine_may_do_anything_with_the_pointer(self):
        self.assertTrue(self.takes_heap("""program t(output); var p: ^integer;
            procedure drop; begin dispose(p) end; begin new(p); drop; p^ := 1; dispose(p) end."""))


if __name__ == "__main__":
    unittest.main()

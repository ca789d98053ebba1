"""What a storage option changes although the program prints the same: sizes, counts and places."""
import re
import unittest

from harness import PascalTest

NESTED = """program p(output);
procedure a; var x: integer;
  procedure b; procedure c; procedure d; begin writeln(x:1) end; begin d end; begin c end;
begin x := 5; b end;
begin a end."""

SIBLINGS = """program p(output);
procedure q;
begin
  declare var a: array[1..1000] of integer; begin a[1] := 1 end;
  declare var b: array[1..1000] of integer; begin b[1] := 1 end
end;
begin q end."""

SIX_ROUTINES = """program p(output);
procedure p4; var a: array[1..17000] of integer; begin a[1] := 1 end;
procedure p5; var a: array[1..23000] of integer; begin a[1] := 1 end;
procedure p6; var a: array[1..10000] of integer; begin a[1] := 1 end;
procedure p2; var a: array[1..15000] of integer; begin p4; p5 end;
procedure p3; var a: array[1..18000] of integer; begin p5; p6 end;
procedure p1; var a: array[1..22000] of integer; begin p2; p3 end;
begin p1 end."""

DYNAMIC = """program p(output); var x: integer;
procedure down(n: integer); var y: integer;
  procedure touch; begin y := n end;
begin touch; if n > 0 then down(n - 1) else writeln(x:1) end;
begin x := 1; down(50) end."""

ESCAPING = """program p(output);
type getter = reference to function: integer;
var g: getter;
procedure outer; var unused: integer;
  procedure middle; var kept: integer;
    function get: integer; begin get := kept end;
  begin kept := 1; g := @get end;
begin middle end;
begin outer; writeln(g():1) end."""


class Mechanisms(PascalTest):
    def statistic(self, text, name, *options):
        done = self.run_text(text, "--stats", *options)
        self.assertEqual(done.returncode, 0, done.errors)
        value = re.search(f"^{name} +(\\S+)", done.errors, re.M)[1]
        return int(value) if value.isdigit() else value

    def test_a_name_takes_a_hop_for_each_level_and_none_with_a_display(self):
        self.assertEqual(self.statistic(NESTED, "links followed", "--frames=stack"), 3)
        self.assertEqual(self.statistic(NESTED, "links followed", "--frames=stack", "--nonlocal=display"), 0)

    def test_calls_and_depth_are_counted(self):
        self.assertEqual((self.statistic(NESTED, "calls"), self.statistic(NESTED, "deepest stack")), (4, 5))

    def test_a_thunk_runs_at_each_use(self):
        text = "program p(output); procedure q(name n: integer); begin writeln(n + n + n) end; begin q(1 + 1) end."
        self.assertEqual(self.statistic(text, "thunks evaluated"), 3)

    def test_sibling_blocks_share_their_space(self):
        merged, separate = (self.statistic(SIBLINGS, "static area", "--frames=sequential", f"--blocks={way}") // 8000
                            for way in ("merged", "separate"))
        self.assertEqual((merged, separate), (1, 2))

    def test_static_records_are_overlaid(self):
        layered, sequential = (self.statistic(SIX_ROUTINES, "static area", f"--frames={kind}") // 8000
                               for kind in ("static", "sequential"))
        self.assertEqual((layered, sequential), (63, 105))

    def test_deep_access_searches_and_shallow_access_does_not(self):
        self.assertGreaterEqual(self.statistic(DYNAMIC, "links followed", "--scope=dynamic"), 50)
        self.assertEqual(self.statistic(DYNAMIC, "links followed", "--scope=dynamic", "--nonlocal=display"), 0)

    def test_only_the_records_that_a_closure_reaches_move_to_the_heap(self):
        code = self.strata("build", self.write(ESCAPING), "--emit=c").output
        self.assertEqual(re.findall(r"pas_record_on_heap\(AT\(\d+\), &Shape_(\w+)", code), ["R2"])

    def test_closures_choose_the_generational_collector(self):
        self.assertEqual(self.statistic(ESCAPING, "heap"), "generational")

    def test_a_store_into_the_newest_object_has_no_barrier(self):
        text = """program p(output); type link = ^cell; cell = record next: link end; var p, q: link;
                  begin new(p); p^.next := q; new(q); p^.next := q end."""
        source = self.write(text)
        barriers = {heap: self.strata("build", source, "--emit=c", f"--heap={heap}").output.count("pas_store(")
                    for heap in ("copying", "generational", "refcount")}
        self.assertEqual(barriers, {"copying": 0, "generational": 1, "refcount": 2})


if __name__ == "__main__":
    unittest.main()

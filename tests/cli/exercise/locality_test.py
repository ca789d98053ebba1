"""The pages that hold live data, and the model of a cache and a TLB."""
import json
import re

from support import ROOT, ExerciseCase

SWEEPS = """program sweeps(input, output);
var table: array[1..256, 1..512] of integer;
    rows, columns, row, column, round, sum: integer;
begin
  read(rows, columns);
  sum := 0;
  for round := 1 to 3 do
    for row := 1 to rows do
      for column := 1 to columns do
        sum := sum + table[row, 8 * column];
  writeln(sum:1)
end.
"""
BLOCKS = """program blocks(output);
type block = array[1..5120] of integer;
var one, other: ^block;
begin new(one); new(other); dispose(other) end.
"""


def figure(done, name):
    return int(re.search(rf"^{re.escape(name)} +(\d+)", done.stderr, re.M)[1])


class Locality(ExerciseCase):
    def test_the_model_misses_where_its_sizes_say(self):
        """A row is a page, and each column read is in the next line."""
        (self.folder / "p.pas").write_text(SWEEPS)
        for rows, columns, cache_misses, tlb_misses in (
                (8, 60, 480, 8),  # all fits
                (9, 60, 3 * 540, 9),  # nine lines take turns in each set of eight
                (64, 1, 3 * 64, 64),
                (65, 1, 3 * 65, 3 * 65)):
            done = self.strata("run", "p.pas", "--stats", "--trace=t", input=f"{rows} {columns}")
            self.assertIn(f"{cache_misses} of {3 * rows * columns} accesses", done.stderr)
            self.assertAlmostEqual(figure(done, "TLB misses (model)"), tlb_misses, delta=columns > 1)
        instrumented = self.strata("run", "p.pas", "--stats", "--at=11", input="8 60")
        self.assertIn("480 of 1440 accesses", instrumented.stderr)
        self.assertNotIn("model", self.strata("run", "p.pas", "--stats", input="1 1").stderr)

    def test_the_model_changes_no_output(self):
        for name, *options in (["language/records"], ["language/conformant", "--frames=heap"],
                               ["storage/modes", "--heap=copying"]):
            program = ROOT / f"tests/pascal/{name}.pas"
            wanted = [line.strip("|") for line in re.findall(r"\{ prints: ?(.*?) \}", program.read_text())]
            self.assertEqual(self.strata("run", program, "--trace=t", *options).stdout.splitlines(), wanted)

    def test_stats_count_the_pages_of_live_objects(self):
        (self.folder / "p.pas").write_text(BLOCKS)
        explicit = self.strata("run", "p.pas", "--stats", "--heap=first-fit")
        self.assertIn("live pages at peak      21 of 4 KiB, 95.2% full", explicit.stderr)
        for done in explicit, self.strata("run", "p.pas", "--stats", "--heap=mark-compact"):
            self.assertIn("live pages at exit      11 of 4 KiB, 90.9% full", done.stderr)

    def test_what_a_global_holds_is_live_at_exit(self):
        (self.folder / "p.pas").write_text(BLOCKS)
        self.assertIn("leak: 1 object", self.strata("run", "p.pas", "--leaks", "--heap=copying").stderr)

    def test_replay_counts_them_as_a_model_does(self):
        """never-free lays blocks end to end, each after a header of 8 bytes."""
        sizes = [24, 9000, 4088, 120, 40000, 24, 4000, 64]
        calls = [f"@heap malloc {number + 1:x} {size}" for number, size in enumerate(sizes)]
        (self.folder / "log").write_text("\n".join(calls + ["@heap free 2", "@heap free 5", ""]))
        heap = json.loads(self.strata("replay", "log", "--heap=never-free", "--format=json").stdout)["heaps"][0]
        spans = []
        for number, size in enumerate(sizes):
            start = heap["control"] + sum(sizes[:number]) + 8 * number
            spans.append(set(range(start // 4096, (start + size - 1) // 4096 + 1)))
        at_end = len(set().union(*(spans[number] for number in (0, 2, 3, 5, 6, 7))))
        pages = heap["live_pages"]
        self.assertEqual((pages["at_peak"], pages["at_end"]), (len(set().union(*spans)), at_end))
        self.assertAlmostEqual(pages["fullness_at_end"], (sum(sizes) - 49000) / 4096 / at_end, 4)
        self.assertRegex(self.strata("replay", "log", "--heap=never-free").stdout,
                         rf"never-free +{pages['at_peak']} +[\d.]+% +{at_end} ")

"""Lost and held memory, and the allocator that finds them."""
import subprocess
from collections import Counter, defaultdict

from checking import CheckTest, entries, labels, subject

PROGRAMS = "memory", "memory_unoptimised"


def reachable(edges, without=None):
    seen, pending = set(), [-1]
    while pending:
        for block in edges[pending.pop()] - seen - {without}:
            seen.add(block)
            pending.append(block)
    return seen


class Lost(CheckTest):
    def test_direct_and_indirect_losses_are_apart(self):
        for program in PROGRAMS:
            for options in [], ["--guard=0"]:
                lost = self.check(program, "lose_list", *options, status=3)["lost"]
                self.assertEqual(entries(lost), [("item", 16, 1), ("text", 1000, 10), ("item", 144, 9)])
                self.assertEqual([entry["direct"] for entry in lost], [True, False, False])
                self.assertEqual(lost[0]["retained"], 1160)

    def test_a_cycle_has_one_direct_loss(self):
        lost = self.check("memory", "lose_cycle", status=3)["lost"]
        self.assertEqual(entries(lost), [("item", 16, 1), ("text", 200, 2), ("item", 16, 1)])

    def test_stacks_that_share_their_inner_frames_stay_apart(self):
        for program in PROGRAMS:
            lost = self.check(program, "lose_at_depths", status=3)["lost"]
            self.assertEqual([(labels(entry["stack"]), entry["blocks"]) for entry in lost],
                             [(["inline", "inlined_call", *["odd", "even", "odd", "even"][:depth]], 3)
                              for depth in range(5)])

    def test_an_ended_threads_stack_holds_nothing(self):
        lost = self.check("memory", "lose_in_thread", status=3)["lost"]
        self.assertEqual(entries(lost), [("thread", 50, 1)])

    def test_the_c_library_needs_no_suppression(self):
        report = self.check("memory", "use_the_library", status=0)
        self.assertEqual(report["lost"], [])
        self.assertGreater(report["totals"]["runtime"]["blocks"], 3)

    def test_lines_come_from_a_separate_debug_file(self):
        for words in (["--only-keep-debug", subject("memory"), "copy.debug"],
                      ["--strip-all", "--add-gnu-debuglink=copy.debug", subject("memory"), "copy"]):
            subprocess.run(["objcopy", *words], cwd=self.folder, check=True)
        text = self.strata("check", "./copy", "lose_list", status=3).stderr
        self.assertIn("make_list (memory.c:", text)
        (self.folder / "copy.debug").unlink()
        self.assertIn("at copy+0x", self.strata("check", "./copy", "lose_list", status=3).stderr)


class Held(CheckTest):
    def test_a_path_starts_at_a_globals_field(self):
        report = self.check("memory", "hold_in_globals", status=0)
        texts, items, value = report["held"]
        self.assertEqual(entries(report["held"]),
                         [("text", 2000000, 20000), ("item", 320000, 20000), ("value", 5000, 1)])
        self.assertEqual(items["retained"], 2320000)
        self.assertEqual(texts["path"][:2], items["path"])
        self.assertRegex(" -> ".join(items["path"]),
                         r"^registry\.newest -> 20,000 blocks from make_list \(memory\.c:\d+\)$")
        self.assertEqual(value["path"][0], "registry.table[2][3].value")
        self.assertLess(8000, report["totals"]["guarded"])
        self.assertLess(report["totals"]["guarded"], 9000)
        self.assertEqual(report["totals"]["allocations"] // 10, 4000)

    def test_a_path_starts_at_a_local(self):
        for program in PROGRAMS:
            [held] = self.check(program, "hold_in_frame", status=0)["held"]
            self.assertRegex(held["path"][0], r"^local\.buffer in hold_in_frame \(memory\.c:")

    def test_threads_and_mappings_hold_blocks(self):
        for program in PROGRAMS:
            held = self.check(program, "hold_elsewhere", status=0)["held"]
            self.assertEqual([entry["bytes"] for entry in held], [400, 200, 100])
            self.assertIn(" in hold_for_ever", held[0]["path"][0])
            self.assertEqual(held[2]["path"][0], "mapped memory")

    def test_cpp_names(self):
        [held] = self.check("operators", "hold", status=0)["held"]
        self.assertEqual(held["path"][0], "shop::current.lines")
        self.assertIn("from shop::order::add (operators.cpp:", held["path"][1])

    def test_random_graphs_agree_with_the_definition_of_dominance(self):
        for seed in range(1, 9):
            report = self.check("memory", "hold_random_graph", status=3, SEED=str(seed))
            sites, edges = {}, defaultdict(set)
            for kind, first, second in map(str.split, self.printed.splitlines()):
                if kind == "node":
                    sites[int(first)] = f"site{second}"
                else:
                    edges[int(first)].add(int(second))
            live = reachable(edges)
            dominated = defaultdict(set)
            for block in live:
                dominated[sites[block]] |= live - reachable(edges, without=block)
            self.assertEqual({labels(entry["stack"])[0]: entry["retained"] for entry in report["held"]},
                             {site: sum(24 if sites[block] == "site1" else 16 for block in blocks)
                              for site, blocks in dominated.items()})
            lost = Counter()
            for site, _, blocks in entries(report["lost"]):
                lost[site] += blocks
            self.assertEqual(lost, Counter(sites[block] for block in set(sites) - live))


class Allocator(CheckTest):
    def test_every_size_and_alignment_across_threads_while_reports_interrupt(self):
        done = self.strata("check", "--guard=500", "--interval=0.02", "--top=0", "--",
                           subject("memory"), "churn_in_threads", status=0)
        summaries = [line for line in done.stderr.splitlines() if "error" in line]
        self.assertEqual({line.split("; held")[0] for line in summaries},
                         {"strata: 0 errors; lost 0 bytes in 0 blocks"})

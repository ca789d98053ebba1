"""The stacks that `strata record` keeps, and the pages of reports and profiles."""
import gzip
import json
import os
import random
import re
import shutil
import subprocess
from pathlib import Path

from checking import STRATA, CheckTest, entries, labels, subject


class Leaks(CheckTest):
    def leaks(self, trace="trace"):
        return json.loads(self.strata("replay", "--leaks", "--format=json", trace, status=0).stdout)["leaks"]

    def record(self, *command, **variables):
        self.strata("record", "-o", "trace", *command, status=0, env=os.environ | variables)

    def test_a_trace_names_lines_after_its_program_is_gone(self):
        copy = shutil.copy(subject("memory"), self.folder)
        self.record("env", copy, "lose_list")
        os.remove(copy)
        self.assertEqual(entries(self.leaks()), [("text", 1000, 10), ("item", 160, 10)])
        self.assertRegex(self.strata("replay", "--leaks", "trace", status=0).stdout,
                         r"(?s)^never freed: 1,000 bytes in 10 blocks\n  allocated at make_list \(memory.c:.*"
                         r"1,160 bytes in 20 blocks never freed\n$")
        self.assertEqual(self.strata("replay", "--heap=tlsf", "trace", status=0).stderr, "")

    def test_deep_stacks_and_inlined_calls(self):
        self.record(subject("memory_unoptimised"), "lose_at_depths")
        self.assertEqual(sorted(labels(entry["stack"]) for entry in self.leaks()),
                         [["inline", "inlined_call", *["odd", "even", "odd", "even"][:depth]] for depth in range(5)])

    def test_libraries_that_were_unloaded(self):
        self.record(subject("processes"), "unload_plugins", FIRST_PLUGIN=f"{subject('first_plugin')}.so",
                    SECOND_PLUGIN=f"{subject('second_plugin')}.so", SHALLOW="1")
        self.assertEqual(sorted(Path(entry["stack"][0]["module"]).name for entry in self.leaks()
                                if labels(entry["stack"]) == ["plugin"]),
                         ["check_first_plugin.so", "check_second_plugin.so"])

    def test_a_trace_without_stacks(self):
        self.record("--depth=0", subject("memory"), "lose_list")
        self.assertEqual(self.leaks(), [{"bytes": 1160, "blocks": 20, "stack": []}])
        self.assertIn("no call stacks", self.strata("replay", "--leaks", "trace", status=0).stdout)

    def test_damaged_stacks_are_survived(self):
        self.record(subject("memory"), "lose_list")
        whole = gzip.decompress((self.folder / "trace").read_bytes())
        chance = random.Random(1)
        for _ in range(12):
            damaged = bytearray(whole)
            for _ in range(4):
                damaged[chance.randrange(12, len(whole))] = chance.choice([0, 1, 6, 7, 27, 34, 127, 255])
            done = subprocess.run([STRATA, "replay", "--leaks", "-"], input=damaged, capture_output=True)
            self.assertIn(done.returncode, (0, 1))
            self.assertNotIn(b"Sanitizer", done.stderr)
            self.assertNotIn(b"\x1b", done.stdout)


class Pages(CheckTest):
    def data_of(self, page):
        return json.loads(re.search(r'id="report"[^>]*>(.*?)</script>', (self.folder / page).read_text())[1])

    def write_profile(self, name, seconds, blocks):
        """With one sample, in make_list of a program that is mapped at 0x10000000."""
        frame = self.check("memory", "lose_list", status=3)["lost"][0]["stack"][0]
        offset = frame["offset"] % 0x400000  # where a program that is not position-independent starts
        (self.folder / name).write_bytes(
            f"\ufeffheap profile: 1: 1 [1: 1] @ heapprofile\r\n# milliseconds: {seconds * 1000}\r\n"
            f" {blocks}:\t{blocks * 16} [ 9: 99] @ {0x10000001 + offset:#x}\r\n0: 0 [1: 8] @\r\n\r\n"
            f"MAPPED_LIBRARIES:\r\n10000000-10010000 r-xp 00000000 00:00 1  {frame['module']}".encode())

    def test_profiles_give_lines_and_growth_in_any_order(self):
        self.write_profile("p.10.heap", 5, 30)
        self.write_profile("p.9.heap", 2, 10)
        self.strata("view", "p.10.heap", "p.9.heap", "-o", "page.html", status=0)
        data = self.data_of("page.html")
        for entry in data["held"] + data["growth"]:
            entry["stack"] = [data["frames"][index] for index in entry["stack"]]
        self.assertEqual(entries(data["held"] + data["growth"]), [("item", 480, 30), ("item", 320, 20)])
        self.assertEqual([(moment["seconds"], moment["held"]) for moment in data["history"]], [(2, 160), (5, 480)])

    def test_a_saved_report(self):
        self.check("memory", "lose_list", status=3)
        self.strata("view", "report.json", status=0)
        self.assertEqual(self.data_of("report.html")["totals"]["lost"], {"bytes": 1160, "blocks": 20})
        self.strata("view", "report.json", "-o", "report.json", status=2)

    def test_bad_files_are_refused(self):
        for name, text, message in [("a.json", "{\n[", "a.json:2: error"), ("b.json", "[1]", "not a report"),
                                    ("c.heap", "heap profile: \n1: x", "c.heap:2: error"),
                                    ("d.heap", "heap profile: \n", "ends before"), ("e.json", "", "e.json")]:
            (self.folder / name).write_text(text)
            self.assertIn(message, self.strata("view", name, status=1).stderr)
        self.assertEqual(list(self.folder.glob("*.html")), [])

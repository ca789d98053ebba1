"""Reading traces and logs, good and bad."""
import gzip
import random

from support import FIXTURES, TraceCase, strata

HEADER = b"\x89STRATA\n\1\0\0\0"
ALLOCATE_100, RELEASE, END = b"\3\2\x20\x64", b"\4\1\0", b"\1\1\0"
REP = "20000\n2\n5\n1\na 0 100\na 1 50\nr 0 300\nf 1\nf 0\n"
MTRACE = """= Start
@ ./my program:[0x1189] - 0x5000
@ ./my program:(main+1a)[0x1189] + 0x1000 0x64
@ [0x401189] + 0x2000 0x32
@ [0x401189] + (nil) 0x7fffffffffffffff
@ [0x401189] ! 0x1000 0x7fffffffffffffff
@ [0x401189] < 0x1000
@ [0x401189] > 0x3000 0x12c
- 0x2000
- 0x3000
= End
"""
DEVICE = """boot: 3 tasks
[  0.10] @heap malloc 0x20001000 100
\033[32mI (12) app: @heap malloc 20002000 0x32 16\033[0m
\0\xff noise, user@heap.example
@heap malloc (nil) 90000
@heap realloc 0x20001000 0x20003000 300
@heap free 0x0
@heap free 0x20002000
@heap reset
"""


class Traces(TraceCase):
    def test_the_fixtures_of_version_1_open(self):
        for name in "version-1.trace", "version-1-uncompressed.trace":
            self.expect(self.replay(FIXTURES / name), calls=7, peak_live=5300, truncated=False)

    def test_unknown_events_and_added_fields_are_skipped(self):
        path = self.write(HEADER + ALLOCATE_100 + b"\x77\3abc" + b"\4\3\0\5\5" + END)
        self.expect(self.replay(path), calls=2, unknown_events=1, unknown_releases=0)

    def test_a_trace_cut_anywhere_replays_as_far_as_it_goes(self):
        whole = HEADER + (ALLOCATE_100 + RELEASE) * 2 + END
        for length in range(len(HEADER), len(whole)):
            report = self.replay(self.write(whole[:length]))
            events = length - len(HEADER)
            self.expect(report, truncated=True, calls=events // 7 * 2 + (events % 7 >= 4))
            self.assertIn("truncated", report["stderr"])

    def test_a_compressed_trace_is_cut_or_corrupt(self):
        dice = random.Random(1)
        events = b"".join(b"\3\2\x20" + bytes([dice.randrange(128)]) for _ in range(5000))
        whole = gzip.compress(HEADER + events + END)
        report = self.replay(self.write(whole[:len(whole) // 2]))
        self.assertTrue(report["truncated"] and 1000 < report["calls"] < 4000)
        self.expect(self.replay(self.write(whole[:-2])), truncated=True, calls=5000)
        for place in 100, len(whole) // 2, len(whole) - 6:
            damaged = whole[:place] + bytes([whole[place] ^ 0x10]) + whole[place + 1:]
            self.refused(self.write(damaged), ": error: the compressed data is corrupt at or before")

    def test_bad_traces_are_refused_with_their_offset(self):
        newer = HEADER.replace(b"\1", b"\2")
        self.refused(self.write(newer + END), ": offset 8: error: the trace has version 2")
        self.refused(self.write(HEADER + ALLOCATE_100 + b"\3\1\x80" + END), ": offset 16: error")
        self.refused(self.write(HEADER + END + RELEASE), ": offset 15: error")
        self.refused(self.write(HEADER + b"\0\0" + ALLOCATE_100 + END), ": offset 14: error")
        self.refused(self.write(HEADER[:10]), ": offset 0: error: the trace is truncated")

    def test_random_damage_never_crashes_the_reader(self):
        dice = random.Random(2)
        samples = [(FIXTURES / "version-1-uncompressed.trace").read_bytes(), REP.encode(),
                   MTRACE.encode(), DEVICE.encode()]
        for _ in range(60):
            content = bytearray(dice.choice(samples))
            content[dice.randrange(len(content))] = dice.randrange(256)
            done = strata("replay", self.write(bytes(content)), "--heap=lea", "--heap-size=1M")
            self.assertIn(done.returncode, (0, 1))
            self.assertEqual(done.returncode == 1, "log:" in done.stderr and "error" in done.stderr)

    def test_what_is_no_trace_is_refused(self):
        self.refused(self.write(""), ": error: the file is empty")
        self.refused(self.write("hello\n"), ": error: this is not a strata trace")
        self.refused(self.write(REP.encode("utf-16")), ": error: the file is in UTF-16")
        self.refused(self.folder / "absent", ": error: No such file")
        self.refused(self.folder, ": error: Is a directory")


class Logs(TraceCase):
    def test_each_log_gives_one_result_however_it_is_saved(self):
        logs = [(REP, dict(format="rep")),
                (MTRACE, dict(format="mtrace", unknown_releases=1, failed_calls=2)),
                (DEVICE, dict(format="device", other_lines=2, failed_calls=1))]
        for text, wanted in logs:
            for saved in (text, text.replace("\n", "\r\n"), text.replace("\n", "\r"), text.rstrip(),
                          "\n" + text.replace("\n", " \n\n"), "\ufeff" + text, text.upper(),
                          text.replace(" ", "\t"), gzip.compress(text.encode())):
                with self.subTest(saved=saved):
                    self.expect(self.replay(self.write(saved)), calls=5, peak_live=350,
                                truncated=False, **wanted)

    def test_bad_lines_are_refused_with_their_number(self):
        for old, new, message in [("f 1", "f 7", ":8: error: release of unknown block 7"),
                                  ("f 0", "f 1", ":9: error: release of unknown block 1"),
                                  ("a 1", "a 0", ":6: error: block 0 is allocated already"),
                                  ("1 50", "1 -50", ":6: error: expected 'a ID SIZE'"),
                                  ("1 50", "1 " + "9" * 18, ":6: error: a block of 9999"),
                                  ("f 0\n", "x 0", ":9: error: expected"),
                                  ("\n5\n", "\nfive\n", ":3: error: expected the four numbers")]:
            self.refused(self.write(REP.replace(old, new), "a.rep"), message)
        self.refused(self.write(MTRACE.replace("0x32", "big")), ":4: error: expected")
        self.refused(self.write(MTRACE.replace(">", "+")), ":8: error: expected '>")
        self.refused(self.write(DEVICE.replace(" 16", " 12")), ":3: error: expected")

    def test_a_log_that_is_cut_off_says_so(self):
        for text, end, calls in (REP, "f 1", 3), (REP, " 300", 2), (MTRACE, "> 0x3", 2), \
                                (DEVICE, "0x20003000", 2):
            self.expect(self.replay(self.write(text[:text.index(end)])), truncated=True, calls=calls)

    def test_the_later_lab_resizes_new_blocks_and_leaves_sizes_out(self):
        log = self.write("1\n3\n6\n0\nr 0 16\na 1 24\na 2\nf 0\nf 1\nf 2\n")
        self.expect(self.replay(log), calls=6, peak_live=64, unknown_releases=0)

    def test_a_lost_release_is_made_up_for(self):
        log = self.write("@heap malloc 10 100\n" + "x" * 200000 + "\n@heap malloc 10 60\n")
        self.expect(self.replay(log), missing_releases=1, peak_live=100, other_lines=1)

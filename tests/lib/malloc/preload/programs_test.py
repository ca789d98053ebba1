"""programs_test.py BUILD: real programs with the allocator preloaded, or opened late."""
import os
import re
import subprocess
import sys
import tempfile
import textwrap
import unittest
from pathlib import Path

BUILD = Path(sys.argv.pop(1))
HERE = BUILD / "tests/lib/malloc/preload"
LIBRARY = BUILD / "libstrata-malloc.so"
SOURCE = Path(__file__).resolve().parents[4]


def run(*command, preload=True, **settings):
    environment = {**os.environ, "LD_PRELOAD": str(LIBRARY) if preload else "", **settings}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    if done.returncode != 0:
        raise AssertionError(f"{command[0]} exited with {done.returncode}: {done.stderr}")
    return done


def python(program, **options):
    return run(sys.executable, "-c", textwrap.dedent(program), PYTHONMALLOC="malloc", **options)


class Programs(unittest.TestCase):
    def assert_unchanged(self, launch):
        expected = launch(preload=False).stdout
        actual = launch(STRATA_MALLOC_STATS="1")
        self.assertTrue(expected)
        self.assertEqual(actual.stdout, expected)
        self.assertRegex(actual.stderr, r"peak footprint +[1-9]")

    def test_the_compiler(self):
        self.assert_unchanged(lambda **options: run(
            "cc", "-O2", "-S", "-o-", "-D_GNU_SOURCE", f"-I{SOURCE}", f"-I{SOURCE}/include",
            SOURCE / "lib/malloc/arena/arena.c", **options))

    def test_git(self):
        def pack(**options):
            with tempfile.TemporaryDirectory() as folder:
                return run("sh", "-ec", """cd "$0"; git init -q; cp -r "$1" .; git add .
                    git write-tree; git repack -adq --threads=4; git grep -c span""",
                           folder, SOURCE / "lib", **options)
        self.assert_unchanged(pack)

    def test_python_with_threads_and_children(self):
        self.assert_unchanged(lambda **options: python("""
            import json, multiprocessing, zlib
            from concurrent.futures import ThreadPoolExecutor
            def work(n):
                text = json.dumps([{"key": str(i) * n} for i in range(3000)]).encode()
                return json.loads(zlib.decompress(zlib.compress(text)))
            with ThreadPoolExecutor(8) as threads, multiprocessing.Pool(2) as children:
                results = list(threads.map(work, range(40))) + children.map(work, range(4))
            print(zlib.crc32(repr(results).encode()))""", **options))

    def test_a_limit_on_address_space(self):
        program = textwrap.dedent("""
            for size in (100, 50 << 20, 5000):
                blocks = []
                try:
                    while True:
                        blocks.append(bytearray(size))
                except MemoryError:
                    enough = len(blocks) * size > 40 << 20
                    del blocks
                    print(enough)""")
        done = run("sh", "-c", 'ulimit -v 200000; exec "$0" -c "$1"', sys.executable, program,
                   PYTHONMALLOC="malloc")
        self.assertEqual(done.stdout.split(), ["True"] * 3)

    def test_a_program_stays_quiet_and_single_threaded(self):
        done = python("""
            import os
            blocks = [bytearray(1000) for _ in range(100000)]
            del blocks
            print(len(os.listdir("/proc/self/task")))""")
        self.assertEqual((done.stdout, done.stderr), ("1\n", ""))

    @unittest.skipUnless(Path("/sys/kernel/mm/transparent_hugepage").exists(), "needs huge pages")
    def test_huge_pages_can_be_refused(self):
        program = 'blocks = [bytearray(4 << 20) for _ in range(9)]; print(open("/proc/self/smaps").read())'
        self.assertRegex(python(program).stdout, r"VmFlags:.* hg")
        self.assertNotRegex(python(program, STRATA_MALLOC_HUGE_PAGES="0").stdout, r"VmFlags:.* hg")

    @unittest.skipUnless(Path("/sys/kernel/mm/transparent_hugepage").exists(), "needs huge pages")
    def test_small_blocks_that_are_used_get_huge_pages(self):
        program = """
            blocks = [bytearray(1000) for _ in range(20000)]
            print(open("/proc/self/smaps").read())"""
        self.assertRegex(python(program).stdout, r"VmFlags:.* hg")

    def test_a_library_opened_late_and_closed_before_a_thread_ends(self):
        for library in ("libstrata.so", "libstrata-malloc.so"):
            done = python(f"""
                import _ctypes, ctypes, threading
                def work():
                    strata = ctypes.CDLL("{BUILD / library}")
                    strata.strata_malloc.restype = ctypes.c_void_p
                    block = ctypes.c_void_p(strata.strata_malloc(100))
                    print(strata.strata_malloc_usable_size(block))
                    strata.strata_free(block)
                    _ctypes.dlclose(strata._handle)
                thread = threading.Thread(target=work)
                thread.start()
                thread.join()""", preload=False)
            self.assertEqual(done.stdout, "112\n")

    def test_every_operator_is_defined(self):
        symbols = run("nm", "-D", "--defined-only", LIBRARY, preload=False).stdout
        self.assertEqual(len(re.findall(r" _Z(?:nw|na|dl|da)", symbols)), 20)

    def test_statistics_from_the_static_library(self):
        done = run(HERE.parent / "malloc_observer", preload=False, STRATA_MALLOC_STATS="1")
        self.assertRegex(done.stderr, r"peak footprint +[1-9]")

    def test_operators(self):
        for program in ("operators", "replaced_operators"):
            self.assertEqual(run(HERE / program).stderr, "")

    def test_operators_in_a_plug_in_of_a_c_program(self):
        for plug_in in ("libplug_in.so", "libstatic_plug_in.so"):
            done = python(f"""
                import ctypes
                print(ctypes.CDLL("{HERE / plug_in}").count_failures())""")
            self.assertEqual((done.stdout, done.stderr), ("0\n", ""))

    def test_operators_in_a_static_program(self):
        done = run(HERE / "static_operators", preload=False, STRATA_MALLOC_STATS="1")
        self.assertRegex(done.stderr, r"peak footprint +[1-9]")

    def test_a_deeply_bound_plug_in(self):
        self.assertEqual(run(HERE / "deep_host").stdout, "asked and answered\n")

    def test_a_program_with_its_own_malloc(self):
        expected = run(HERE / "own_allocator", preload=False).stdout
        self.assertRegex(expected, r"hello 4\d{3}\n")
        self.assertEqual(run(HERE / "own_allocator").stdout, expected)


if __name__ == "__main__":
    unittest.main()

"""Cortex-M programs with their .ci files, whose bounds are held against stack painting under qemu.

`make test-firmware` runs these, since they need the cross tools.
"""
import random
import re

from support import HERE, LayoutCase, by_name

SOURCES = sorted((HERE / "firmware").glob("*.[cs]"))
WORKS = re.findall(r"void (with_\w+)", (HERE / "firmware/program.c").read_text())
M0 = ["-mcpu=cortex-m0", "-Os"]
FILES = ["fw.elf-program.ci", "fw.elf-hook.ci", "fw.elf"]
BOARD = """
void start(void), tick(void), serial(void), absent(void) __attribute__((weak));
void idle(void) { for (;;) {} }
void fault(void) __attribute__((weak, alias("idle"))), nmi(void) __attribute__((weak, alias("idle")));
__attribute__((aligned(128))) void (*const vectors[])(void) = {(void *)0x20001000, start, nmi, fault,
                                                              [7] = (void *)0xEFFF1234, [15] = tick, 0, serial};
static void echo(void) { volatile char line[40]; line[0] = 0; }
void (*volatile on_byte)(void);
void tick(void) { if (absent) absent(); }
void serial(void) { on_byte(); }
void start(void) { on_byte = echo; }
"""


class Firmware(LayoutCase):
    def build(self, *flags, sources=SOURCES):
        self.tool("arm-none-eabi-gcc", "-mthumb", "-fcallgraph-info=su", "-nostartfiles", *flags,
                  *sources, "-o", "fw.elf")

    def test_the_bound_covers_what_painting_measures(self):
        for flags in (M0, ["-mcpu=cortex-m0", "-O0"], ["-mcpu=cortex-m3", "-O2", "-mlong-calls"],
                      ["-mcpu=cortex-m4", "-O2", "-mfloat-abi=hard", "-ffunction-sections",
                       "-Wl,--gc-sections"]):
            for work in WORKS:
                with self.subTest(flags=flags, work=work):
                    self.build(*flags, f"-DWORK={work}")
                    used = int.from_bytes(self.tool("qemu-arm", "./fw.elf"), "little")
                    bound = self.report(*FILES, "--entry=_start")["layered"]
                    self.assertTrue(used <= bound <= used + 48, (used, bound))

    def test_a_switch_calls_a_helper_that_only_the_code_shows(self):
        self.build(*M0)
        without = self.report(*FILES[:2], "--entry=with_switch", "--trust-compiler", "--abi=arm32")
        self.assertEqual(without["entries"][0]["path"], ["with_switch"])
        report = self.report(*FILES, "--entry=with_switch")
        self.assertEqual(report["entries"][0]["path"], ["with_switch", "__gnu_thumb1_case_uqi"])
        self.assertEqual(report["layered"], without["layered"] + 4)
        self.assertEqual(self.report("fw.elf", "--entry=with_switch")["layered"], report["layered"])

    def test_each_nested_interrupt_adds_an_exception_frame(self):
        for flags, frame in (M0, 36), (["-mcpu=cortex-m4", "-Os", "-mfloat-abi=hard"], 108):
            self.build(*flags)
            report = self.report(*FILES, "--entry=main", "--interrupt=tick,hook")
            stack = by_name(report["routines"], "stack")
            self.assertEqual(report["layered"], stack["main"] + stack["tick"] + stack["hook"] + 2 * frame)

    def board(self, *options):
        self.build(*M0, "-mlong-calls", "-e", "start", sources=[self.write("board.c", BOARD)])
        return self.report("fw.elf-board.ci", "fw.elf", "--entry=start", *options)

    def test_handlers_come_from_the_vector_table_and_their_calls_are_traced(self):
        report = self.board()
        self.assertEqual(by_name(report["entries"], "path"),
                         {"start": ["start"], "serial": ["serial", "echo"], "tick": ["tick"], "idle": ["idle"]})
        self.assertEqual(report["layered"], 84 + 44 + 36)

    def test_priorities_and_a_limit_on_nesting_lower_the_total(self):
        self.assertEqual(self.board("--interrupt=serial@1,tick@1")["layered"], 84 + 36)
        self.assertEqual(self.board("--nesting=1")["layered"], 84)

    def test_handlers_that_share_their_code_keep_their_names(self):
        self.assertEqual(by_name(self.board("--interrupt=nmi,fault")["entries"], "stack"),
                         {"start": 0, "nmi": 36, "fault": 36, "serial": 84, "tick": 44})

    def test_a_weak_function_that_nothing_defines_is_never_called(self):
        self.assertEqual(by_name(self.board()["routines"], "calls")["tick"], [])

    def test_assembly_that_cannot_be_bounded_is_named(self):
        self.build(*M0)
        for name, doubt in (("pushes_in_loop", "dynamic frame"), ("moves_stack", "dynamic frame"),
                            ("jumps_away", "indirect call")):
            report = self.report(*FILES, f"--entry={name}")
            self.assertEqual((report["layered"], report["doubts"]), (None, [doubt]))

    def test_static_functions_of_one_name_stay_apart(self):
        text = ("static __attribute__((noinline)) void fill(void) {{ volatile char a[{}]; a[0] = 0; }}\n"
                "void {}(void) {{ fill(); }}\n")
        sources = [self.write("one.c", text.format(80, "_start")), self.write("two.c", text.format(16, "g"))]
        self.build(*M0, sources=sources)
        report = self.report("fw.elf-one.ci", "fw.elf-two.ci", "fw.elf")
        self.assertEqual(by_name(report["routines"], "stack"),
                         {"one.c:fill": 80, "_start": 88, "two.c:fill": 16, "g": 24})

    def test_files_that_will_not_do_are_refused(self):
        self.build(*M0)
        self.tool("arm-none-eabi-strip", "fw.elf", "-o", "bare.elf")
        self.refused("bare.elf: error: the symbols are missing", "bare.elf")
        self.tool("arm-none-eabi-gcc", "-c", "-fcallgraph-info=su", self.write("a.c", "void a(void) {}"))
        self.refused("a.o: error: this is not a linked program", "a.o")
        self.refused("fw.elf: error: it holds none of the functions", "a.ci", "fw.elf")

    def test_a_damaged_file_is_refused_or_read(self):
        self.build(*M0, "-Wl,--strip-debug,--nmagic")
        whole, dice = (self.folder / "fw.elf").read_bytes(), random.Random(1)
        for _ in range(100):
            damaged = bytearray(whole[:dice.choice([len(whole)] * 9 + [dice.randrange(len(whole))])])
            for _ in range(40):
                damaged[dice.randrange(len(damaged))] = dice.randrange(256)
            done = self.attempt(self.write("damaged.elf", bytes(damaged)))
            self.assertTrue(done.returncode == 0 or (done.returncode == 1 and "error: " in done.stderr))

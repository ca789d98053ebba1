"""Stack bounds from the ELF file alone. `make test-firmware` runs these."""
import sys

from support import BUILD, HERE, LayoutCase, by_name

sys.path.append(str(HERE / "random"))
import compare  # noqa: E402

CASES = HERE / "firmware/cases"
ARM = ["arm-none-eabi-gcc", "-mthumb"]
M0, M3 = [*ARM, "-mcpu=cortex-m0"], [*ARM, "-mcpu=cortex-m3"]
M4F = [*ARM, "-mcpu=cortex-m4", "-mfloat-abi=hard"]
M33F = [*ARM, "-mcpu=cortex-m33", "-mfloat-abi=hard"]
M55 = [*ARM, "-mcpu=cortex-m55+nofp", "-mfloat-abi=hard"]
RV32 = ["riscv64-unknown-elf-gcc", "-march=rv32imac", "-mabi=ilp32", "-misa-spec=2.2"]
PRELUDE = """#define APART __attribute__((noinline))
#define USE(bytes) volatile char buffer[bytes]; buffer[0] = 0
volatile int number;
APART void small(void) { USE(16); }
APART void large(void) { USE(800); }
"""
REGISTRY = """
void (*volatile hooks[2])(void); int (*volatile filters[2])(int);
static int filter(int x) { USE(2000); return x; }
static inline void dispatch(void) { hooks[number](); number = 0; }
APART void work(void) { dispatch(); }
int main(void) { hooks[0] = small; hooks[1] = large; filters[number] = filter; work(); }
"""


class FirmwareCase(LayoutCase):
    def link(self, compiler, *words):
        """A word that names a file of CASES stands for it."""
        words = [CASES / word if (CASES / word).is_file() else word for word in words]
        self.tool(*compiler, "-O2", "-g", "-w", "-nostdlib", "-Wl,-e,Reset_Handler,--no-warn-rwx-segments",
                  "-Wl,-Ttext=0x8000000", *words, "-lgcc", "-o", "fw.elf")

    def program(self, compiler, text, *flags):
        self.link(compiler, self.write("a.c", PRELUDE + text), "start.c", *flags)

    def targets(self, *options):
        calls = self.report("fw.elf", *options)["indirect_calls"]
        return {call["function"]: (call["found"], sorted(call["targets"])) for call in calls}

    def reason(self, *options, status=0):
        report = self.report("fw.elf", *options, status=status)
        self.assertIsNone(report["layered"])
        return report["reasons"][0]


class Soundness(FirmwareCase):
    def test_a_tail_call_through_a_table_beside_a_switch(self):
        for compiler in M0, M3, RV32:
            self.link(compiler, "dispatch.c", "dispatch_main.c", "start.c")
            self.assertGreater(self.report("fw.elf")["layered"], 3000)

    def test_assembly_that_lowers_the_stack_by_a_register_has_no_bound(self):
        self.link(M3, "-fcallgraph-info=su", "lowered_by_assembly.c", "-Wl,-e,work")
        reason = self.reason("fw.elf-lowered_by_assembly.ci")
        self.assertEqual((reason["doubt"], reason["function"]), ("dynamic frame", "work"))
        self.assertRegex(reason["source"], r"lowered_by_assembly\.c:4$")
        self.assertIn("'work BYTES:'", reason["remedy"])
        self.assertEqual(self.report("fw.elf", self.write("a.calls", "work 600:"))["layered"], 600)

    def test_a_veneer_does_not_hide_a_call_through_a_pointer(self):
        self.link(M3, "-fcallgraph-info=su", "veneer.c", "in_ram.c", "start.c", "-Wl,--section-start=.ram=0x20000000")
        self.assertEqual(self.reason("fw.elf-veneer.ci")["doubt"], "indirect call")

    def test_a_strong_function_replaces_a_weak_one(self):
        self.link(M3, "-fcallgraph-info=su", "weak_callback.c", "weak_callback_main.c", "start.c")
        files = sorted(path.name for path in self.folder.glob("*.ci"))
        for inputs in ["fw.elf"], [*files, "fw.elf"], [*files, "--trust-compiler"]:
            self.assertGreater(self.report(*inputs)["layered"], 6000)

    def test_helium_and_trustzone_have_larger_exception_frames(self):
        for compiler, words, frame in ((M55, ["-O3", "-ffreestanding", "helium.c"], 108),
                                       (M33F, ["-mcmse", "secure.c"], 212)):
            self.link(compiler, *words, "start.c", "-Wl,--section-start=.gnu.sgstubs=0x8100000")
            self.assertEqual(by_name(self.report("fw.elf")["entries"], "stack")["SysTick_Handler"], frame)

    def test_exception_frames_are_those_that_qemu_pushes(self):
        for compiler, machine, code, ram, use, frame in (
                (M3, "mps2-an385", 0, 0x20000000, "nop", 36),
                (M4F, "mps2-an386", 0, 0x20000000, "vmov s0, r0", 108),
                (M55, "mps3-an547", 0, 0x20000000, "vadd.i32 q0, q0, q0", 108),
                ([*M33F, "-mcmse"], "mps2-an505", 0x10000000, 0x38000000, "vmov s0, r0", 212)):
            self.tool(*compiler, "-O2", "-nostdlib", f'-DUSE_UNIT="{use}"', CASES / "frames.c", "-o", "fw.elf",
                      f"-Wl,--defsym=CODE={code},--defsym=RAM={ram},-T{HERE}/random/board.ld")
            steps = compare.trace(compare.Board("", "", machine, code, ram), self.folder)
            pushed = max(before[2] - after[2] for before, after in zip(steps, steps[1:]))
            self.assertEqual((pushed, self.report("fw.elf")["exception_frame"]), (frame, frame), machine)

    def test_a_call_of_what_is_not_in_the_image_has_no_bound(self):
        for call in ("((void (*)(void))0x1FFF1FF1)()", "(*(void (**)(void))0x08800004)()",
                     "(*(void (***)(void))0x01000010)[number]()", "hook = (void (*)(void))0x1FFF1FF1; hook()"):
            self.program(M3, f"void (*volatile hook)(void) = small; int main(void) {{ {call}; }}")
            self.assertIn("no function of the image", self.reason()["reason"])
        answer = self.write("a.calls", "rom_erase 128:\nmain: small rom_erase")
        self.assertEqual(self.report("fw.elf", answer)["entries"][0]["path"][-1], "rom_erase")

    def test_handlers_that_are_set_as_the_program_runs_must_be_named(self):
        self.program(M3, "void (*table[32])(void);\n"
                         "int main(void) { table[16] = large; *(void *volatile *)0xE000ED08 = table; }")
        self.assertEqual(self.reason()["doubt"], "unknown handler")
        self.assertGreater(self.report("fw.elf", "--interrupt=large")["layered"], 836)

    def test_a_table_that_is_reached_from_its_neighbour(self):
        self.program(M3, """static void (*const first[])(void) = {small, small};
            static void (*const second[])(void) = {large, small};
            APART void one(int i) { first[i](); } APART void two(int i) { second[i - 2](); }
            APART void three(int i) { second[i](); } int main(void) { one(number); two(number); three(number); }""")
        self.assertGreaterEqual(by_name(self.report("fw.elf")["routines"], "stack")["two"], 800)

    def test_a_risc_v_handler_that_enables_interrupts_may_nest(self):
        self.program(RV32, """__attribute__((interrupt)) void trap(void) { __asm__("csrsi mstatus, 8"); large(); }
            int main(void) { __asm__("csrw mtvec, %0" :: "r"(trap)); }""", "-falign-functions=4")
        self.assertEqual(self.reason()["doubt"], "nesting")
        report = self.report("fw.elf", "--nesting=3")
        stacks = by_name(report["entries"], "stack")
        self.assertEqual(report["layered"], stacks["Reset_Handler"] + 3 * stacks["trap"])


class Pointers(FirmwareCase):
    def test_tables_arguments_and_variables_are_traced(self):
        for compiler in M0, M3, RV32:
            for level in "-O0", "-O2":
                self.program(compiler, """APART void third(void) { USE(40); } APART void fourth(void) { USE(50); }
                    static void (*const table[])(void) = {small, third}; static void (*hook)(void);
                    APART void by_table(void) { table[number](); }
                    __attribute__((noipa)) void by_argument(void (*f)(void)) { f(); }
                    APART void by_variable(void) { if (hook) hook(); }
                    int main(void) { by_table(); by_argument(large); hook = fourth; by_variable(); }""", level)
                self.assertEqual(self.targets(), {"by_table": ("traced", ["small", "third"]),
                                                  "by_argument": ("traced", ["large"]),
                                                  "by_variable": ("traced", ["fourth"])})

    def test_other_calls_reach_all_taken_functions_or_those_whose_types_fit(self):
        for compiler in M3, RV32, [*M3, "-O0"]:
            self.program(compiler, REGISTRY)
            self.assertEqual(self.targets(), {"dispatch": ("address taken", ["filter", "large", "small"])})
            self.assertEqual(self.targets("--match-types"), {"dispatch": ("by type", ["large", "small"])})
        self.assertIn("--match-types was given", self.layout("fw.elf", "--match-types").stdout)

    def test_each_call_has_its_line(self):
        self.program(M3, REGISTRY)
        report = self.report("fw.elf", "--entry=main")
        self.assertEqual(report["entries"][0]["call_sources"], ["a.c:11", "a.c:9"])
        self.assertEqual(report["indirect_calls"][0]["source"], "a.c:9")

    def test_virtual_calls_reach_their_own_classes_and_names_are_demangled(self):
        self.link(M3, "-fno-rtti", "-fno-exceptions", "-fno-devirtualize", "shapes.cpp", "start.c")
        found, targets = self.targets()["ui::measure"]
        self.assertEqual(found, "virtual")
        self.assertLessEqual({"ui::Ring::area(int) const", "non-virtual thunk to ui::Box::area(int) const"},
                             set(targets))
        self.assertFalse([name for name in targets if "Motor" in name or "draw" in name])
        self.assertEqual(self.report("fw.elf", "--entry=ui::measure")["entries"][0]["name"],
                         "ui::measure(ui::Shape const&)")


class Annotations(FirmwareCase):
    def test_a_list_that_misses_a_function_in_the_table_fails(self):
        self.link(M3, "stale_list.c", "-Wl,-e,work")
        stale, checked = self.write("a.calls", "work: old"), self.write("b.calls", "work: old !added")
        self.refused("a.calls:1: error: the list for 'work' misses added", "fw.elf", stale)
        self.assertEqual(self.report("fw.elf", "--entry=work", checked)["layered"], 24)

    def test_a_list_survives_inlining_and_fails_when_it_goes_stale(self):
        for flags in ["-O0"], [], ["-flto"]:
            self.program(M3, REGISTRY, *flags)
            self.assertEqual(self.targets(self.write("a.calls", "dispatch: small large")),
                             {"dispatch": ("stated", ["large", "small"])})
            self.refused("misses large, which the call at a.c:9", "fw.elf", self.write("a.calls", "dispatch: small"))

    def test_a_size_and_a_depth_survive_cloning(self):
        self.program(M3, """APART static int parse(int n, int unused) {
                volatile char line[n]; line[0] = 0; return n ? parse(number, 7) + line[0] + unused : 0; }
            int main(void) { return parse(number, 7); }""", "-O3")
        self.assertIn("--recursion-depth=parse@N", self.layout("fw.elf", status=1).stderr)
        report = self.report("fw.elf", self.write("a.calls", "parse 100:"), "--recursion-depth=parse@5")
        self.assertEqual(by_name(report["routines"], "stack")["parse.constprop.0"], 500)

    def test_a_name_that_is_not_in_the_build_has_a_nearest_one(self):
        self.program(M3, REGISTRY)
        for text in "dispach: small", "work: small larg":
            self.assertRegex(self.layout("fw.elf", self.write("a.calls", text), status=1).stderr,
                             "not in the build; the nearest name is '(dispatch|large)'")


class Tasks(FirmwareCase):
    def rtos(self, compiler, *flags):
        self.link(compiler, "small_rtos.c", "start.c", "-DSECOND_WORDS=100", "-Wl,--section-start=.vectors=0", *flags)

    def test_tasks_are_found_with_their_sizes_however_the_program_is_optimised(self):
        for flags in ["-O0"], ["-O2", "-fno-inline", "-g0"], ["-O3"], ["-Os", "-flto"], ["-O2", "-flto"]:
            self.rtos(M3, "-DFROM_TABLE", *flags)
            stacks = self.report("fw.elf", status=1)["stacks"]
            self.assertEqual(by_name(stacks, "size"),
                             {"light": 1200, "filter": 1000, "first": 280, "second": 400, "(main stack)": None}, flags)
            self.assertLess(by_name(stacks, "margin")["second"], 0)
        self.assertRegex(self.layout("fw.elf", status=1).stderr, r"the task second may reach \d+ bytes, but has 400")

    def test_a_task_has_its_own_exception_frame_and_context(self):
        self.rtos(M4F)
        report = self.report("fw.elf")
        own, bounds = by_name(report["routines"], "stack"), by_name(report["stacks"], "bound")
        self.assertEqual(bounds["light"], 8 + own["light"] + 36 + 36)
        self.assertEqual(bounds["filter"], 8 + own["filter"] + 108 + 100)
        self.assertEqual(self.targets(), {"light": ("address taken", ["blink"])})
        self.layout("fw.elf", "--entry=light", f"--limit={bounds['light']}")
        self.layout("fw.elf", "--entry=light", f"--limit={bounds['light'] - 1}", status=1)

    def test_a_task_that_cannot_be_traced_fails_the_build_until_it_is_named(self):
        self.rtos(M3, "-DUNTRACED")
        self.assertEqual(self.reason(status=1)["doubt"], "unknown task")
        self.assertIn("give it with --task=blink@SIZE", self.layout("fw.elf", "--task=blink", status=1).stderr)

    def test_options_describe_another_kernel(self):
        self.rtos(M3)
        self.tool("arm-none-eabi-objcopy", "--strip-symbol=pxCurrentTCB", "fw.elf")
        self.assertIn("a kernel that is not known", self.reason(status=1)["reason"])
        report = self.report("fw.elf", "--task=light@1K,filter@512", "--task-context=64", "--main-stack=1K")
        own, stacks = by_name(report["routines"], "stack"), by_name(report["stacks"])
        self.assertEqual(stacks["light"]["margin"], 1024 - (own["light"] + 36 + 64))
        self.assertEqual(stacks["(main stack)"]["size"], 1024)

    def test_zephyr_threads_run_above_their_wrapper(self):
        self.link(M3, "small_zephyr.c", "start.c", "-Wl,--defsym=CONFIG_ISR_STACK_SIZE=2048")
        stacks = self.report("fw.elf", status=1)["stacks"]
        self.assertEqual([(each["name"], each["size"]) for each in stacks],
                         [("radio", 640), ("sensor_id", 512), ("(main stack)", 2048)])
        self.assertEqual([each["bound"] for each in stacks[:2]], [8 + 600 + 36, 8 + 120 + 36])

    def test_the_main_stack_has_the_size_that_the_linker_script_gives(self):
        self.program(M3, "int main(void) { large(); }", "-Wl,--defsym=_Min_Stack_Size=0x200")
        self.assertIn("the main stack may reach", self.layout("fw.elf", status=1).stderr)
        self.layout("fw.elf", "--limit=1K")


class Libraries(FirmwareCase):
    def test_printing_and_our_own_heap_need_no_annotation(self):
        self.write("a.c", "#include <stdio.h>\n#include <stdlib.h>\n"
                          'int main(int n) { free(malloc(n)); return printf("%d %f\\n", n, n / 3.0); }')
        heap = [HERE.parents[2] / "examples/firmware/newlib_malloc.c", BUILD / "strata_heap.c", f"-I{BUILD}"]
        for words in [], ["--specs=nano.specs", "-u_printf_float"], ["--specs=nano.specs", *heap]:
            self.tool(*M3, "-Os", "-g", "-w", "--specs=nosys.specs", "-ffunction-sections", "-fdata-sections",
                      "-Wl,--gc-sections,-Ttext-segment=0x8000000,--no-warnings", "a.c", *words, "-o", "fw.elf")
            self.assertLess(self.report("fw.elf")["layered"], 6000, words)

"""The worst-case stack of C, from gcc's .ci files."""
import platform
import unittest

from support import HERE, LayoutCase, by_name


def ci(unit, **functions):
    """Each function is (frame, callee...). A name that ends in _ is static."""
    def title(name):
        return f"{unit}:{name[:-1]}" if name.endswith("_") else name
    lines = [f'graph: {{ title: "{unit}"']
    for name, (frame, *callees) in functions.items():
        frame = frame if isinstance(frame, str) else f"{frame} bytes (static)"
        lines.append(f'node: {{ title: "{title(name)}" label: "{name}\\n{unit}:3:5\\n{frame}" }}')
        for callee in callees:
            if callee not in functions:
                lines.append(f'node: {{ title: "{callee}" label: "{callee}\\nx.h:1:1" shape : ellipse }}')
            lines.append(f'edge: {{ sourcename: "{title(name)}" targetname: "{title(callee)}" '
                         f'label: "{unit}:4:1" }}')
    return "\n".join(lines) + "\n}\n"


class Stack(LayoutCase):
    def attempt(self, *arguments, options=("--trust-compiler", "--abi=arm32")):
        return super().attempt(*options, *arguments)

    def test_alone_they_give_no_bound_unless_the_compiler_is_trusted(self):
        name = self.write("a.ci", ci("a.c", main=(20,)))
        done = self.attempt(name, "--limit=1K", options=())
        self.assertEqual(done.returncode, 1)
        self.assertIn("no bound (unseen code); the known part is 20 bytes", done.stdout)
        self.assertIn("give the linked ELF file too, or --trust-compiler", done.stdout)

    def test_static_functions_of_one_name_stay_apart(self):
        files = [self.write("a.ci", ci("src/a.c", main=(16, "helper_", "b"), helper_=(100,))),
                 self.write("x/b.ci", ci("b.c", b=(8, "helper_", "c"), helper_=(24,))),
                 self.write("y/b.ci", ci("b.c", c=(32, "helper_"), helper_=(48,)))]
        report = self.report(*files)
        self.assertEqual(by_name(report["routines"], "stack"),
                         {"main": 116, "a.c:helper": 100, "b": 88, "x/b.ci:helper": 24, "c": 80,
                          "y/b.ci:helper": 48})
        self.assertEqual(report["entries"], [{"name": "main", "interrupt": False, "stack": 116,
                                              "path": ["main", "a.c:helper"]}])
        self.assertIn("--trust-compiler was given", report["notes"][0])
        self.assertEqual(self.report(*files, "--entry=src/a.c:helper")["layered"], 100)
        self.refused("write a.c:helper or x/b.ci:helper or", *files, "--entry=helper")

    def test_each_doubt_is_named_and_leaves_no_bound_until_it_is_answered(self):
        for callee, doubt, culprit, answer, total in (
                ((8, "__indirect_call"), "indirect call", "f", "f: target", 64),
                ((8, "__indirect_call"), "indirect call", "f", "f:", 40),
                ((8, "__indirect_call"), "indirect call", "f", "f 0: target", 64),
                ((8, "__indirect_call"), "indirect call", "f", "__indirect_call: target", 64),
                (("8 bytes (dynamic)",), "dynamic frame", "f", "f 200:", 216),
                ((8, "puts"), "unknown size", "puts", "puts 100: target\nunused 900:", 164)):
            name = self.write("a.ci", ci("a.c", main=(16, "f"), f=callee, target=(40,)))
            report = self.report(name)
            self.assertEqual((report["layered"], report["doubts"]), (None, [doubt]))
            self.assertEqual(by_name(report["routines"])[culprit]["doubts"], [doubt])
            self.assertEqual(by_name(report["entries"], "stack"), {"main": None, "target": 40})
            self.assertIn(f"Worst-case stack: no bound ({doubt})", self.layout(name).stdout)
            self.assertIn("no bound", self.layout(name, "--limit=1M", status=1).stderr)
            answered = self.report(name, self.write("more.calls", answer), "--limit=1K")
            self.assertEqual(answered["layered"], total)

    def test_half_an_answer_leaves_the_doubt(self):
        name = self.write("a.ci", ci("a.c", f=("8 bytes (dynamic)", "__indirect_call"), g=(4,)))
        for answer, doubt in ("f 64:", "indirect call"), ("f 0: g", "dynamic frame"):
            self.assertEqual(self.report(name, self.write("more.calls", answer))["doubts"], [doubt])

    def test_recursion_needs_a_depth(self):
        name = self.write("a.ci", ci("a.c", main=(16, "f"), f=("32 bytes (dynamic,bounded)", "f")))
        self.assertIn("f -> f", self.layout(name, status=1).stderr)
        self.assertEqual(self.report(name, "--recursion-depth=10")["layered"], 336)

    def test_a_copy_that_gcc_made_answers_to_its_plain_name(self):
        name = self.write("a.ci", ci("a.c", **{"main": (8, "f.isra.0_"), "f.isra.0_": (24,)}))
        self.assertEqual(self.report(name, "--entry=f")["layered"], 24)

    def test_a_function_that_may_be_weak_may_be_replaced(self):
        report = self.report(self.write("a.ci", ci("a.c", main=(8, "hook_"), hook_=(0,))),
                             self.write("b.ci", ci("b.c", hook=(400,))))
        self.assertEqual(report["layered"], 408)

    def test_the_red_zone_is_counted_if_the_code_may_be_for_x86_64(self):
        for frame, total in (16, 144), (20, 20):
            done = self.attempt(self.write("a.ci", ci("a.c", main=(frame,))), options=["--trust-compiler"])
            self.assertIn(f"Worst-case stack: {total} bytes", done.stdout)

    def test_a_name_that_is_not_in_the_build_is_pointed_out(self):
        name = self.write("a.ci", ci("a.c", main=(16, "dispatch"), dispatch=(8, "__indirect_call")))
        self.refused("more.calls:1: error: 'dispach' is not in the build; the nearest name is 'dispatch'",
                     name, self.write("more.calls", "dispach: main"))
        self.assertIn("more.calls:1: warning: 'mian' is not in the build; the nearest name is 'main'",
                      self.layout(name, self.write("more.calls", "mian 8:")).stderr)

    def test_saved_forms_and_odd_file_names(self):
        text = ci('my "odd" dir/C:\\a.c', main=(16, "f_"), f_=(4,))
        for form in text, "\ufeff" + text.replace("\n", "\r\n\r\n"), text.rstrip():
            self.assertEqual(self.report(self.write("a.ci", form))["layered"], 20)

    def test_bad_files_are_refused(self):
        good = ci("a.c", main=(16, "main"))
        for text, message in (
                ("int main;\n", "a.ci:1: error: expected 'graph:"),
                (good[:-2], "a.ci:3: error: the file ends before its graph does"),
                ("", "a.ci: error: the file ends"),
                (good[:-30], "a.ci:3: error: expected an edge"),
                (good.replace("\\n16 bytes (static)", ""), "a.ci:2: error: 'main' has no frame size"),
                (good.replace("static", "elastic"), "a.ci:2: error: 'main' has an unknown kind"),
                (good + good, "a.ci:6: error: 'main' is already defined at a.ci:2")):
            self.refused(message, self.write("a.ci", text))
        self.refused("not an ELF file for a little-endian Cortex-M", self.write("a.elf", "\177ELF"))

    @unittest.skipUnless(platform.machine() == "x86_64", "it knows the frames of x86-64")
    def test_the_bound_covers_what_painting_measures(self):
        for level in "-O0", "-O2":
            self.tool("gcc", level, "-fcallgraph-info=su", HERE / "painted.c", "-o", "p")
            used = int(self.tool("./p"))
            report = self.report("p-painted.ci", "--entry=work", "--recursion-depth=5", "--abi=x86-64")
            self.assertTrue(used <= report["layered"] <= used + 128, (used, report["layered"]))

"""The report on Pascal, held against the C that the compiler writes and against a run."""
import re
import subprocess

from support import EXAMPLES, HERE, STRATA, LayoutCase, by_name

ROOT = HERE.parents[2]
PAYROLL = EXAMPLES / "payroll.pas"
PROGRAMS = [PAYROLL, *(ROOT / "tests/pascal" / f"{name}.pas" for name in (
    "language/nesting", "language/conformant", "language/jumps", "language/records",
    "storage/blocks", "storage/closures", "storage/modes", "storage/tasks", "storage/owners",
    "storage/variable_arrays"))]
RECURSIVE = """program deep(output);
procedure ping(n: integer); forward;
procedure pong(n: integer); begin if n > 0 then ping(n - 1) end;
procedure ping; var pad: array[1..4] of real; begin pong(n) end;
begin ping(3) end.
"""
UNITS = ROOT / "examples/layout/till.pas"


def areas(report, kind):
    return by_name([area for area in report["areas"] if area["kind"] == kind])


class Pascal(LayoutCase):
    def test_records_have_the_textbook_sizes_and_a_tighter_order(self):
        for abi, size, offsets in (("x86-64", 24, [0, 4, 8, 16]), ("arm32", 24, [0, 4, 8, 16]),
                                   ("i386", 20, [0, 4, 8, 12])):
            entry = areas(self.report(PAYROLL, f"--abi={abi}"), "type")["entry"]
            self.assertEqual([field["offset"] for field in entry["variables"]], offsets)
            self.assertEqual((entry["size"], entry["padding"], entry["tighter_size"]),
                             (size, size - 14, 16))
        self.assertIn("A tighter order takes 16 bytes: rate, hours, grade, shift",
                      self.layout(PAYROLL).stdout)

    def test_each_variable_has_its_class(self):
        report = self.report(PAYROLL)
        classes = {variable["name"]: variable.get("class")
                   for area in report["areas"] for variable in area["variables"]}
        self.assertEqual([classes[name] for name in ("staff", "calls", "sum", "dashes")],
                         ["static", "static", "semistatic", "semidynamic"])
        heading = by_name(areas(report, "record")["heading"]["variables"], "offset")
        self.assertEqual([heading[name] for name in ("width", "(control link)", "(low bound)")], [0, 8, 64])
        self.assertEqual(areas(self.report(PAYROLL, "--abi=arm32"), "record")["pay"]["size"], 32)

    def test_the_layered_total_is_what_a_run_takes(self):
        run = subprocess.run([STRATA, "run", "--frames=stack", "--stats", PAYROLL], text=True,
                             capture_output=True, check=True)
        report = self.report(PAYROLL)
        self.assertRegex(run.stderr, rf"deepest control stack +{report['layered']} bytes")
        self.assertEqual((report["sequential"], report["layered"]), (184, 104))

    def assertions(self, report, code):
        """That each variable which the C names plainly lies where the report says."""
        structures = re.findall(r"^typedef struct \{\n((?: .*\n)*)\} (\w+)_F(\d+);", code, re.M)
        for members, name, number in structures:
            record = areas(report, "record")[report["routines"][int(number)]["name"]]
            yield f"sizeof({name}_F{number}) == {record['size']}"
            for variable in record["variables"]:
                member = "Header" if variable["name"] == "(control link)" else variable["name"]
                if re.search(rf"[ *]{re.escape(member)};", members):
                    yield f"offsetof({name}_F{number}, {member}) == {variable['offset']}"

    def test_offsets_are_those_of_the_compiled_program(self):
        count = 0
        for program in PROGRAMS:
            for options in (["--frames=stack"], ["--frames=heap", "--heap=copying", "--blocks=separate"]):
                with self.subTest(program=program.name, options=options):
                    self.tool(STRATA, "build", program, *options, "--emit=c", "-o", "p.c")
                    code = (self.folder / "p.c").read_text()
                    claims = list(self.assertions(self.report(program, *options), code))
                    self.write("p.c", code + "".join(f'_Static_assert({each}, "");\n' for each in claims))
                    self.tool("cc", "-fsyntax-only", "-w", f"-I{ROOT}", f"-I{ROOT}/include", "p.c")
                    count += len(claims)
        self.assertGreater(count, 400)

    def test_recursion_is_named_and_is_no_failure(self):
        name = self.write("deep.pas", RECURSIVE)
        for frames in "stack", "static":
            report = self.report(name, f"--frames={frames}")
            self.assertEqual((report["layered"], report["cycles"]), (None, [["ping", "pong"]]))
            self.assertEqual(by_name(report["routines"], "size"), {"deep": 0, "ping": 80, "pong": 48})
        self.assertIn("ping -> pong -> ping", self.layout(name).stdout)

    def test_options_change_the_plan(self):
        name = self.write("b.pas", """program b(output);
            procedure p; begin
              declare var one: real; begin one := 1 end;
              declare var other: real; begin other := 2 end
            end;
            begin p end.""")
        merged = by_name(areas(self.report(name), "record")["p"]["variables"])
        self.assertEqual(merged["other"]["overlays"], ["one"])
        self.assertEqual(list(areas(self.report("--blocks=separate", name), "record")),
                         ["p", "block@3", "block@4"])
        native = areas(self.report(name, "--frames=native"), "native")["p"]
        self.assertEqual(by_name(native["variables"], "offset"), {"one": None, "other": None})
        static = areas(self.report(name, "--frames=static"), "static")["static"]
        self.assertEqual(by_name(static["variables"], "size")["(activation records)"], 48)

    def test_a_routine_parameter_calls_what_is_passed(self):
        report = self.report(self.write("r.pas", """program r(output);
            procedure a; procedure inner; begin end; begin inner end;
            procedure b; procedure inner; begin end; begin inner end;
            procedure apply(procedure work); begin work end;
            begin apply(a); b end."""))
        self.assertEqual(by_name(report["routines"], "calls"),
                         {"r": ["apply", "b"], "a": ["a.inner"], "a.inner": [], "b": ["b.inner"],
                          "b.inner": [], "apply": ["a"]})

    def test_each_unit_has_its_own_code_and_data(self):
        for frames in "native", "stack":
            units = areas(self.report(UNITS, f"--frames={frames}"), "unit")
            self.assertEqual({name: (unit["size"], by_name(unit["variables"], "offset"))
                              for name, unit in units.items()},
                             {"Ledger": (24, {"Open": 0, "Total": 8, "Entries": 16}),
                              "Receipts": (4, {"Width": 0, "Number": 2})})
        self.assertEqual(units["Ledger"]["code"],
                         {"routines": ["Post", "(initialization)"], "first_line": 12, "last_line": 19})
        self.assertRegex(self.layout(UNITS).stdout, r"\n  Ledger\+8 +8 +Total +real +static\n")

    def test_a_units_variables_lie_at_its_base_plus_their_offsets(self):
        name = self.write("where.pas", """uses Ledger;
            begin writeln(ptruint(@Total) - ptruint(@Open), ' ', ptruint(@Entries) - ptruint(@Open)) end.""")
        self.write("ledger.pas", UNITS.with_name("ledger.pas").read_text())
        self.assertEqual(self.tool(STRATA, "run", name), b"8 16\n")

    def test_turbo_variables_are_called_what_they_are(self):
        report = self.report(self.write("t.pas", """type pair = record a, b: longint end;
            function f(const n: longint): pair; const calls: integer = 0;
            begin inc(calls); f.a := n; f.b := calls end;
            begin writeln(f(1).a) end."""))
        roles = {each["name"]: each.get("role") for area in report["areas"] for each in area["variables"]}
        self.assertEqual([roles[name] for name in ("(result)", "n", "calls")],
                         ["result", "const parameter", "typed constant, in f"])

    def test_the_other_outputs(self):
        self.assertEqual(self.layout(PAYROLL, "--format=dot").stdout.count("penwidth"), 5)
        self.layout(PAYROLL, "-o", "page.html")
        self.assertIn("A tighter order takes 16 bytes", (self.folder / "page.html").read_text())

    def test_what_will_not_do_is_refused(self):
        self.refused("bad.pas:1:18: error", self.write("bad.pas", "program p; begin x := 1 end."))
        for wrong in ("--frames=round", "--emit=c", "--limit=1K", EXAMPLES / "six.calls", PAYROLL):
            self.refused("strata layout --help", PAYROLL, wrong, status=2)

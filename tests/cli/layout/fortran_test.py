"""COMMON and EQUIVALENCE."""
from support import EXAMPLES, LayoutCase


def unit(*statements):
    """Fixed form, in which a long statement is continued wherever column 72 cuts it."""
    return "".join(f"     {'&' if start else ' '}{each[start:start + 66]}\n"
                   for each in (*statements, "END") for start in range(0, len(each), 66))


def places(area):
    return {each["name"]: (each["offset"], each["size"]) for each in area["variables"]}


class Fortran(LayoutCase):
    def areas(self, source, *options):
        return self.report(self.write("u.f", source), *options)["areas"]

    def block(self, *statements):
        (area,) = self.areas(unit(*statements))
        return places(area)

    def warnings(self, source):
        return [each["message"] for each in self.report(self.write("u.f", source))["warnings"]]

    def test_the_example(self):
        report = self.report(EXAMPLES / "mesh.f")
        self.assertEqual([(area["name"], area["unit"], area["size"]) for area in report["areas"]],
                         [("GRID", "MESH", 60), ("GRID", "CLEAR", 56), ("GRID", "START", 60),
                          ("LABEL", "MESH", 8)])
        self.assertEqual(report["areas"][0]["variables"][-1],
                         {"name": "EDGE", "offset": 44, "size": 16, "type": "REAL (4)",
                          "gfortran_offset": 48, "overlays": ["HEAT(0,3)"]})
        self.assertEqual(report["areas"][3]["variables"][1]["overlays"], ["TITLE(6:)"])
        self.assertEqual((report["sequential"], report["layered"]), (68, 68))

    def test_types_give_sizes(self):
        sizes = self.block("IMPLICIT DOUBLE PRECISION (A-B, Z), CHARACTER*(2+3) (C), INTEGER*2 (K)",
                           "COMPLEX X, Y*16", "LOGICAL*1 L(3)", "CHARACTER*4 S, T(2)*7, U*2(3)",
                           "REAL*8 H, D1 /1.0/", "BYTE W", "REAL(KIND=8), DIMENSION(2) :: V",
                           "COMMON A, Z, C, K, I, R, X, Y, L, S, T, U, H, D1, W, V")
        self.assertEqual([size for _, size in sizes.values()],
                         [8, 8, 5, 2, 4, 4, 8, 16, 3, 4, 14, 6, 8, 8, 1, 16])

    def test_the_abi_decides_extended_types(self):
        source = unit("REAL*10 X", "COMMON X")
        self.assertEqual([self.areas(source, f"--abi={abi}")[0]["size"] for abi in ("x86-64", "i386")],
                         [16, 12])
        self.refused("u.f:1: error: X is REAL*10, which this target", "u.f", "--abi=arm32")

    def test_parameters_and_bounds(self):
        self.assertEqual(
            self.block("PARAMETER (PI = 3.14, N = 2**3**1/3, M = MAX(-N, MOD(7, 4)) * (N + 1))",
                       "DIMENSION A(-N:N), B(M, 0:1), C(-2**2:-3)", "COMMON /X/ A, B, C"),
            {"A": (0, 20), "B": (20, 72), "C": (92, 8)})

    def test_blocks_continue_and_interleave(self):
        areas = self.areas(unit("COMMON A /X/ B, // C /X/ D", "COMMON /X/ E, /Y/ F"))
        self.assertEqual({area["name"]: "".join(places(area)) for area in areas},
                         {"": "AC", "X": "BDE", "Y": "F"})

    def test_equivalence_is_transitive_column_major_and_extends_a_block(self):
        (area,) = self.areas(unit("EQUIVALENCE (C(2), B(3)), (B, A(1, 2))", "COMMON /X/ I, A(2, 2)",
                                  "DIMENSION B(3), C(5)"))
        self.assertEqual(places(area), {"I": (0, 4), "A": (4, 16), "B": (12, 12), "C": (16, 20)})
        self.assertEqual(area["size"], 36)

    def test_substrings_and_local_areas(self):
        self.assertEqual(self.block("CHARACTER A*4, B*4, C(2)*3",
                                    "EQUIVALENCE (A, C(1)), (B(2:), C(2)(3:3))"),
                         {"A": (0, 4), "C": (0, 6), "B": (4, 4)})

    def test_save(self):
        areas = self.areas(unit("SUBROUTINE S", "REAL*8 D, L(9)", "COMMON /X/ A /Y/ B", "SAVE /X/, I, D"))
        self.assertEqual([area.get("saved") for area in areas], [True, None, True])
        self.assertEqual(places(areas[2]), {"D": (0, 8), "I": (8, 4)})

    def test_what_data_sets_is_saved(self):
        (_, saved) = self.areas(unit(
            "SUBROUTINE S", "COMMON /C/ A(10)", "DATA X, A(1) /1.0, 2.0/, Y /2HA//", "REAL M(2,3), V(4), W(5)",
            "CHARACTER T*6", "CALL P", "DATA ((M(I,J), I=1,2), V(J), J=1,3) /9*0/ T(1:2) /'/)'/", "DATAZ = 1"))
        self.assertEqual({name: size for name, (_, size) in places(saved).items()},
                         {"X": 4, "Y": 4, "M": 24, "V": 16, "T": 6})

    def test_bounds_from_real_and_character_parameters(self):
        for value, wanted in [("R*4", 10), ("LEN(T)", 5), ("LEN(U)", 8), ("LEN(T//U//'IT''S')", 17), ("NINT(R)", 3),
                              ("7/2*R", 7), ("SQRT(REAL(50))", 7), ("0.1D0*10", 1), ("R**2", 6), ("K", 2),
                              ("1E1+ABS(-R)", 12), ("16777217.0-16777210", 6), ("16777217D0-16777210", 7)]:
            with self.subTest(value=value):
                self.assertEqual(self.block("CHARACTER T*(*), U*8", "LOGICAL L", "COMPLEX Z",
                                            "PARAMETER (R = 2.5, K = R, T = 'ABCDE', U = T, L = .TRUE., Z = (1., 2.))",
                                            f"PARAMETER (N = {value})", "COMMON /C/ A(N)"), {"A": (0, 4 * wanted)})

    def test_fixed_form(self):
        clean = self.areas(unit("COMMON /X/ ALPHA(10), BETA"))
        for source in ("      common /x/ al pha(1\nC     note\n\n     &0), beta ! so\n      end",
                       "\tCOMMON /X/ ALPHA(10),\n\t1 BETA\n\tEND\n",
                       "\ufeff      COMMON /X/ ALPHA(10),\r\n     ! BETA\r\n      END\r\n\x1a",
                       "      COMMON /X/ ALPHA(10), BETA".ljust(72) + "ABC00010\n   99 END\n",
                       "     0COMMON /X/ ALPHA(10); COMMON /X/ BETA\n*\n      END PROGRAM\n"):
            self.assertEqual(self.areas(source), clean, source)

    def test_a_long_line_is_not_cut_in_silence(self):
        source = "      COMMON /X/ A".ljust(72) + ", B\n      END\n"
        self.assertIn("read only up to column 72", self.warnings(source)[0])
        self.assertEqual(self.areas(source, "--line-length=132")[0]["size"], 8)

    def test_other_statements_are_skipped_whatever_they_look_like(self):
        areas = self.areas(unit(
            "REAL*8 FUNCTION F(X, N)", "DIMENSION X(N, *)", "COMMON /X/ A", "DATA I, J /4H;END, 1*2H'!/",
            "COMMONER(K) = K", "REALX = 1", "DO 10 I = 1, 2", "IF (I .EQ. 1) END = 2",
            "REALLY: DO WHILE (A)", "DO 20, I = 1, 2",
            "CALL G(5H;END;, 'A;END')", "FORMAT (1X5H;END;)", "END IF", "END FILE 3", "ENTRY G(Y)")
            + unit("REAL FUNCTIONS(2)", "COMMON /X/ FUNCTIONS") + unit("BLOCK DATA", "COMMON /X/ B"))
        self.assertEqual([(area["unit"], area["size"]) for area in areas],
                         [("F", 4), ("MAIN", 8), ("BLOCK DATA", 4), ("F", 8)])  # the last is I and J

    def test_include(self):
        self.write("inc/Sizes.h", "      PARAMETER (N = 3)\n")
        self.write("block.inc", "      INCLUDE 'Sizes.h'\n      COMMON /X/ A(N)\n")
        self.assertEqual(self.areas(unit('include "block.inc"'), "-Iinc")[0]["size"], 12)
        self.refused("block.inc:1: error: cannot find 'Sizes.h'", "u.f")
        self.refused("nest more than 32 deep", self.write("u.f", unit("INCLUDE 'u.f'")))

    def test_disagreements(self):
        def two(first, second):
            return self.warnings(unit("SUBROUTINE P", *first) + unit("SUBROUTINE Q", *second))
        self.assertEqual(two(["COMMON /X/ A(2), I"], ["COMMON /X/ B, C, J"]), [])
        self.assertEqual(two(["COMMON A(2)"], ["COMMON B"]), [])
        self.assertEqual(two(["COMMON /X/ A"], ["COMMON /X/ B, C"]), [
            "units disagree on the size of COMMON /X/: 4 bytes in P, but 8 in Q (u.f:5)"])
        self.assertEqual(two(["COMMON /X/ A(2)"], ["COMMON /X/ B, J"]), [
            "units disagree on the type at offset 4 of COMMON /X/: INTEGER J in Q, but REAL A in P (u.f:2)"])

    def test_misalignment_gives_both_offsets(self):
        (warning,) = self.warnings(unit("REAL*8 D", "COMMON /X/ I, D"))
        self.assertRegex(warning, r"D \(REAL\*8\) is misaligned at offset 4 .* puts it at 8$")
        (area,) = self.areas(unit("REAL*8 D, E", "COMMON /X/ I, D", "EQUIVALENCE (D, E)"))
        self.assertEqual([each.get("gfortran_offset") for each in area["variables"]], [None, 16, 16])

    def test_illegal_declarations_are_refused_with_their_line(self):
        for first, second, message in (
                ("COMMON /X/ A /Y/ B", "EQUIVALENCE (A, C), (C, B)", "joins COMMON /X/ and /Y/"),
                ("COMMON /X/ A, B", "EQUIVALENCE (A, B)", "contradicts"),
                ("DIMENSION A(2)", "EQUIVALENCE (A(1), B), (A(2), B)", "contradicts"),
                ("COMMON /X/ A; REAL B(2)", "EQUIVALENCE (A, B(2))", "extends COMMON /X/ before"),
                ("DIMENSION A(2, 2)", "EQUIVALENCE (A(3), B)", "has 2 dimensions, but is given 1"),
                ("CHARACTER*4 A, B", "EQUIVALENCE (A(3:5), B)", "(3:5) is no substring of A"),
                ("REAL A", "EQUIVALENCE (A(1:1), B)", "A is not CHARACTER"),
                ("SUBROUTINE S(A)", "EQUIVALENCE (A, B)", "A is a dummy argument"),
                ("PARAMETER (N = 1)", "COMMON N", "N is a constant"),
                ("REAL A(9)", "EQUIVALENCE (A(K), B)", "expected an integer constant"),
                ("REAL A", "EQUIVALENCE (A)", "expected ','"),
                ("COMMON A", "COMMON /X/ A", "A is already in COMMON"),
                ("IMPLICIT NONE", "COMMON A", "A has no type"),
                ("PARAMETER (X = 2)", "COMMON A(X)", "the size of A is not an integer constant"),
                ("COMMON A", "REAL A(1/0)", "the size of A is not an integer constant"),
                ("COMMON A", "REAL A(2**40, 2**40)", "A is too large"),
                ("REAL A", "INTEGER A", "A already has a type"),
                ("REAL A(2)", "COMMON A(2)", "A already has dimensions"),
                ("REAL A", "DIMENSION B(2", "expected ')'"),
                ("REAL A", "COMON /X/ A", "expected a FORTRAN 77 statement"),
                ("REAL A", "DOUBLE PRECISON B", "expected a FORTRAN 77 statement"),
                ("REAL A", "POINTER (P, A)", "expected a FORTRAN 77 statement"),
                ("REAL A", "REAL, POINTER :: B", "expected an attribute"),
                ("REAL A", "SUBROUTINE S", "MAIN has had no END")):
            done = self.layout(self.write("u.f", unit(first, second)), status=1)
            self.assertTrue(done.stderr.startswith("u.f:2: error: ") and not done.stdout, done.stderr)
            self.assertIn(message, done.stderr)

    def test_other_bad_files(self):
        self.assertEqual(self.warnings(""), ["there is no program unit in this file"])
        deep = "      REAL A(\n" + "     &((((((((((\n" * 30
        for source, message in (("      COMMON A,\n     &  B,\n     &  2C\n", "3: error: expected a name"),
                                ("      COMMON A\n", "1: error: MAIN has no END"),
                                ("program p\n", "1: error: columns 1 to 5"),
                                ("     &A\n", "1: error: column 6 marks a continuation"),
                                (deep, "22: error: the expression nests")):
            self.refused("u.f:" + message, self.write("u.f", source))

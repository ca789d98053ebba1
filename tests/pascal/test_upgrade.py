"""`strata upgrade` converts the files in first_layout/, which strata 0.1.0 wrote on x86-64."""
import platform
import shutil
import struct
import unittest
from pathlib import Path

from harness import PascalTest

OLD = Path(__file__).resolve().parent / "first_layout"


@unittest.skipUnless(platform.machine() == "x86_64", "the files hold x86's extended reals")
class Upgrade(PascalTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(OLD, self.folder, dirs_exist_ok=True)

    def read(self, name):
        return (self.folder / name).read_bytes()

    def upgrade(self, name, *options, old=None):
        return self.strata("upgrade", name + ".pas", old or name + ".dat", "-o", "new.dat", *options)

    def test_every_changed_type_keeps_its_values(self):
        for options in [], ["--of=Item"], ["--of=items"]:
            with self.subTest(options=options):
                done = self.upgrade("stock", *options)
                self.assertEqual((done.returncode, done.errors), (0, "new.dat: 6 values converted\n"))
                self.assert_prints(self.strata("run", "stock.pas", "--", "print", "new.dat"),
                                   self.read("stock.txt").decode())
                self.assertEqual(self.read("stock.dat"), (OLD / "stock.dat").read_bytes())

    def test_free_pascal_reads_the_result(self):
        self.upgrade("stock")
        # Free Pascal can only read a real48, and only as a double.
        self.write(self.read("stock.pas").replace(b"old := n + 0.5;", b"").replace(b"old:0:1", b"double(old):0:1"),
                   "stock.pas")
        self.assertEqual(self.start("fpc", "stock.pas").returncode, 0)
        self.assert_prints(self.start("./stock", "print", "new.dat"), self.read("stock.txt").decode())

    def test_a_file_of_several_types_and_a_variant_with_no_tag(self):
        self.assert_fails(self.upgrade("picture"), 1, "has no typed file")
        self.assert_fails(self.upgrade("picture", "--of=header,pixel"), 1, "--variant")
        self.assertFalse((self.folder / "new.dat").exists())
        self.assertEqual(self.upgrade("picture", "--of=header,pixel", "--variant=depth").returncode, 0)
        self.assert_prints(self.strata("run", "picture.pas", "--", "fresh.dat"), "")
        self.assertEqual(self.read("new.dat"), self.read("fresh.dat"))

    def test_reading_an_old_file_names_the_conversion(self):
        done = self.strata("run", "stock.pas", "--", "print", "stock.dat")
        self.assertIn("'strata upgrade' converts it", done.errors)

    def test_rounding_is_reported(self):
        self.write("var f: file of real48; begin end.", "reals.pas")
        self.write(struct.pack("<3d", 0.5, 0.1, 1e100), "reals.dat")
        self.assertIn("2 numbers were rounded", self.upgrade("reals").errors)

    def test_refusals_lose_nothing(self):
        self.write(self.read("stock.dat")[:-1], "short.dat")
        self.assert_fails(self.upgrade("stock", old="short.dat"), 1, "into its value number 6")
        self.assert_fails(self.upgrade("stock", "--of=nothing"), 1, "no type or file variable called 'nothing'")
        self.assertFalse((self.folder / "new.dat").exists())
        for name in "stock.dat", "stock.pas":
            self.assertEqual(self.strata("upgrade", "stock.pas", "stock.dat", "-o", name).returncode, 1)
            self.assertEqual(self.read(name), (OLD / name).read_bytes())


if __name__ == "__main__":
    unittest.main()

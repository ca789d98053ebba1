"""Each kind of misuse is reported once, with the right lines."""
from checking import CheckTest, labels

UNGUARDED = "--guard=0"


class Misuse(CheckTest):
    def expect(self, scene, kind, at, allocated, freed, *options, program="misuse"):
        [error] = self.check(program, scene, *options, status=3)["errors"]
        found = [next(iter(labels(error[key])), None) for key in ("stack", "allocated", "freed")]
        self.assertEqual([error["kind"], *found], [kind, at, allocated, freed])
        return error

    def test_a_guard_stops_the_access_at_its_line(self):
        error = self.expect("read_freed", "use-after-free", "read_freed", "make", "freed")
        self.assertIn("8 bytes into a freed block of 32 bytes", error["message"])
        self.assertEqual([error["stack"][end]["function"] for end in (0, -1)], ["read_freed", "main"])
        self.expect("write_freed", "use-after-free", "write_freed", "make", "freed")
        self.expect("read_past", "overrun", "read_past", "make", None)
        self.expect("write_past_large", "overrun", "write_past_large", "make", None)
        self.expect("use_after_realloc", "use-after-free", "use_after_realloc", "make", "realloc")

    def test_a_new_stack_is_guarded_past_the_budget(self):
        self.expect("read_freed_late", "use-after-free", "read_freed", "make", "freed", "--guard=100")

    def test_paint_shows_writes_with_and_without_guards(self):
        for options in [], [UNGUARDED]:
            self.expect("write_padding", "overrun", "write_padding", "make", None, *options)
            self.expect("write_padding_and_keep", "overrun", None, "make", None, *options)
            self.expect("write_before", "overrun", None, "make", None, *options)

    def test_paint_shows_writes_to_unguarded_blocks(self):
        for scene in "write_freed", "write_freed_and_reuse", "write_freed_large":
            self.expect(scene, "use-after-free", None, "make", "freed", UNGUARDED)
        for scene in "write_past_large", "write_over_neighbours":
            self.expect(scene, "overrun", None, "make", None, UNGUARDED)

    def test_bad_releases(self):
        for options in [], [UNGUARDED]:
            self.expect("free_twice", "double-free", "free_twice", "make", "freed", *options)
            self.assertEqual(self.printed, "goes on\n")
            self.expect("free_inside", "invalid-free", "free_inside", "make", None, *options)
        self.expect("free_local", "invalid-free", "free_local", None, None)

    def test_mismatched_releases(self):
        for scene in "delete_array", "delete_objects", "free_new":
            self.expect(scene, "mismatched-free", scene, scene, None, program="operators")

    def test_operators_behave_whether_or_not_the_program_replaces_one(self):
        for program in "operators", "replaced_operators":
            self.check(program, "behave", status=0)
            self.assertEqual(self.printed, "caught\n")

    def test_the_programs_signals_do_not_hide_a_fault(self):
        self.expect("read_freed_in_thread", "use-after-free", "read_freed", "make", "freed")
        self.expect("read_freed_with_handler", "use-after-free", "read_freed", "make", "freed")
        self.assertEqual(self.printed, "recovered\n")

    def test_crashes(self):
        self.expect("write_wild", "wild-access", "write_wild", None, None)
        for scene in "write_null", "write_constant":
            report = self.check("misuse", scene, status=139)
            self.assertEqual((report["errors"], labels(report["crash"])), ([], [scene]))

"""The example Lisp, on every collector. The argument is its executable."""
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

LISP = sys.argv.pop(1)
HERE = Path(__file__).parent
EXAMPLE = HERE.parents[2] / "examples/lisp"


def run(*arguments, typed=b""):
    done = subprocess.run([LISP, *arguments], input=typed, capture_output=True, timeout=100)
    return done.returncode, done.stdout.decode(), done.stderr.decode()


def run_file(source, *arguments):
    with tempfile.NamedTemporaryFile() as file:
        file.write(source if isinstance(source, bytes) else source.encode())
        file.flush()
        status, output, errors = run(file.name, *arguments)
        return status, output, errors.replace(file.name, "FILE")


HEAPS = ["--heap=" + name for name in run("--help")[1].split("heaps:")[1].split()]

REFUSALS = {
    "(car 1)": "expected a pair",
    "(+ 1 'a)": "expected an integer",
    "(string-append 1)": "expected a string",
    "(1 2)": "only a procedure can be called",
    "(car)": "car takes 1 argument, not 0",
    "(-)": "- takes at least 1 argument, not 0",
    "((lambda (a b) a) 1)": "lambda takes 2 arguments, not 1",
    "nothing": "nothing is not defined",
    "(set! nothing 1)": "nothing is not defined",
    "(let () (define a b) (define b 1) a)": "b is not defined",
    "(quotient 1 0)": "division by zero",
    "(* 4611686018427387903 2)": "integer overflow",
    "(quotient -4611686018427387904 -1)": "integer overflow",
    "4611686018427387904": "4611686018427387904 is not an integer of 63 bits",
    "1.5": "1.5 is not an integer of 63 bits",
    '(error "100%s")': "100%s",
    "(let ((a (list 1 2 3))) (set-cdr! (cdr (cdr a)) (cdr a)) (display a))":
        "cannot display a circular list",
    "(car\n\n": "this list is not closed",
    ")": "unexpected )",
    "'": "nothing follows the quote",
    '"abc\n"': "a string is not closed on its line",
    r'"\q"': "unknown escape in a string",
    "a\0b": "unexpected control character",
    "a" * 5000: "a name or string has more than 4095 bytes",
    "()": "expected a call",
    "(if)": "expected (if test then [else])",
    "(define)": "expected (define name value)",
    "(define () 1)": "expected (define name value)",
    "(define 1 1)": "expected the name of a variable",
    "(if 1 (define a 1))": "expected an expression",
    "(lambda (a . b) a)": "expected the name of a variable",
    "(lambda (a))": "expected (lambda (parameter...) body...)",
    "(let (a) a)": "expected (let ((name value)...) body...)",
    "(cond 1)": "expected (cond (test body...)...)",
    "(set! 1 1)": "expected (set! name value)",
    "'(1 . 2 3)": "expected one item after the dot",
    "(" * 3000000: "stack overflow",
}


class Lisp(unittest.TestCase):
    def test_programs_print_what_their_comments_say(self):
        self.assertGreaterEqual(len(HEAPS), 4)
        for program in [HERE / "language.lisp", *EXAMPLE.glob("programs/*.lisp")]:
            expected = "".join(re.findall(r"; prints: (.*\n)", program.read_text()))
            for options in [[heap, *stress] for heap in HEAPS for stress in ([], ["--stress"])]:
                with self.subTest(program=program.name, options=options):
                    self.assertEqual(run(program, *options), (0, expected, ""))

    def test_tail_calls_take_no_room(self):
        source = """
            (define (ping n total)
              (cond ((= n 0) total)
                    (else (let ((next (lambda () (- n 1)))) (and #t (pong next (list total)))))))
            (define (pong next boxed) (or #f (begin (if #t (ping (next) (+ (car boxed) 2))))))
            (display (ping 1000000 0))"""
        for heap in HEAPS:
            with self.subTest(heap):
                self.assertEqual(run_file(source, heap, "--heap-size=2M"), (0, "2000000", ""))

    def test_deep_recursion_works_and_endless_recursion_is_reported(self):
        typed = b"""(define (count-down n) (if (= n 0) '() (cons n (count-down (- n 1)))))
            (count-down -1)
            (car (count-down 100000))"""
        for heap in HEAPS:
            with self.subTest(heap):
                status, output, errors = run(heap, typed=typed)
                self.assertEqual((status, output), (1, "100000\n"))
                self.assertEqual(errors, "input:1: error: stack overflow\n"
                                 + "  in count-down, returning to line 1\n" * 10 + "  ...\n")

    def test_a_full_heap_is_reported_and_then_freed(self):
        typed = b"(define (grow all) (grow (cons 1 all)))\n(grow 1)\n(list (live-pairs))"
        for heap in HEAPS:
            with self.subTest(heap):
                self.assertEqual(run(heap, "--heap-size=1M", typed=typed), (
                    1, "(0)\n", "input:1: error: out of memory\n  in grow, returning to line 2\n"))

    def test_an_error_names_the_calls_and_ends_a_file(self):
        source = "(define (f) (car\n1))\n(define (g)\n(+ 1 (f)))\n(display 1)\n(g)\n(display 2)"
        self.assertEqual(run_file(source), (1, "1", "FILE:1: error: expected a pair\n"
                         "  in f, returning to line 4\n  in g, returning to line 6\n"))

    def test_bad_programs_are_refused(self):
        for source, message in REFUSALS.items():
            with self.subTest(source[:60]):
                status, _, errors = run_file("\n" + source)
                self.assertEqual(status, 1)
                self.assertIn("FILE:2: error: " + message, errors)

    def test_a_dialogue_goes_on_after_each_kind_of_error(self):
        status, output, errors = run(typed=b"(define a 1) (lambda (a) (if))\n) 5\n(car a)\na")
        self.assertEqual((status, output), (1, "1\n"))
        self.assertEqual(re.findall(r"input:(\d)", errors), ["1", "2", "3"])

    def test_files_as_editors_save_them(self):
        self.assertEqual(run_file(b"\xef\xbb\xbf; note\r\n\r\n(DISPLAY\t#T)\r\n;"), (0, "#t", ""))
        self.assertEqual(run_file(b""), (0, "", ""))

    def test_usage(self):
        for wrong in ["--heap=none", "--heap-size=1MM", "--heap-size=-1", "--what", "a b"]:
            self.assertEqual(run(*wrong.split())[0], 2, wrong)
        self.assertIn("cannot open", run(HERE / "missing.lisp")[2])
        self.assertIn("cannot read", run(HERE)[2])
        self.assertRegex(run("--stress", "--stats", typed=b"1 2")[2], r"\ncollections: [1-9]")

    def test_it_uses_only_the_public_headers(self):
        for source in EXAMPLE.glob("*.[ch]"):
            self.assertNotRegex(source.read_text(), r'#include ("[^"]*/|<lib/)', source.name)


unittest.main()

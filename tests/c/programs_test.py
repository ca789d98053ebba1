"""A correct program prints what gcc's plain build prints, however it is run."""
import random

from support import EXAMPLES, PROGRAMS, CTest

INPUT = "pear apple\nfig\n"


def random_program(seed):
    """Makes, links, copies, resizes and frees blocks, and uses only those that are alive."""
    choose = random.Random(seed)
    sizes, lines = {}, []
    for _ in range(150):
        slot, other = choose.sample(range(6), 2)
        place, other_place = (["a", "b", "g", "s.p", "h->p", "v[1]"][each] for each in (slot, other))
        if slot not in sizes and other in sizes and choose.random() < 0.3:
            lines.append(choose.choice([f"{place} = same({other_place});", f"put(&{place}, {other_place});",
                                        f"memcpy(&{place}, &{other_place}, 8);"]))
            sizes[slot] = sizes.pop(other)
        elif slot not in sizes:
            sizes[slot] = choose.randint(1, 6)
            lines.append(f"{place} = calloc({sizes[slot]}, 8);")
        elif choose.random() < 0.3:
            lines.append(f"free({place});")
            del sizes[slot]
        elif choose.random() < 0.2:
            sizes[slot] = choose.randint(1, sizes[slot])
            lines.append(f"{place} = realloc({place}, {8 * sizes[slot]});")
        else:
            lines.append(f"sum = 3 * sum + ++{place}[{choose.randrange(sizes[slot])}];")
    return "\n".join(["", "long *g; struct holder { long *p; } s;", "long *same(long *p) { return p; }",
                      "void put(long **to, long *p) { *to = p; }", "int main(void) {",
                      "long *a, *b, *v[2]; unsigned sum = 0; struct holder *h = malloc(sizeof *h);",
                      *lines, 'printf("%u\\n", sum); }\n'])


class Programs(CTest):
    def assert_as_gcc(self, source, *ways):
        self.call("gcc", "-w", source, "-o", "plain")
        expected = self.call("./plain", text=INPUT).stdout
        for way in ways:
            with self.subTest(source=source, way=way):
                self.assertEqual(self.strata(*way.split(), "-w", source, text=INPUT).stdout, expected)

    def program(self, name):
        return self.write((PROGRAMS / f"{name}.c.txt").read_text(), f"{name}.c")

    def test_every_kind_of_storage(self):
        self.assert_as_gcc(self.program("storage"), "run", "view", "run --no-checks", "view -fstack-protector-all")

    def test_idioms_under_each_heap(self):
        self.assert_as_gcc(self.program("idioms"), "run", "view --heap=first-fit", "run --heap=tlsf", "run --heap=lea",
                           "run --heap=power-of-two", "run --heap=never-free --at=999")

    def test_a_distribution_that_hardens_its_compiler(self):
        source = self.program("storage")
        hardened = "gcc -fstack-protector-strong -fstack-clash-protection -fcf-protection"
        self.assertEqual(self.strata("view", source, CC=hardened).stdout, self.strata("run", source).stdout)

    def test_a_pointer_may_leave_its_block_for_a_neighbour_and_come_back(self):
        self.assert_as_gcc(self.snippet("""
            #include <sys/mman.h>
            long *from(int low) { return (long *)malloc(32) - low; }
            char *same(char *p) { return p; }
            int main(void) { char *neighbour = malloc(32);
                char *outside = mmap(0, 64, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
                long *v = from(4), distance = same(neighbour + 9) - same(neighbour);
                v[4] = v[7] = outside[distance] = 5;
                printf("%ld", v[4] + v[7]); free(v + 4); }"""), "run", "view --heap=first-fit")

    def test_leftovers_in_the_stack_are_gccs(self):
        self.assert_as_gcc(self.snippet("""
            void set(void) { int x = 42; }
            int get(void) { int y; return y; }
            int main(void) { set(); printf("%d\\n", get()); }"""), "run", "view")

    def test_a_conservative_collector_keeps_what_is_reached(self):
        self.assert_as_gcc(self.program("storage"), "run --heap=mark-sweep --stress")
        self.assert_as_gcc(self.snippet(random_program(0)), "run --heap=mark-sweep --stress")
        counts = self.strata("run", EXAMPLES / "list.c", "--heap=mark-sweep", "--stats").stderr
        self.assertRegex(counts, r"collected +1 objects, 16 bytes")

    def test_a_compound_literal_outside_any_function_is_a_root(self):
        self.assert_as_gcc(self.snippet("""
            struct box { int *item; } *box = &(struct box){0};
            void fill(void) { box->item = malloc(sizeof(int)); *box->item = 7; }
            int main(void) {
                fill();
                for (int i = 0; i < 9; i++) free(malloc(8));
                printf("%d", *box->item); free(box->item); }"""), "run --heap=mark-sweep --stress")

    def test_random_programs(self):
        for seed in range(1, 5):
            self.assert_as_gcc(self.snippet(random_program(seed)), "run --heap=first-fit")

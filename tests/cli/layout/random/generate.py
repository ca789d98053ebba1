"""Seeded C programs that use the stack and pointers to functions in many ways.

Function N calls only functions with higher numbers, so the only recursion is that of `recurse`.
"""
import random
from dataclasses import dataclass, field

RECURSION_DEPTH = 4
PRELUDE = """#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#define APART __attribute__((noinline))
typedef int fn(int);
void *memcpy(void *, const void *, size_t), interrupt(int);
extern volatile unsigned dice, sink;
extern void *volatile opaque;
static inline unsigned roll(void) { return (dice = dice * 69069 + 1) >> 20; }
"""

# Each form is (declarations, a statement that adds to r). In both, @ is a number of the form's own,
# and A to D are callees.
FORMS = {
    "direct": ("", "r += A(x); if (roll() & 1) r ^= B(r);"),
    "switch": ("", """switch (roll() % 9) { case 0: r += A(x); break; case 1: r *= 3; break;
        case 2: r += B(r); case 3: r ^= 77; break; case 4: return C(r); case 5: sink = r; break;
        case 6: r -= D(1); break; case 7: r <<= 2; sink++; break; }"""),
    "switch_in_loop": ("static fn *tail@[] = {C, D};", """for (int i = 0; i < 3; i++) switch (roll() & 7) {
        case 0: r++; break; case 1: r -= sink; break; case 2: return tail@[r & 1](r); case 3: r *= 5; break;
        case 4: r ^= 9; break; case 5: sink = 1; break; case 6: r = sink; break; }"""),
    "masked_table": ("static fn *const t@[] = {A, B, C, D};", "r += t@[roll() & 3](x);"),
    "open_table": ("static fn *const t@[] = {A, B};", "sink = roll() & 1; r += t@[sink](x);"),
    "biased_table": ("static fn *const s@[] = {A, A}; static fn *const t@[] = {B, C};"
                     " static fn *const u@[] = {D, A};",
                     "sink = roll() & 1; r += s@[sink](x); sink = 2 + (roll() & 1); r += t@[(int)sink - 2](x);"
                     " sink = 1; r += u@[sink - 1](x);"),
    "table_of_rows": ("static const struct { const char *name; short n; fn *run; } t@[] = "
                      '{{"a", 1, A}, {"b", 2, B}, {"c", 3, C}};',
                      "for (unsigned i = 0; i < 3; i++) if (t@[i].n > (int)(roll() & 3)) r += t@[i].run(x);"),
    "walked_table": ("static fn *const t@[] = {A, B, 0};"
                     " APART static int walk@(fn *const *p) { int r = 0; while (*p) r += (*p++)(r); return r; }",
                     "r += walk@(t@);"),
    "table_backwards": ("static fn *const t@[] = {A, B, C};"
                        " APART int back@(fn *const *end, int n) {"
                        " int r = 0; while (n--) r += (*--end)(r); return r; }",
                        "sink = 3; r += back@(t@ + 3, sink);"),
    "packed_table": ("static const struct __attribute__((packed)) { char c; fn *run; } t@[] = {{1, A}, {2, B}};",
                     "r += t@[roll() & 1].run(x);"),
    "hook": ("static fn *hook@ = A; APART static void set@(fn *f) { hook@ = f; }",
             "if (roll() & 1) set@(B); r += hook@(x);"),
    "hook_by_address": ("static fn *hook@ = A;",
                        "opaque = &hook@; if (roll() & 1) *(fn *volatile *)opaque = B;"
                        " r += (*(fn *volatile *)&hook@)(x);"),
    "array_in_ram": ("static fn *t@[3];",
                     "for (int i = 1; i <= 3; i++) t@[i - 1] = roll() & 1 ? A : B; r += t@[2](x);"),
    "operations": ("struct ops@ { fn *open, *read; }; static const struct ops@ one@ = {A, B}, two@ = {C, D};"
                   " static struct dev@ { int n; const struct ops@ *ops; } dev@;"
                   " APART static int read@(struct dev@ *d) { return d->ops->read(d->n++); }",
                   "dev@.ops = roll() & 1 ? &one@ : &two@; r += read@(&dev@);"),
    "copied": ("struct box@ { char pad[24]; fn *run; }; static struct box@ from@ = {{1}, A}, to@;",
               "if (roll() & 1) from@.run = B; sink = sizeof to@; memcpy(&to@, &from@, sink); r += to@.run(x);"),
    "cast": ("APART static int call@(void (*f)(void), int x) { return ((fn *)f)(x) + 1; }",
             "opaque = (void *)B; r += call@(roll() & 1 ? (void (*)(void))A : (void (*)(void))opaque, x);"),
    "scrambled": ("static volatile uintptr_t key@ = 0x5A5A, kept@;",
                  "kept@ = (uintptr_t)(roll() & 1 ? A : B) ^ key@; r += ((fn *)(kept@ ^ key@))(x);"),
    "out_parameter": ("APART static void pick@(fn **f) { if (roll() & 1) *f = B; }",
                      "{ fn *f = A; pick@(&f); r += f(x); }"),
    "container": ("struct work@ { fn *run; int link; }; APART static void pick@(int *link) {"
                  " ((struct work@ *)((char *)link - offsetof(struct work@, link)))->run = B; }",
                  "{ struct work@ w = {A, 0}; if (roll() & 1) pick@(&w.link); r += w.run(x); }"),
    "returned": ("APART static fn *pick@(unsigned n) { return n & 1 ? A : n & 2 ? B : C; }", "r += pick@(roll())(x);"),
    "kept_across_call": ("APART static int leaf@(int x) { return x * 3; }",
                         "{ fn *f = roll() & 1 ? A : B; r += leaf@(r); r += f(r); }"),
    "on_stack": ("APART int last@(int a, int b, int c, int d, int e, int f, int g, int h, int i, fn *run) {"
                 " return run(a + b + c + d + e + f + g + h + i); }",
                 "r += last@(x, r, 1, 2, x, 4, r, 6, 7, roll() & 1 ? A : B);"),
    "by_value": ("struct big@ { int n[9]; fn *run; };"
                 " APART int take@(int x, struct big@ b) { return b.run(b.n[x & 7]); }",
                 "r += take@(x, (struct big@){{x, r}, roll() & 1 ? A : B});"),
    "varargs": ("APART static int all@(int n, ...) { va_list list; int r = 0; va_start(list, n);"
                " while (n--) { r += (int)va_arg(list, long long); r += va_arg(list, fn *)(r); }"
                " va_end(list); return r; }",
                "r += all@(3, 1LL, A, 2LL, B, 3LL, C);"),
    "floating": ("static volatile float single@ = 3; static volatile double twice@ = 7;",
                 "{ float f = single@ * (float)x; r += A(x); single@ = f / 3;"
                 " twice@ = twice@ / 1.5 + f; r += (int)single@ & 7; }"),
    "long_division": ("static volatile uint64_t w@ = 1000000007000000009;", "r += (int)(w@ / (roll() + 3));"),
    "weak": ("__attribute__((weak)) int weak@(int x) { return x; } int absent@(int) __attribute__((weak));",
             "r += weak@(x); if (absent@) r += absent@(x);"),
    "aligned": ("", "{ _Alignas(64) volatile char line[70]; line[x & 63] = 1;"
                " opaque = (void *)line; r += A(line[1]); }"),
    "computed_goto": ("", "{ static void *const go[] = {&&a@, &&b@, &&c@}; void *volatile p = go[roll() % 3];"
                      " goto *p; a@: r += A(x); goto *go[1 + (r & 1)]; b@: r += B(x); c@: r++; }"),
    "recursion": ("APART static int recurse@(int n) { volatile int pad[3]; pad[0] = n;"
                  " return (n > 1 ? recurse@(n - 1) : A(n)) + pad[0]; }",
                  f"sink = {RECURSION_DEPTH}; r += recurse@(sink);"),
    "assembly_push": ("", "ASSEMBLY_PUSH;"),
    "assembly_call": ("static fn *volatile by_assembly@ = A;", "ASSEMBLY_CALL(by_assembly@);"),
}
ASSEMBLY = """#ifdef __riscv
#define ASSEMBLY_PUSH __asm__ volatile("addi sp, sp, -48; sw a0, 0(sp); addi sp, sp, 48")
#define ASSEMBLY_CALL(f) __asm__ volatile("jalr %0" :: "r"(f) : "ra", "t0", "t1", "t2", "t3", "t4", "t5", \\
    "t6", "a0", "a1", "a2", "a3", "a4", "a5", "a6", "a7", "memory")
#else
#define ASSEMBLY_PUSH __asm__ volatile("push {r0-r3}; sub sp, #40; add sp, #40; pop {r0-r3}")
#define ASSEMBLY_CALL(f) __asm__ volatile("blx %0" :: "l"(f) : "r0", "r1", "r2", "r3", "r12", "lr", "cc", "memory")
#endif
"""


@dataclass
class Program:
    text: str = ""
    other_text: str = ""  # a second file, whose functions replace weak ones
    has_interrupts: bool = False
    has_casts: bool = False
    recursive: list[str] = field(default_factory=list)


def fill(text: str, number: int, callees: list[str]) -> str:
    words = dict(zip("ABCD", callees))
    pieces, word = [], ""
    for letter in text.replace("@", str(number)) + " ":
        if letter.isalnum() or letter in '_"':
            word += letter
        else:
            pieces += [words.get(word, word), letter]
            word = ""
    return "".join(pieces)


def generate(seed: int) -> Program:
    dice = random.Random(seed)
    program = Program(has_interrupts=dice.random() < 0.35)
    callers, leaves = dice.randint(2, 4), 6
    names = [f"f{index}" for index in range(callers + leaves)]
    forms = dice.sample(sorted(FORMS), dice.randint(2, 4))
    declarations = [f"{dice.choice(['', 'static ', 'static APART ', 'APART '])}fn {name};" for name in names[1:]]
    bodies = []
    for index, name in enumerate(names):
        lines = [f"volatile char pad[{dice.choice([1, 8, 40, 200, 600, 1100]) + dice.randrange(60)}]; pad[0] = x;"
                 ] if dice.random() < (0.9 if index >= callers else 0.5) else []
        for form in dice.sample(forms, dice.randint(1, 2)) if index < callers else []:
            number = len(declarations)
            callees = dice.sample(names[index + 1:], 4)
            declarations.append(fill(FORMS[form][0], number, callees))
            lines.append(fill(FORMS[form][1], number, callees))
            program.has_casts |= form in ("cast", "scrambled")
            if form == "recursion":
                program.recursive.append(f"recurse{number}")
            if form == "weak":
                program.other_text += f"int weak{number}(int x) {{ volatile char b[{dice.randrange(1, 900)}];" \
                                      " b[0] = x; return b[0]; }\n"
        if index >= callers and program.has_interrupts:
            lines.append("interrupt(0);")
        ending = f"{names[index + 1]}(r)" if index < callers and dice.random() < 0.7 else f"r + {index}"
        bodies.append(f"int {name}(int x) {{\n  int r = x;\n  " + "\n  ".join(lines) + f"\n  return {ending};\n}}")
    handlers = [f"void on_interrupt{level}(void) {{ volatile char b[{dice.randrange(1, 200)}]; b[0] = 1; "
                + ("interrupt(1); " if level == 0 else "") + dice.choice(["", "sink = (float)sink / 3.0f;"]) + " }"
                for level in range(2 * program.has_interrupts)]
    main = f"int main(void) {{ dice = {seed}; for (int i = 0; i < 5; i++) sink = f0(i); return 0; }}"
    program.text = "\n".join([PRELUDE, ASSEMBLY, "fn f0;", *declarations, *bodies, *handlers, main, ""])
    return program

/* A subject is a program with several scenes, of which its argument picks one. A comment that
 * starts with @ gives its line a name, by which the tests refer to it. */
#ifndef TESTS_CHECKER_SUBJECTS_SUBJECT_H
#define TESTS_CHECKER_SUBJECTS_SUBJECT_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name;
    void (*play)(void);
} scene;

/* clang-format off */
#define SCENE(name) {#name, name}
/* clang-format on */

#define REQUIRE(condition) ((condition) ? (void)0 : (puts("failed: " #condition), exit(99)))

/* Hides a pointer's origin from the compiler and the analyzer. */
static inline char *hidden(void *pointer) {
    __asm__ volatile("" : "+r"(pointer) : : "memory");
    return (char *)pointer;
}

#define PLAY(...)                                                                                  \
    int main(int argc, char **argv) {                                                              \
        static const scene scenes[] = {__VA_ARGS__};                                               \
        for (size_t index = 0; argc > 1 && index < sizeof scenes / sizeof *scenes; index++) {      \
            if (strcmp(argv[1], scenes[index].name) == 0) {                                        \
                scenes[index].play();                                                              \
                return 0;                                                                          \
            }                                                                                      \
        }                                                                                          \
        return 98;                                                                                 \
    }

#endif

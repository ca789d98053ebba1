/* Tells a memory checker, Valgrind's memcheck or AddressSanitizer, which bytes a client may touch.
 * The library need not be built for either: it finds them in the running program. */
#ifndef LIB_OS_CHECKER_H
#define LIB_OS_CHECKER_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

extern __attribute__((visibility("hidden"))) _Atomic bool strata_checker_is_found;

/* Looks for a checker, unless STRATA_CHECKERS is 0. Call it before making what one should see. */
bool strata_checker_find(void);

/* The calls below are for when this is true. */
static inline bool checker_is_present(void) {
    return __builtin_expect(atomic_load_explicit(&strata_checker_is_found, memory_order_relaxed),
                            0);
}

/* Whether Valgrind would report a use of this byte. */
bool strata_checker_is_forbidden(const void *byte);

void strata_checker_forbid(const void *start, size_t size);

/* For a client's buffer, which may lie on a stack. Finding that out can be slow. */
void strata_checker_forbid_lent(const void *start, size_t size);

/* The bytes may be used, and hold nothing yet. */
void strata_checker_allow(const void *start, size_t size);

/* The bytes may be used, and hold what they held. */
void strata_checker_reveal(const void *start, size_t size);

/* Comes before unmapping: the sanitizer's marks would trouble the next user of these addresses. */
static inline void checker_clear(const void *start, size_t size) {
    if (checker_is_present()) {
        strata_checker_allow(start, size);
    }
}

/* Returns a number for strata_checker_forget_stack. */
unsigned strata_checker_note_stack(const void *lowest, size_t size);
void strata_checker_forget_stack(unsigned number);

void strata_checker_set_quiet(bool is_quiet);

/* Between these, which nest, Valgrind lets the library touch forbidden bytes. AddressSanitizer does
 * so in the files that are compiled without it, except through memset and its kin. */
static inline void checker_pause(void) {
    if (checker_is_present()) {
        strata_checker_set_quiet(true);
    }
}

static inline void checker_resume(void) {
    if (checker_is_present()) {
        strata_checker_set_quiet(false);
    }
}

#endif

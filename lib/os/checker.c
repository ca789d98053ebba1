#include "lib/os/checker.h"

#include "lib/os/process.h"

#include <stdint.h>
#include <string.h>

#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#else
#define VALGRIND_GET_VBITS(start, bits, size) 0
#define VALGRIND_MAKE_MEM_NOACCESS(start, size) 0
#define VALGRIND_MAKE_MEM_UNDEFINED(start, size) 0
#define VALGRIND_MAKE_MEM_DEFINED(start, size) 0
#define VALGRIND_STACK_REGISTER(lowest, highest) ((void)(lowest), (void)(highest), 0)
#define VALGRIND_STACK_DEREGISTER(number) (void)(number)
#define VALGRIND_DISABLE_ERROR_REPORTING (void)0
#define VALGRIND_ENABLE_ERROR_REPORTING (void)0
#endif

/* Null unless the program has AddressSanitizer. */
// NOLINTBEGIN(bugprone-reserved-identifier)
__attribute__((weak)) void __asan_poison_memory_region(const volatile void *start, size_t size);
__attribute__((weak)) void __asan_unpoison_memory_region(const volatile void *start, size_t size);
__attribute__((weak)) const char *__asan_locate_address(void *address, char *name, size_t name_size,
                                                        void **region, size_t *region_size);
// NOLINTEND(bugprone-reserved-identifier)

enum { LARGEST_STACK_BYTES = 1 << 30 };

_Atomic bool strata_checker_is_found;

/* Valgrind's other tools, such as callgrind, do not answer this, and see the fast paths. */
static bool has_memcheck(void) {
    __attribute__((unused)) char bytes[2] = {0};
    return VALGRIND_GET_VBITS(&bytes[0], &bytes[1], 1) != 0;
}

static bool has_sanitizer(void) {
    return __asan_poison_memory_region != NULL;
}

bool strata_checker_find(void) {
    static _Atomic bool has_looked;
    if (!has_looked) {
        const char *setting = strata_os_setting("STRATA_CHECKERS");
        bool is_wanted = setting == NULL || strcmp(setting, "0") != 0;
        strata_checker_is_found = is_wanted && (has_sanitizer() || has_memcheck());
        has_looked = true;
    }
    return strata_checker_is_found;
}

/* The sanitizer does not clear a variable's marks when its function returns, so marks in a buffer
 * on the stack would be blamed on later calls. */
static bool is_on_stack(const void *start) {
    return (uintptr_t)start - (uintptr_t)__builtin_frame_address(0) < LARGEST_STACK_BYTES &&
           strcmp(__asan_locate_address((void *)start, NULL, 0, NULL, NULL), "stack") == 0;
}

bool strata_checker_is_forbidden(const void *byte) {
    enum { NOT_ADDRESSABLE = 3 };
    __attribute__((unused)) char bits = 0;
    (void)byte; /* without Valgrind's header */
    return VALGRIND_GET_VBITS(byte, &bits, 1) == NOT_ADDRESSABLE;
}

void strata_checker_forbid(const void *start, size_t size) {
    (void)VALGRIND_MAKE_MEM_NOACCESS(start, size);
    if (has_sanitizer()) {
        __asan_poison_memory_region(start, size);
    }
}

void strata_checker_forbid_lent(const void *start, size_t size) {
    if (!has_sanitizer() || !is_on_stack(start)) {
        strata_checker_forbid(start, size);
    }
}

void strata_checker_allow(const void *start, size_t size) {
    (void)VALGRIND_MAKE_MEM_UNDEFINED(start, size);
    if (has_sanitizer()) {
        __asan_unpoison_memory_region(start, size);
    }
}

void strata_checker_reveal(const void *start, size_t size) {
    strata_checker_allow(start, size);
    (void)VALGRIND_MAKE_MEM_DEFINED(start, size);
}

unsigned strata_checker_note_stack(const void *lowest, size_t size) {
    return VALGRIND_STACK_REGISTER(lowest, (const char *)lowest + size - 1);
}

void strata_checker_forget_stack(unsigned number) {
    VALGRIND_STACK_DEREGISTER(number);
}

void strata_checker_set_quiet(bool is_quiet) {
    if (is_quiet) { // NOLINT(bugprone-branch-clone): alike only without Valgrind's header
        VALGRIND_DISABLE_ERROR_REPORTING;
    } else {
        VALGRIND_ENABLE_ERROR_REPORTING;
    }
}

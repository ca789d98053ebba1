/* operator new for libstrata-malloc.a. A C++ program may never name malloc, and the linker would
 * then pass the archive over. It does name these, which brings malloc in. The C++ run time's own
 * versions of the other operators are built on these and on the C library's calls. */
#include <stdlib.h>
#include <strata/api.h>

typedef void (*new_handler)(void);

new_handler get_new_handler(void) __asm__("_ZSt15get_new_handlerv");
_Noreturn void throw_bad_alloc(void) __asm__("_ZSt17__throw_bad_allocv");

/* They are weak, since a program may replace any. */
#define REPLACEABLE STRATA_API __attribute__((weak))
REPLACEABLE void *new_one(size_t size) __asm__("_Znwm");
REPLACEABLE void *new_array(size_t size) __asm__("_Znam");
REPLACEABLE void *new_aligned(size_t size, size_t alignment) __asm__("_ZnwmSt11align_val_t");

static void handle_failure(void) {
    new_handler handler = get_new_handler();
    if (handler == NULL) {
        throw_bad_alloc();
    }
    handler();
}

void *new_one(size_t size) {
    void *block = NULL;
    while ((block = malloc(size > 0 ? size : 1)) == NULL) {
        handle_failure();
    }
    return block;
}

void *new_array(size_t size) {
    return new_one(size);
}

void *new_aligned(size_t size, size_t alignment) {
    void *block = NULL;
    while ((block = aligned_alloc(alignment, size > 0 ? size : 1)) == NULL) {
        handle_failure();
    }
    return block;
}

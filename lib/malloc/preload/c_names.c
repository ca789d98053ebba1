/* The C library's allocation calls. */
#include <strata/malloc.h>

#include "lib/malloc/fast.h"
#include "lib/malloc/preload/program.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>

/* The C library's headers name the parameters in their own way.
 * NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

void *strata_own_malloc(size_t size) {
    return fast_malloc(size);
}

void strata_own_free(void *block) {
    fast_free(block);
}

STRATA_API void *malloc(size_t size) __attribute__((alias("strata_own_malloc")));
STRATA_API void free(void *block) __attribute__((alias("strata_own_free")));

STRATA_API void *calloc(size_t count, size_t size) {
    return strata_calloc(count, size);
}

STRATA_API void *realloc(void *block, size_t size) {
    return strata_realloc(block, size);
}

STRATA_API void *reallocarray(void *block, size_t count, size_t size) {
    size_t total = 0;
    if (__builtin_mul_overflow(count, size, &total)) {
        errno = ENOMEM;
        return NULL;
    }
    return strata_program.realloc(block, total);
}

STRATA_API void free_sized(void *block, size_t size) {
    if (program_replaces_free()) {
        strata_program.free(block);
    } else {
        strata_free_sized(block, size);
    }
}

STRATA_API void free_aligned_sized(void *block, size_t alignment, size_t size) {
    (void)alignment;
    free_sized(block, size);
}

STRATA_API int posix_memalign(void **block, size_t alignment, size_t size) {
    return strata_posix_memalign(block, alignment, size);
}

STRATA_API void *aligned_alloc(size_t alignment, size_t size) {
    return strata_aligned_alloc(alignment, size);
}

STRATA_API void *memalign(size_t alignment, size_t size) {
    return strata_memalign(alignment, size);
}

STRATA_API void *valloc(size_t size) {
    return strata_valloc(size);
}

STRATA_API void *pvalloc(size_t size) {
    return strata_pvalloc(size);
}

STRATA_API size_t malloc_usable_size(void *block) {
    return strata_malloc_usable_size(block);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

const allocation_calls strata_program = {malloc, free, realloc, aligned_alloc};

#ifdef __GLIBC__

/* Some programs call these, and would otherwise mix the C library's own blocks with ours. */
#define ALSO_NAMED(other, name)                                                                    \
    STRATA_API __typeof__(name)(other) __attribute__((alias(#name), COPY_ATTRIBUTES(name)))

#if __has_attribute(copy)
#define COPY_ATTRIBUTES(name) copy(name)
#else
#define COPY_ATTRIBUTES(name) nothrow
#endif

ALSO_NAMED(cfree, free);
ALSO_NAMED(__libc_free, free);
ALSO_NAMED(__libc_malloc, malloc);
ALSO_NAMED(__libc_calloc, calloc);
ALSO_NAMED(__libc_realloc, realloc);
ALSO_NAMED(__libc_memalign, memalign);
ALSO_NAMED(__libc_valloc, valloc);
ALSO_NAMED(__libc_pvalloc, pvalloc);

#endif

/* A program may define malloc and free itself, and so override the preloaded ones. The calls that
 * the C and C++ libraries build on those must then reach the program's, as theirs would. */
#ifndef LIB_MALLOC_PRELOAD_PROGRAM_H
#define LIB_MALLOC_PRELOAD_PROGRAM_H

#include <stdbool.h>
#include <stddef.h>
#include <strata/api.h>

typedef struct {
    void *(*volatile malloc)(size_t size);
    void (*volatile free)(void *block);
    void *(*volatile realloc)(void *block, size_t size);
    void *(*volatile aligned_alloc)(size_t alignment, size_t size);
} allocation_calls;

#pragma GCC visibility push(hidden)

/* What those names stand for in this process. The loader fills it in. */
extern const allocation_calls strata_program;

/* This library's own, whatever the names stand for. */
void *strata_own_malloc(size_t size);
void strata_own_free(void *block);

#pragma GCC visibility pop

static inline bool program_replaces_malloc(void) {
    return STRATA_UNLIKELY(strata_program.malloc != strata_own_malloc);
}

static inline bool program_replaces_free(void) {
    return STRATA_UNLIKELY(strata_program.free != strata_own_free);
}

#endif

#include "lib/malloc/memcheck.h"

#include "lib/malloc/observer.h"

#include <stdlib.h>
#include <string.h>

/* Memcheck stops a program that asks for much more. */
#define MAX_ALIGNMENT MIB

static _Atomic enum { NOT_ASKED, NOT_SERVING, SERVING } state;

/* It has not in a static program, or when it has been told to leave a preloaded malloc alone. That
 * malloc may be ours, which then comes back here and finds NOT_SERVING. */
static bool has_replaced_malloc(void) {
    char *volatile block = malloc(1);
    bool is_guarded =
        block != NULL && map_get(block) == 0 && strata_checker_is_forbidden(block + 1);
    free(block);
    return is_guarded;
}

bool strata_memcheck_is_serving(void) {
    return state == SERVING;
}

bool strata_memcheck_serves(const block_request *request) {
    if (state == NOT_ASKED) {
        state = NOT_SERVING;
        strata_malloc_observe_if_traced();
        state = strata_malloc_observer() == NULL && has_replaced_malloc() ? SERVING : NOT_SERVING;
    }
    return state == SERVING && request->alignment <= MAX_ALIGNMENT;
}

void *strata_memcheck_allocate(const block_request *request) {
    void *block = NULL;
    if (posix_memalign(&block, larger(request->alignment, BLOCK_ALIGNMENT), request->size) != 0) {
        return NULL;
    }
    return request->zeroed ? memset(block, 0, request->size) : block;
}

#include "lib/libgc/finalization/disclaim.h"

#include "lib/libgc/allocation/allocate.h"
#include "lib/libgc/allocation/kinds.h"
#include "lib/libgc/marking/descriptors.h"
#include "lib/libgc/report.h"

static GC_disclaim_proc procedures[KIND_COUNT];
static uint32_t disclaimed_kinds; /* a bit for each */
static uint32_t protecting_kinds;

STRATA_API void GC_register_disclaim_proc(int kind, GC_disclaim_proc procedure, int protects) {
    if (kind < 0 || kind >= KIND_COUNT) {
        boehm_abort("strata libgc: no such kind of object");
    }
    boehm_lock();
    procedures[kind] = procedure;
    disclaimed_kinds = (disclaimed_kinds & ~(1U << kind)) | (uint32_t)(procedure != NULL) << kind;
    protecting_kinds = (protecting_kinds & ~(1U << kind)) | (uint32_t)(protects != 0) << kind;
    boehm_unlock();
}

void boehm_mark_from_disclaimed(void) {
    if (protecting_kinds != 0 && !GC_find_leak) {
        boehm_each_unmarked(protecting_kinds, boehm_mark_contents);
    }
}

static void offer(char *cell) {
    if (procedures[block_of(cell)->kind](cell) != 0) {
        blocks_set_marked(&boehm_blocks, cell, true);
    }
}

void boehm_disclaim(void) {
    if (disclaimed_kinds != 0 && !GC_find_leak) {
        boehm_each_unmarked(disclaimed_kinds, offer);
    }
}

/* | closure | the client's object |
 * ^ cell    ^ what GC_finalized_malloc returns */
typedef const struct GC_finalizer_closure *closure_pointer;

static int run_closure(void *cell) {
    closure_pointer *header = cell;
    if (*header != NULL) {
        (*header)->proc(header + 1, (*header)->cd);
    }
    return 0;
}

STRATA_API void GC_init_finalized_malloc(void) {
    GC_init();
    GC_register_displacement(sizeof(closure_pointer));
    GC_register_disclaim_proc(KIND_FINALIZED, run_closure, 1);
}

STRATA_API void *GC_finalized_malloc(size_t bytes, closure_pointer closure) {
    closure_pointer *header =
        GC_malloc_kind(saturating_add(bytes, sizeof(closure_pointer)), KIND_FINALIZED);
    if (header == NULL) {
        return NULL;
    }
    *header = closure;
    return header + 1;
}

#include "lib/libgc/allocation/kinds.h"

#include "lib/libgc/report.h"
#include "lib/libgc/space.h"

#include <stdlib.h>

#define ONE_WORD_LESS (-(GC_word)sizeof(GC_word))

boehm_kind boehm_kinds[KIND_COUNT] = {
    [KIND_NORMAL] = {.descriptor = GC_DS_LENGTH, .adds_size = true, .is_cleared = true},
    [KIND_UNCOLLECTABLE] = {.descriptor = GC_DS_LENGTH, .adds_size = true, .is_cleared = true},
    [KIND_DESCRIBED] = {.descriptor = ONE_WORD_LESS | GC_DS_PER_OBJECT,
                        .adds_size = true,
                        .is_cleared = true},
    [KIND_DESCRIBED_ARRAY] = {.descriptor = PROCEDURE_ARRAY << GC_DS_TAG_BITS | GC_DS_PROC,
                              .is_cleared = true},
    [KIND_GCJ] = {.descriptor = (ONE_WORD_LESS - GC_INDIR_PER_OBJ_BIAS) | GC_DS_PER_OBJECT,
                  .is_cleared = true},
    [KIND_FINALIZED] = {.descriptor = GC_DS_LENGTH, .adds_size = true, .is_cleared = true},
};

GC_mark_proc boehm_procedures[GC_MAX_MARK_PROCS] = {
    [PROCEDURE_LONG_BITMAP] = boehm_mark_long_bitmap,
    [PROCEDURE_ARRAY] = boehm_mark_array,
};

static unsigned next_kind = FIRST_CLIENT_KIND;
static unsigned next_procedure = GC_RESERVED_MARK_PROCS;

void boehm_start_kinds(void) {
    /* A word that holds the byte of padding cannot hold a pointer as well. */
    if (GC_all_interior_pointers) {
        boehm_kinds[KIND_NORMAL].descriptor = ONE_WORD_LESS;
    }
}

STRATA_API void GC_set_all_interior_pointers(int value) {
    boehm_lock();
    GC_all_interior_pointers = value != 0;
    if (!GC_all_interior_pointers) {
        boehm_kinds[KIND_NORMAL].descriptor = GC_DS_LENGTH;
    }
    boehm_unlock();
}

/* The library keeps its free cells in the threads' caches. A client may still fill these lists
 * itself, through the macros of gc_inline.h. */
typedef struct free_lists {
    struct free_lists *older;
    void *by_granules[LARGEST_CELL / GRANULE_BYTES + 1];
} free_lists;

static free_lists *newest_lists;

STRATA_API void **GC_new_free_list_inner(void) {
    free_lists *lists = calloc(1, sizeof *lists);
    if (lists == NULL) {
        boehm_abort("strata libgc: no memory is left for GC_new_free_list");
    }
    lists->older = newest_lists;
    newest_lists = lists;
    return lists->by_granules;
}

STRATA_API void **GC_new_free_list(void) {
    boehm_lock();
    void **lists = GC_new_free_list_inner();
    boehm_unlock();
    return lists;
}

/* An entry may also be a small count, which is no cell. */
void boehm_mark_free_lists(void) {
    for (const free_lists *lists = newest_lists; lists != NULL; lists = lists->older) {
        for (size_t i = 0; i < sizeof lists->by_granules / sizeof(void *); i++) {
            void **cell = lists->by_granules[i];
            for (; cell != NULL && cell_around(cell) == (char *)cell &&
                   !blocks_is_marked(&boehm_blocks, cell);
                 cell = *cell) {
                blocks_set_marked(&boehm_blocks, cell, true);
            }
        }
    }
}

STRATA_API unsigned GC_new_kind_inner(void **lists, GC_word descriptor, int adds_size,
                                      int is_cleared) {
    (void)lists;
    if (next_kind == KIND_DESCRIBED) {
        boehm_abort("strata libgc: GC_new_kind has no more kinds to give");
    }
    boehm_kinds[next_kind] = (boehm_kind){descriptor, adds_size != 0, is_cleared != 0};
    boehm_kinds[next_kind].is_cleared |= !holds_no_pointers(next_kind);
    return next_kind++;
}

STRATA_API unsigned GC_new_kind(void **lists, GC_word descriptor, int adds_size, int is_cleared) {
    boehm_lock();
    unsigned kind = GC_new_kind_inner(lists, descriptor, adds_size, is_cleared);
    boehm_unlock();
    return kind;
}

STRATA_API unsigned GC_new_proc_inner(GC_mark_proc procedure) {
    if (next_procedure == PROCEDURE_LONG_BITMAP) {
        boehm_abort("strata libgc: GC_new_proc has no more numbers to give");
    }
    boehm_procedures[next_procedure] = procedure;
    return next_procedure++;
}

STRATA_API unsigned GC_new_proc(GC_mark_proc procedure) {
    boehm_lock();
    unsigned index = GC_new_proc_inner(procedure);
    boehm_unlock();
    return index;
}

#include "lib/gc/boehm/kinds.h"

#include "lib/gc/boehm/report.h"
#include "lib/gc/boehm/space.h"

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

bool boehm_has_client_procedures;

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

/* Free cells are in the threads' caches, so every kind can share one array of empty lists. */
STRATA_API void **GC_new_free_list_inner(void) {
    static void *empty_lists[LARGEST_CELL / GRANULE_BYTES + 1];
    return empty_lists;
}

STRATA_API void **GC_new_free_list(void) {
    return GC_new_free_list_inner();
}

STRATA_API unsigned GC_new_kind_inner(void **free_lists, GC_word descriptor, int adds_size,
                                      int is_cleared) {
    (void)free_lists;
    if (next_kind == KIND_DESCRIBED) {
        boehm_abort("strata libgc: GC_new_kind has no more kinds to give");
    }
    boehm_kinds[next_kind] = (boehm_kind){descriptor, adds_size != 0, is_cleared != 0};
    boehm_kinds[next_kind].is_cleared |= !holds_no_pointers(next_kind);
    return next_kind++;
}

STRATA_API unsigned GC_new_kind(void **free_lists, GC_word descriptor, int adds_size,
                                int is_cleared) {
    boehm_lock();
    unsigned kind = GC_new_kind_inner(free_lists, descriptor, adds_size, is_cleared);
    boehm_unlock();
    return kind;
}

STRATA_API unsigned GC_new_proc_inner(GC_mark_proc procedure) {
    if (next_procedure == PROCEDURE_LONG_BITMAP) {
        boehm_abort("strata libgc: GC_new_proc has no more numbers to give");
    }
    boehm_has_client_procedures = true;
    boehm_procedures[next_procedure] = procedure;
    return next_procedure++;
}

STRATA_API unsigned GC_new_proc(GC_mark_proc procedure) {
    boehm_lock();
    unsigned index = GC_new_proc_inner(procedure);
    boehm_unlock();
    return index;
}

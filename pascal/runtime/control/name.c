#include "pascal/runtime/control/name.h"

#include "pascal/runtime/control/activation.h"
#include "pascal/runtime/state.h"

struct pas_found pas_found;

void pas_fault_no_variable(pas_at at) {
    pas_fault(at, "cannot change '%s': it is passed by name, and its argument is not a variable",
              pas_subject(at).text);
}

static strata_binding *bindings_in(void *scope) {
    return (strata_binding *)((strata_scope *)scope + 1);
}

void pas_bind_name(void *scope, int64_t count, int64_t index, int64_t name, int64_t type,
                   int64_t kind, void *address, void *base) {
    pas_meaning *meaning = (pas_meaning *)(bindings_in(scope) + count) + index;
    *meaning = (pas_meaning){(int32_t)type, (pas_binding_kind)kind, base};
    bindings_in(scope)[index] = (strata_binding){(size_t)name, meaning, address, NULL};
}

void pas_enter_names(void *scope, int64_t count) {
    strata_scope_enter(&pas_control, scope, bindings_in(scope), (size_t)count);
}

static void give_base(pas_pointer base) {
    if (pas_control.mutator != NULL) {
        strata_gc_set(pas_control.mutator, &pas_returned, base);
    } else {
        pas_returned = NULL;
    }
}

strata_thunk *pas_find_name(pas_at at, int64_t name, int64_t type) {
    const strata_binding *newest = strata_scope_find(&pas_control, (size_t)name, &pas_counts.links);
    const pas_meaning *meaning = newest != NULL ? newest->meaning : NULL;
    if (meaning == NULL || meaning->type != type) {
        pas_fault(at, "under dynamic scope, the newest '%s' has another type than is needed here",
                  pas_subject(at).text);
    }
    if (meaning->kind == PAS_BINDS_THUNK) {
        return newest->address;
    }
    if (meaning->kind == PAS_BINDS_REFERENCE) {
        give_base(meaning->base != NULL ? *(pas_pointer *)meaning->base : NULL);
        pas_give_found(*(void **)newest->address, true);
    } else {
        give_base(meaning->base);
        pas_give_found((void *)((uintptr_t)newest->address - (uintptr_t)meaning->base), true);
    }
    return NULL;
}

#include "lib/libgc/finalization/toggles.h"

#include "lib/libgc/marking/mark.h"
#include "lib/libgc/settings.h"

static gc_list strong;
static gc_list weak;

STRATA_API int GC_toggleref_add(void *object, int is_strong) {
    boehm_lock();
    if (boehm_settings.toggle != NULL) {
        list_push(is_strong ? &strong : &weak, object);
    }
    boehm_unlock();
    return GC_SUCCESS;
}

void boehm_update_toggles(void) {
    GC_toggleref_func ask = boehm_settings.toggle;
    if (ask == NULL) {
        return;
    }
    strata_gc_list_take_all(&weak, &strong);
    size_t kept = 0;
    for (size_t i = 0; i < weak.count; i++) {
        GC_ToggleRefStatus status = ask(weak.items[i]);
        if (status == GC_TOGGLE_REF_STRONG) {
            list_push(&strong, weak.items[i]);
        } else if (status == GC_TOGGLE_REF_WEAK) {
            weak.items[kept++] = weak.items[i];
        }
    }
    weak.count = kept;
}

void boehm_mark_strong_toggles(void) {
    if (strong.count > 0) {
        boehm_mark_stack_range(strong.items, strong.items + strong.count);
    }
}

void boehm_drop_dead_toggles(void) {
    size_t kept = 0;
    for (size_t i = 0; i < weak.count; i++) {
        if (!boehm_is_dead(weak.items[i])) {
            weak.items[kept++] = weak.items[i];
        }
    }
    weak.count = kept;
}

/* Finalization in topological order (Boehm, 1993). After marking, all that a dead finalizable
 * object points to is marked too. One that is unmarked even then is reached by no other, so its
 * turn has come: it is queued, and kept for one more collection. The others wait for a later one.
 */
#include "lib/libgc/finalization/finalize.h"

#include "lib/gc/base/table.h"
#include "lib/libgc/marking/descriptors.h"
#include "lib/libgc/report.h"
#include "lib/libgc/settings.h"
#include "lib/libgc/statistics.h"
#include "lib/os/thread.h"

#include <errno.h>
#include <stdatomic.h>

typedef struct finalizer_list {
    boehm_finalizer *items;
    size_t count;
    size_t capacity;
} finalizer_list;

static finalizer_list registered;
static gc_table positions; /* of each cell's finalizer in `registered` */
static finalizer_list ready;
static atomic_bool has_ready;

static size_t count_after_collection;
static bool were_any_queued; /* by the last collection */
static _Atomic GC_word last_notified;

static void append(finalizer_list *list, boehm_finalizer finalizer) {
    if (list->count == list->capacity) {
        list->items = strata_gc_array_grown(list->items, list->capacity, sizeof finalizer);
        list->capacity = array_next_capacity(list->capacity);
    }
    list->items[list->count++] = finalizer;
}

static void enrol(boehm_finalizer finalizer) {
    strata_gc_table_enter(&positions, finalizer.cell)->value = registered.count;
    append(&registered, finalizer);
}

/* The last one takes its place. */
static boehm_finalizer withdraw(size_t position) {
    boehm_finalizer finalizer = registered.items[position];
    strata_gc_table_remove(&positions, strata_gc_table_find(&positions, finalizer.cell));
    if (position < --registered.count) {
        registered.items[position] = registered.items[registered.count];
        strata_gc_table_find(&positions, registered.items[position].cell)->value = position;
    }
    return finalizer;
}

void boehm_set_finalizer(boehm_finalizer wanted, GC_finalization_proc *old_run, void **old_data) {
    if (GC_find_leak) {
        return;
    }
    boehm_lock();
    const gc_entry *entry = strata_gc_table_find(&positions, wanted.cell);
    boehm_finalizer old = entry != NULL ? withdraw(entry->value) : (boehm_finalizer){0};
    if (wanted.run != NULL && cell_around(wanted.cell) != NULL) {
        enrol(wanted);
        boehm_counts.registered += old.run == NULL ? sizeof wanted + TABLE_BYTES_PER_KEY : 0;
    }
    if (old_run != NULL) {
        *old_run = old.run;
    }
    if (old_data != NULL) {
        *old_data = old.data;
    }
    boehm_unlock();
}

STRATA_API void GC_register_finalizer(void *object, GC_finalization_proc run, void *data,
                                      GC_finalization_proc *old_run, void **old_data) {
    boehm_set_finalizer((boehm_finalizer){object, run, data, ORDER_FIRST, 0}, old_run, old_data);
}

STRATA_API void GC_register_finalizer_ignore_self(void *object, GC_finalization_proc run,
                                                  void *data, GC_finalization_proc *old_run,
                                                  void **old_data) {
    boehm_set_finalizer((boehm_finalizer){object, run, data, ORDER_IGNORE_SELF, 0}, old_run,
                        old_data);
}

STRATA_API void GC_register_finalizer_no_order(void *object, GC_finalization_proc run, void *data,
                                               GC_finalization_proc *old_run, void **old_data) {
    boehm_set_finalizer((boehm_finalizer){object, run, data, ORDER_NONE, 0}, old_run, old_data);
}

STRATA_API void GC_register_finalizer_unreachable(void *object, GC_finalization_proc run,
                                                  void *data, GC_finalization_proc *old_run,
                                                  void **old_data) {
    boehm_set_finalizer((boehm_finalizer){object, run, data, ORDER_LAST, 0}, old_run, old_data);
}

static void mark_cell(char *const *cell) {
    boehm_mark_stack_range(cell, cell + 1);
}

void boehm_mark_finalizer_roots(void) {
    for (size_t i = 0; i < registered.count; i++) {
        boehm_mark_word(&boehm_main_marker, (GC_word)registered.items[i].data);
    }
    for (size_t i = 0; i < ready.count; i++) {
        mark_cell(&ready.items[i].cell);
        boehm_mark_word(&boehm_main_marker, (GC_word)ready.items[i].data);
    }
}

/* Marks what a dead object reaches, so that the finalizers there wait for a later collection. */
static void hold_back_successors(const boehm_finalizer *finalizer) {
    char *cell = cell_around(finalizer->cell);
    if (cell == NULL) {
        return;
    }
    blocks_set_marked(&boehm_blocks, cell, finalizer->order == ORDER_IGNORE_SELF);
    boehm_mark_contents(cell);
    if (finalizer->order == ORDER_IGNORE_SELF) {
        blocks_set_marked(&boehm_blocks, cell, false);
    }
    boehm_drain(&boehm_main_marker, SIZE_MAX);
    if (!boehm_is_dead(cell)) {
        boehm_warn("GC Warning: the object at %#lx is in a cycle, so it is never finalized\n",
                   (GC_word)cell);
    }
}

/* Moves the finalizers of unmarked objects to the queue: those of ORDER_LAST, or the others.
 * Returns whether it passed any over. */
static bool queue_dead(bool takes_last) {
    bool has_passed_over = false;
    size_t first = ready.count;
    for (size_t i = registered.count; i-- > 0;) {
        if (!boehm_is_dead(registered.items[i].cell)) {
            continue;
        }
        if ((registered.items[i].order == ORDER_LAST) != takes_last) {
            has_passed_over = true;
            continue;
        }
        boehm_finalizer finalizer = withdraw(i);
        if (cell_around(finalizer.cell) != NULL) { /* The client may have freed it. */
            append(&ready, finalizer);
        }
    }
    GC_await_finalize_proc listener = boehm_settings.on_finalizable;
    for (size_t i = first; i < ready.count; i++) {
        mark_cell(&ready.items[i].cell);
        boehm_drain(&boehm_main_marker, SIZE_MAX);
        if (listener != NULL) {
            listener(ready.items[i].cell);
        }
    }
    return has_passed_over;
}

void boehm_queue_finalizers(void) {
    for (size_t i = 0; i < registered.count; i++) {
        const boehm_finalizer *finalizer = &registered.items[i];
        if (finalizer->order != ORDER_NONE && boehm_is_dead(finalizer->cell)) {
            hold_back_successors(finalizer);
        }
    }
    size_t waiting = ready.count;
    if (queue_dead(false)) {
        queue_dead(true);
    }
    were_any_queued = ready.count > waiting;
    count_after_collection = registered.count;
    atomic_store(&has_ready, ready.count > 0);
}

bool boehm_finalizers_urge_collection(size_t allocated) {
    size_t added = saturating_sub(registered.count, count_after_collection);
    return were_any_queued && added > 0 && boehm_settings.bytes_per_finalizer > allocated / added;
}

bool boehm_has_ready_finalizers(void) {
    return atomic_load_explicit(&has_ready, memory_order_relaxed);
}

STRATA_API int GC_should_invoke_finalizers(void) {
    return boehm_has_ready_finalizers();
}

static bool take_ready(volatile boehm_finalizer *finalizer) {
    boehm_lock();
    bool has_one = ready.count > 0;
    if (has_one) {
        *finalizer = ready.items[--ready.count];
        atomic_store_explicit(&has_ready, ready.count > 0, memory_order_relaxed);
    }
    boehm_unlock();
    return has_one;
}

STRATA_API int GC_invoke_finalizers(void) {
    int count = 0;
    /* It stays on the stack, and so keeps the object and the data alive while it runs. */
    volatile boehm_finalizer finalizer;
    for (; boehm_has_ready_finalizers() && take_ready(&finalizer); count++) {
        finalizer.run(finalizer.cell + finalizer.offset, finalizer.data);
        finalizer.cell = NULL;
        finalizer.data = NULL;
    }
    return count;
}

/* A finalizer that allocates must not start the next one inside itself, or a long queue would
 * overflow the stack. One may also leave by longjmp, which shows when the stack is shallower. */
static void invoke_unless_nested(void) {
    static STRATA_THREAD_LOCAL uintptr_t invoking_frame;
    static STRATA_THREAD_LOCAL GC_word invoking_since;
    uintptr_t frame = (uintptr_t)__builtin_frame_address(0);
    if (frame < invoking_frame && GC_gc_no - invoking_since < 2) {
        return;
    }
    invoking_frame = frame;
    invoking_since = GC_gc_no;
    GC_invoke_finalizers();
    invoking_frame = 0;
}

void boehm_offer_finalizers(void) {
    if (!boehm_has_ready_finalizers()) {
        return;
    }
    int saved = errno;
    GC_finalizer_notifier_proc notify = GC_finalizer_notifier;
    if (!GC_finalize_on_demand) {
        invoke_unless_nested();
    } else if (notify != NULL && atomic_exchange(&last_notified, GC_gc_no) != GC_gc_no) {
        notify();
    }
    errno = saved;
}

STRATA_API void GC_finalize_all(void) {
    for (bool has_any = true; has_any;) {
        boehm_lock();
        while (registered.count > 0) {
            append(&ready, withdraw(registered.count - 1));
        }
        has_any = ready.count > 0;
        atomic_store(&has_ready, has_any);
        boehm_unlock();
        GC_invoke_finalizers();
    }
}

void boehm_dump_finalizers(void) {
    for (size_t i = 0; i < registered.count; i++) {
        GC_printf("Finalizer for %p\n", (void *)registered.items[i].cell);
    }
}

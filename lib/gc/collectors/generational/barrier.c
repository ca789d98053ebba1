/* The write barrier, which does two jobs.
 *
 *     store(object, slot, value):
 *         if the old space is being marked, log what the slot held     (Yuasa's deletion barrier)
 *         if object is old and value is young, remember the slot       (Ungar's remembered set)
 *
 * The first keeps SNAPSHOT and the second REMEMBERED. Each thread appends to logs of its own: a
 * sequential store buffer. The inline store comes here only for an object that is not young, and
 * only with a young value or, during marking, an old one to overwrite. During a round of
 * defrag.c it comes with any reference, and remembers those into the chosen blocks too. */
#include "lib/gc/collectors/generational/generational.h"

#include <string.h>

enum { LOG_ENTRIES = 1 << 13 }; /* a mutator hands a log in at this length */
/* Stores are dear during a marking, which only allocation moves on. So that a program that writes
 * much and allocates little does not pay for ever, this many make a slice due too. */
enum { OVERWRITTEN_PER_SLICE = 1 << 18 };
enum { GROUP_SLOTS = 64 };

void strata_gc_log_run(gc_mutator *mutator, strata_gc_run run) {
    list_push(&logs_of(mutator)->born_old, run.next);
    list_push(&logs_of(mutator)->born_old, run.end);
}

static void free_logs(gc_mutator *mutator) {
    strata_gc_list_free(&logs_of(mutator)->remembered);
    strata_gc_list_free(&logs_of(mutator)->overwritten);
    strata_gc_list_free(&logs_of(mutator)->born_old);
}

void strata_gc_detach_logs(gc_mutator *mutator) {
    gc_root_barrier *roots = &((generational_heap *)mutator->heap)->roots;
    if (roots->next_mutator == mutator) {
        roots->next_mutator = mutator->next;
    }
    strata_gc_free_settled(&logs_of(mutator)->settled[OWN_STACK]);
    strata_gc_free_settled(&logs_of(mutator)->settled[SWITCHED_STACK]);
    free_logs(mutator);
}

static void mark_overwritten(generational_heap *self, gc_list *log) {
    if (log->count > 0) {
        strata_gc_visit(&self->marking.tracer.visitor, log->items, NULL, log->count);
    }
    log->count = 0;
}

static void gather_stores(generational_heap *self, gc_mutator *mutator) {
    strata_gc_list_take_all(&self->remembered, &logs_of(mutator)->remembered);
    mark_overwritten(self, &logs_of(mutator)->overwritten);
}

static bool has_long_logs(const logging_mutator *logs) {
    return size_max(logs->remembered.capacity, logs->overwritten.capacity) > array_next_capacity(0);
}

void strata_gc_gather_logs(gc_mutator *mutator) {
    generational_heap *self = (generational_heap *)mutator->heap;
    gather_stores(self, mutator);
    memset(logs_of(mutator)->recent, 0, sizeof logs_of(mutator)->recent);
    strata_gc_list_take_all(&self->born_old, &logs_of(mutator)->born_old);
    if (mutator->is_blocking && has_long_logs(logs_of(mutator))) { /* It may be for long. */
        free_logs(mutator);
    }
}

/* A store is no safepoint, so a mutator that never allocates can only have its logs made shorter.
 */
GC_OUT_OF_LINE void hand_in_logs(gc_mutator *mutator) {
    generational_heap *self = (generational_heap *)mutator->heap;
    strata_os_acquire(&self->heap.lock);
    self->overwritten_count += logs_of(mutator)->overwritten.count;
    gather_stores(self, mutator);
    if (self->remembered.count > REMEMBERED_PER_MINOR ||
        self->overwritten_count > OVERWRITTEN_PER_SLICE) {
        strata_gc_hasten_pause(mutator);
    }
    if (self->remembered.count >
        size_max(self->most_remembered, 16 * (size_t)REMEMBERED_PER_MINOR)) {
        strata_gc_list_sort(&self->remembered);
        self->most_remembered = 4 * self->remembered.count;
    }
    strata_os_release(&self->heap.lock);
}

GC_INLINE void log_entry(gc_mutator *mutator, gc_list *log, void *entry) {
    list_push(log, entry);
    if (GC_RARELY(log->count >= LOG_ENTRIES)) {
        hand_in_logs(mutator);
    }
}

GC_OUT_OF_LINE void report_remembered(strata_gc *heap, const void *object, const void *slot) {
    strata_os_acquire(&heap->lock);
    report_pair(heap, STRATA_GC_EVENT_REMEMBER, object, slot);
    strata_os_release(&heap->lock);
}

GC_INLINE uintptr_t shared_header(const void *object) {
    return __atomic_load_n(header_of(object), __ATOMIC_RELAXED);
}

/* For an object whose slots may cease to be slots, so that their addresses cannot be remembered. */
static void remember_whole(gc_mutator *mutator, char *object) {
    if ((shared_header(object) & HEADER_REMEMBERED) ||
        (__atomic_fetch_or(header_of(object), HEADER_REMEMBERED, __ATOMIC_RELAXED) &
         HEADER_REMEMBERED)) {
        return;
    }
    if (mutator->heap->is_observed) {
        report_remembered(mutator->heap, object, NULL);
    }
    log_entry(mutator, &logs_of(mutator)->remembered, object + WHOLE_OBJECT);
}

/* An interpreter's stack has young values stored in the same few slots again and again. Their
 * entries would fill the set, and so make minor collections early and seem dear. */
GC_INLINE bool is_repeat(logging_mutator *logs, const strata_gc_word *slot) {
    const strata_gc_word **recent = &logs->recent[(uintptr_t)slot / sizeof *slot % RECENT_SLOTS];
    bool is_same = *recent == slot;
    *recent = slot;
    return is_same;
}

GC_INLINE void remember(gc_mutator *mutator, void *object, strata_gc_word *slot) {
    if (GC_RARELY(type_in(mutator->heap->types, shared_header(object))->has_loose_slots)) {
        remember_whole(mutator, object);
        return;
    }
    if (GC_RARELY(mutator->heap->is_observed)) {
        report_remembered(mutator->heap, object, slot);
    } else if (is_repeat(logs_of(mutator), slot)) {
        return;
    }
    log_entry(mutator, &logs_of(mutator)->remembered, slot);
}

GC_INLINE bool is_young(const strata_gc *heap, uintptr_t value) {
    return heap_may_move(heap, address_in(&heap->encoding, value));
}

GC_INLINE bool may_be_parked(const strata_gc *heap, uintptr_t young_value) {
    return GC_RARELY(((const generational_heap *)heap)->parking.count > 0) &&
           (shared_header(address_in(&heap->encoding, young_value)) & HEADER_POPULAR);
}

static inline const gc_defrag *defrag_of(const strata_gc *heap) {
    return &((const generational_heap *)heap)->defrag;
}

/* Whether the value's object is young, or old and about to be evacuated. */
GC_INLINE bool is_to_move(const strata_gc *heap, uintptr_t value) {
    const char *object = address_in(&heap->encoding, value);
    return heap_may_move(heap, object) || defrag_has_chosen(defrag_of(heap), &heap->blocks, object);
}

GC_INLINE void keep_in_snapshot(gc_mutator *mutator, uintptr_t value) {
    char *object = address_in(&mutator->heap->encoding, value);
    if (blocks_hold(&mutator->heap->blocks, object)) {
        log_entry(mutator, &logs_of(mutator)->overwritten, (void *)value);
    }
}

static inline const gc_root_barrier *roots_of(const strata_gc *heap) {
    return &((const generational_heap *)heap)->roots;
}

/* Whether SNAPSHOT needs what a write to the object, or to roots, overwrites. */
GC_INLINE bool logs_overwritten(const strata_gc *heap, const void *object) {
    return GC_RARELY(is_marking(heap)) && (object != NULL || roots_of(heap)->is_scanning);
}

static void store(gc_mutator *mutator, void *object, strata_gc_word *slot, uintptr_t value) {
    const strata_gc *heap = mutator->heap;
    uintptr_t old = *slot;
    *slot = value;
    if (is_young(heap, old) && (object == NULL || old == value || !may_be_parked(heap, old))) {
        return; /* The slot is remembered already. */
    }
    if (logs_overwritten(heap, object)) {
        keep_in_snapshot(mutator, old);
    }
    if (!is_to_move(heap, value)) {
        return;
    }
    if (blocks_hold(&heap->blocks, object)) {
        remember(mutator, object, slot);
    } else if (heap->watches_roots) {
        dirty_card(roots_of(heap), slot, CARD_DIRTY);
    }
}

typedef struct logger {
    strata_gc_visitor visitor;
    gc_mutator *mutator;
    void *object;
} logger;

static void keep_slots(strata_gc_visitor *visitor, strata_gc_word *slots, size_t count) {
    for (size_t i = 0; i < count; i++) {
        keep_in_snapshot(((logger *)visitor)->mutator, slots[i]);
    }
}

/* Looks at GROUP_SLOTS values, and ignores their tags. It has no comparison, so that the compiler
 * makes vector code of it: the top bit is set for an offset that is in range. */
static bool may_hold_young(const strata_gc *heap, const strata_gc_word *slots) {
    uintptr_t found = 0;
    for (size_t i = 0; i < GROUP_SLOTS; i++) {
        uintptr_t offset = (slots[i] & heap->encoding.address_mask) - (uintptr_t)heap->moving_start;
        found |= (offset - heap->moving_bytes) & ~offset;
    }
    return found > UINTPTR_MAX / 2;
}

static void remember_slots(strata_gc_visitor *visitor, strata_gc_word *slots, size_t count) {
    const logger *log = (const logger *)visitor;
    for (size_t first = 0; first < count; first += GROUP_SLOTS) {
        size_t end = size_min(count, first + GROUP_SLOTS);
        if (end - first == GROUP_SLOTS && !defrag_is_under_way(defrag_of(visitor->heap)) &&
            !may_hold_young(visitor->heap, &slots[first])) {
            continue;
        }
        for (size_t i = first; i < end; i++) {
            if (is_to_move(visitor->heap, slots[i])) {
                remember(log->mutator, log->object, &slots[i]);
            }
        }
    }
}

void strata_gc_card_slots(strata_gc_visitor *visitor, strata_gc_word *slots, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (is_to_move(visitor->heap, slots[i])) {
            dirty_card(roots_of(visitor->heap), &slots[i], CARD_DIRTY);
        }
    }
}

static void before_write(gc_mutator *mutator, void *object, gc_values values) {
    if (logs_overwritten(mutator->heap, object)) {
        logger log = {{.slots = keep_slots, .heap = mutator->heap}, mutator, object};
        visit_values(&log.visitor, values);
    }
}

static void after_write(gc_mutator *mutator, void *object, gc_values values) {
    if (blocks_hold(&mutator->heap->blocks, object)) {
        logger log = {{.slots = remember_slots, .heap = mutator->heap}, mutator, object};
        visit_values(&log.visitor, values);
    } else if (mutator->heap->watches_roots) {
        visit_values(&(strata_gc_visitor){.slots = strata_gc_card_slots, .heap = mutator->heap},
                     values);
    }
}

/* ---- Frames, while the barrier on roots is on ---- */

static gc_settled *running_stack(gc_mutator *mutator) {
    return &logs_of(mutator)->settled[mutator->owner != 0 ? SWITCHED_STACK : OWN_STACK];
}

static void skip_slots(strata_gc_visitor *visitor, strata_gc_word *slots, size_t count) {
    (void)visitor;
    (void)slots;
    (void)count;
}

/* A round's search need not see these frames: the next minor collection will. */
GC_OUT_OF_LINE void unsettle(gc_mutator *mutator) {
    logger log = {
        {.slots = is_marking(mutator->heap) ? keep_slots : skip_slots, .heap = mutator->heap},
        mutator,
        NULL};
    strata_gc_unsettle(running_stack(mutator), &log.visitor);
}

static void push(gc_mutator *mutator) {
    (void)mutator;
}

static void pop(gc_mutator *mutator) {
    if (GC_RARELY(mutator->shown.top == settled_top(running_stack(mutator)))) {
        unsettle(mutator);
    }
    mutator->shown.top = mutator->shown.top->below;
}

static void merge_frames(gc_mutator *mutator) {
    const strata_gc_frame *top = mutator->shown.top;
    const strata_gc_frame *merged[] = {top, top->below};
    for (size_t i = 0; i < 2; i++) {
        if (merged[i] == settled_top(running_stack(mutator))) {
            unsettle(mutator);
        }
    }
}

/* ---- Stacks ---- */

/* A running stack is written without a barrier. So one that is left may refer to young objects, and
 * one that is resumed must first give up its part of the snapshot. */
void strata_gc_switch_with_barrier(gc_mutator *mutator, void *from, void *to) {
    const generational_heap *self = (const generational_heap *)mutator->heap;
    strata_gc_stack *resumed = stack_of(&self->heap, to);
    if (from != NULL) {
        remember_whole(mutator, from);
        while (running_stack(mutator)->count > 0) {
            unsettle(mutator);
        }
    }
    if (GC_RARELY(is_marking(&self->heap)) && resumed != NULL && resumed->cycle != self->cycle) {
        logger log = {{.slots = keep_slots, .heap = mutator->heap}, mutator, to};
        resumed->cycle = self->cycle;
        strata_gc_visit_frames(&log.visitor, resumed->top);
    }
}

/* While nothing is young and nothing is being marked, every store is plain. */
static void set_ranges(gc_mutator *mutator) {
    const strata_gc *heap = mutator->heap;
    bool is_defragmenting = defrag_is_under_way(defrag_of(heap));
    bool may_have_young = heap->largest_moving > 0 || heap->logs_runs;
    bool is_idle = !may_have_young && !is_marking(heap) && !is_defragmenting;
    mutator->shown.quiet_start = is_idle ? 0 : (uintptr_t)heap->moving_start;
    mutator->shown.quiet_bytes = is_idle ? UINTPTR_MAX : heap->moving_bytes;
    /* The inline test has one range, so during a round it spans the nursery and the blocks. */
    uintptr_t start = (uintptr_t)heap->moving_start;
    uintptr_t end = start + heap->moving_bytes;
    if (is_defragmenting) {
        start = size_min(start, (uintptr_t)heap->blocks.start);
        end = size_max(end, (uintptr_t)heap->blocks.start + heap->blocks.bytes);
    }
    mutator->shown.watched_start = start;
    mutator->shown.watched_bytes = end - start;
    mutator->shown.watches_old = is_marking(heap);
    mutator->shown.counts = heap->watches_roots;
    if (heap->options.stress) {
        strata_gc_check_stores(mutator);
    }
}

const gc_barrier strata_gc_generational_barrier = {.store = store,
                                                   .before_write = before_write,
                                                   .after_write = after_write,
                                                   .push = push,
                                                   .pop = pop,
                                                   .merge_frames = merge_frames,
                                                   .ready = set_ranges};

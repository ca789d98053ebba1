/* What all collectors share. Each one's heap starts with a strata_gc.
 *
 * An object lies in the blocks, where it never moves, or in a bump space, where it was bumped.
 *
 * LOCKED:  the lock guards all that mutators share, and is held throughout a pause.
 * STOPPED: in a pause every other mutator is parked or blocking, and none holds a run or a cursor.
 * TYPED:   a cell in use starts with a header, or with 0 if it holds no object. */
#ifndef LIB_GC_HEAP_H
#define LIB_GC_HEAP_H

#include "lib/gc/base/list.h"
#include "lib/gc/base/table.h"
#include "lib/gc/collector.h"
#include "lib/gc/pins.h"
#include "lib/gc/spaces/blocks.h"
#include "lib/gc/spaces/bump.h"
#include "lib/gc/turns.h"
#include "lib/os/condition.h"
#include "lib/os/machine_stack.h"

#include <stdatomic.h>

/* One for each size class of each kind that objects have. */
enum { CURSOR_COUNT = (KIND_TYPED + 1) * CLASS_COUNT };

static inline unsigned cursor_for(const gc_blocks *blocks, unsigned kind, size_t bytes) {
    return kind * CLASS_COUNT + class_for(blocks, bytes);
}

/* A collector's own mutator may start with this. */
struct gc_mutator {
    strata_gc_mutator shown; /* to the client's inline calls */
    /* With `shown`, these are all that a pause reads of a thread that has not run. */
    struct gc_mutator *next;
    strata_gc_word owner;     /* of the running stack */
    strata_gc_frame *own_top; /* of the thread's own stack, while another runs */

    strata_gc *heap;
    /* The collector's, copied here to save the slow paths two loads. */
    gc_barrier barrier;
    void *(*allocate)(gc_mutator *mutator, void *slot, uint32_t header);
    strata_gc_run no_run; /* always empty */
    strata_gc_run bump_run;
    /* Inline allocation cuts from the first set of runs. Where there is a nursery those may be
     * pieces of `bump_run`, so types that are fixed have a second set. That serves all types
     * while none may be inline. */
    strata_gc_run runs[2 * CURSOR_COUNT];
    gc_cursor cursors[2 * CURSOR_COUNT];
    uint64_t held[(2 * CURSOR_COUNT + 63) / 64]; /* a bit for each run that may not be empty */

    struct gc_mutator *next_awake;
    struct gc_mutator *next_waiting; /* for its turn */
    atomic_uint order;               /* to it, while it does */
    bool is_awake;
    bool is_blocking;
    strata_os_machine_stack machine_stack;
};

/* Objects that a tracing collector looks at after it has traced.
 *
 *   | reached in this marking | not reached when examined | other old ones | the young ...
 *                             ^ set_aside                 ^ examined       ^ settled */
typedef struct gc_watch {
    gc_list objects;
    size_t set_aside;
    size_t examined;
    size_t settled; /* this many are of no concern to a minor collection */
} gc_watch;

struct strata_gc {
    const gc_collector *collector;
    strata_gc_options options;
    gc_encoding encoding;
    gc_type *types;
    strata_os_reservation type_memory;
    struct gc_definition *definitions;
    uint32_t type_count;
    uint32_t number; /* among the process's heaps, in a trace */
    bool is_observed;
    bool has_reclaim_hooks;

    gc_blocks blocks;
    char *moving_start; /* the bump spaces lie in this range */
    size_t moving_bytes;
    gc_bump_space bump_spaces[2]; /* none, one, or a copying collector's halves */
    gc_bump_space *birth_space;   /* where objects are born, or NULL */
    size_t largest_moving;        /* the bytes of the largest object that is born there */
    size_t moving_cost;           /* what each byte of it counts toward the limit */
    bool watches_roots;           /* the barrier on roots is on, so no allocation is inline */
    bool logs_runs;               /* the collector's `log_run` hears of each run of typed cells */

    size_t limit;
    size_t headroom;  /* the next collection is due when `taken` passes this */
    size_t taken;     /* bytes handed to mutators since the last one */
    bool is_hastened; /* some record has grown long, and wants the next one soon */

    strata_os_lock lock;
    strata_os_condition parked;
    gc_mutator *mutators;
    size_t mutator_count;
    gc_turns turns;
    bool is_stopping;

    strata_gc_root *roots;
    strata_gc_root *root_in_scan; /* where a visit to those in slices has got to */
    size_t values_scanned;
    strata_gc_root *ambiguous_roots;
    struct gc_handle_page *open_handle_pages;
    struct gc_handle_page *full_handle_pages;
    gc_pins pins;
    gc_list pinned;         /* in a pause: see strata_gc_find_pinned */
    size_t root_bytes;      /* a measure of the last visit to the roots */
    size_t ambiguous_bytes; /* its part in the ambiguous ones */

    gc_watch weak;
    gc_watch finalizable;
    gc_watch reclaimable;
    strata_gc_weak_table *weak_tables;
    size_t next_shard; /* of those, to clear while the sweep is held */
    gc_list queue;     /* values that await finalization, from `queue_next` on */
    size_t queue_next;

    uint32_t hashes_given;
    strata_gc_statistics statistics;
    gc_table checked;         /* empty between checks, which reuse its memory */
    const void *client_frame; /* in a pause for stress: the stack below this is the library's */
    char complaint[200];
};

static inline gc_mutator *mutator_from(strata_gc_mutator *shown) {
    return (gc_mutator *)shown;
}

/* How many may be allocating at once. */
static inline size_t busy_mutator_count(const strata_gc *heap) {
    return size_min(heap->mutator_count, heap->turns.most_running);
}

GC_INLINE bool heap_may_move(const strata_gc *heap, const void *address) {
    return (uintptr_t)address - (uintptr_t)heap->moving_start < heap->moving_bytes;
}

/* The object of this heap that a value refers to, or NULL. */
GC_INLINE char *heap_object(const strata_gc *heap, uintptr_t value) {
    char *address = address_in(&heap->encoding, value);
    return blocks_hold(&heap->blocks, address) || heap_may_move(heap, address) ? address : NULL;
}

GC_INLINE uintptr_t heap_reference(const strata_gc *heap, const void *object) {
    return (uintptr_t)object | heap->encoding.tag;
}

GC_INLINE const gc_type *heap_type_of(const strata_gc *heap, const void *object) {
    return type_in(heap->types, *header_of(object));
}

/* The stack that an object owns, or NULL for NULL. */
static inline strata_gc_stack *stack_of(const strata_gc *heap, void *owner) {
    if (owner == NULL) {
        return NULL;
    }
    const gc_type *type = type_in(heap->types, __atomic_load_n(header_of(owner), __ATOMIC_RELAXED));
    return (strata_gc_stack *)((char *)owner + type->description->stack_offset);
}

/* Which of a mutator's runs serves an object of at most LARGEST_CELL bytes. */
GC_INLINE unsigned run_for(const strata_gc *heap, const gc_type *type, size_t bytes) {
    bool is_apart = (type->is_fixed && heap->collector->has_nursery) || heap->watches_roots;
    return (is_apart ? CURSOR_COUNT : 0) + cursor_for(&heap->blocks, type->kind, bytes);
}

/* ---- types.c ---- */

bool strata_gc_types_reserve(strata_gc *heap);
bool strata_gc_types_start(strata_gc *heap);
void strata_gc_types_finish(strata_gc *heap);

/* ---- sizing.c ---- */

/* Reserves the bump spaces, and has objects of up to `largest` bytes born in the first. */
bool strata_gc_start_bump_spaces(strata_gc *heap, size_t count, size_t largest, size_t cost);

/* The bytes that the heap may still take before its limit. */
size_t strata_gc_bytes_to_limit(const strata_gc *heap);

size_t strata_gc_footprint(const strata_gc *heap);

/* After the heap has grown: notes the peak, and gives back spare memory if it is over the limit. */
void strata_gc_note_growth(strata_gc *heap);

/* How much may be allocated between collections that each trace this much. */
size_t strata_gc_headroom_for(const strata_gc *heap, size_t traced_bytes);

/* A measure of the cost of a trace. Plain bytes are those that cost nearly nothing to keep. */
size_t strata_gc_traced_bytes(const strata_gc *heap, size_t scanned_bytes, size_t plain_bytes);

/* Records a collection of the whole heap, which found this much alive, and returns how much may
 * be allocated before the next. */
size_t strata_gc_note_live(strata_gc *heap, size_t scanned_bytes, size_t plain_bytes);

/* ---- world.c ---- */

/* Takes the lock, but first waits out any pause that another thread has asked for. */
void strata_gc_lock_at_safepoint(gc_mutator *mutator);

/* Between these, and with the lock so taken, STOPPED holds. */
void strata_gc_stop_world(gc_mutator *mutator);
void strata_gc_resume_world(gc_mutator *mutator);

/* Stops the world, collects and resumes. The lock is taken as above. */
void strata_gc_pause_for(gc_mutator *mutator, gc_demand demand);

/* Takes a mutator off its heap, whatever its frames. LOCKED. */
void strata_gc_free_mutator(gc_mutator *mutator);

/* ---- allocate.c ---- */

/* As strata_gc_allocate, without any collector's short cut. */
void *strata_gc_allocate_plainly(gc_mutator *mutator, void *slot, uint32_t header);

/* Gives back the mutator's runs and cursors. LOCKED. */
void strata_gc_return_runs(gc_mutator *mutator);

/* Makes the mutator's next allocation begin a pause. LOCKED. */
void strata_gc_hasten_pause(gc_mutator *mutator);

/* ---- inspect.c ---- */

/* Every object of the bump spaces, or of the blocks, whose sweep must be finished. STOPPED. */
void strata_gc_walk_bump_spaces(strata_gc *heap, strata_gc_walker *each, void *context);
void strata_gc_walk_blocks(strata_gc *heap, strata_gc_walker *each, void *context);

/* Finishes the sweep, even one that is held. STOPPED. */
void strata_gc_finish_sweep(strata_gc *heap);

/* Finishes the sweep, and walks both. */
void strata_gc_walk_all(strata_gc *heap, strata_gc_walker *each, void *context);

/* ---- verify.c ---- */

/* As strata_gc_verify, in a world that is STOPPED already. */
const char *strata_gc_check(strata_gc *heap);

/* The name of the object's type, for a complaint. */
const char *strata_gc_name_of(const strata_gc *heap, const void *object);

/* Keeps the first complaint of a check. */
__attribute__((format(printf, 2, 3))) void strata_gc_complain(strata_gc *heap, const char *format,
                                                              ...);

#endif

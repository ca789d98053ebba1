/* Activations: the control stack, links and the display, records on the heap, closures, dynamic
 * scope, unwinding and tasks. docs/frames.md is the guide.
 *
 * A RECORD is one activation's storage. The client lays it out, with a strata_frame inside:
 *
 *   low | parameters | result | strata_frame | locals | dope vectors | temporaries | data | high
 *                             ^ top_sp, and every link                                    ^ top
 *
 * A record lies on the control stack, on the heap, or wherever the client puts it. None moves. */
#ifndef STRATA_FRAME_H
#define STRATA_FRAME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <strata/api.h>
#include <strata/gc.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct strata_task strata_task;

/* ---- The registers ---- */

/* One thread's registers. A client may read them, and changes them only through this interface. A
 * switch of tasks changes all but the last two. */
typedef struct strata_control {
    struct strata_frame *top_sp; /* the newest record */
    char *top;                   /* the first free byte of the control stack, which grows up */
    char *limit;
    struct strata_frame **display; /* by depth, from 1; NULL if there is none */
    struct strata_cleanup *cleanups;
    struct strata_scope *scope;
    strata_task *task; /* the running one, or NULL */
    strata_gc_mutator *mutator;
    struct strata_control_state *state;
} strata_control;

/* Zero is the default of every field. */
typedef struct strata_control_options {
    size_t stack_bytes;   /* of the control stack, committed as it is touched; 0 for none */
    size_t display_depth; /* the greatest depth of a record; 0 for no display */
    size_t shallow_names; /* how many names have a table entry; 0 for deep access */

    size_t task_machine_bytes; /* of each task's machine stack; 256 KiB by default */
    size_t task_stack_bytes;   /* of each task's control stack; 0 for none */

    /* Where records, closures and tasks are allocated: on this collected heap, or else by these
     * functions, or else by strata_malloc. */
    strata_gc *heap;
    strata_gc_mutator *mutator;
    void *(*allocate)(size_t size);
    void (*release)(void *block);
} strata_control_options;

STRATA_API bool strata_control_start_sized(strata_control *control,
                                           const strata_control_options *options, size_t size);

/* False if memory is short, or the options name only one of a pair. The control must not move. */
static inline bool strata_control_start(strata_control *control,
                                        const strata_control_options *options) {
    return strata_control_start_sized(control, options, sizeof *options);
}

/* Releases the stacks, those of all tasks included. Destroy a collected heap first. Inside a task,
 * which is running on one of them, it does nothing. */
STRATA_API void strata_control_end(strata_control *control);

/* ---- Records ---- */

typedef enum strata_frame_home {
    STRATA_FRAME_STACK,     /* from strata_frame_reserve */
    STRATA_FRAME_ELSEWHERE, /* in the static area or on the machine's stack */
    STRATA_FRAME_HEAP,      /* from strata_frame_new, and ends with its activation */
    STRATA_FRAME_LASTING,   /* from strata_frame_new, and lasts while a closure or task uses it */
} strata_frame_home;

/* What the records of one routine have in common. It outlasts them. */
typedef struct strata_frame_shape {
    const char *name;
    strata_frame_home home;
    size_t depth;
    size_t size;                    /* of the fixed part: a multiple of 8 */
    size_t header_offset;           /* of the strata_frame */
    const strata_gc_layout *layout; /* where its references lie; NULL if it has none */
    void (*reclaim)(void *record);  /* as a type's hook, for a record that a collector finds dead */
} strata_frame_shape;

typedef struct strata_frame {
    struct strata_frame *control;
    struct strata_frame *access;
    uintptr_t site; /* the client's name for where to return to */
    struct strata_frame *saved_display;
    const strata_frame_shape *shape;
} strata_frame;

static inline void *strata_frame_record(const strata_frame *frame) {
    return (char *)frame - frame->shape->header_offset;
}

static inline strata_frame *strata_frame_of(void *record, const strata_frame_shape *shape) {
    return (strata_frame *)(void *)((char *)record + shape->header_offset);
}

/* Takes `size` bytes, a multiple of 8, at `top`: a record, or variable-length data above one. NULL
 * if they do not fit. */
static inline void *strata_frame_reserve(strata_control *control, size_t size) {
    char *start = control->top;
    if (STRATA_UNLIKELY(size > (size_t)(control->limit - start))) {
        return NULL;
    }
    control->top = start + size;
    return start;
}

/* Gives back all that was reserved since `top` had this value. */
static inline void strata_frame_release(strata_control *control, void *top) {
    control->top = (char *)top;
}

/* The caller's half of the calling sequence, once it has stored the arguments. */
static inline void strata_frame_call(strata_control *control, strata_frame *frame,
                                     strata_frame *access, uintptr_t site) {
    frame->control = control->top_sp;
    frame->access = access;
    frame->site = site;
}

/* The callee's half. It goes on to prepare its locals. */
static inline void strata_frame_enter(strata_control *control, strata_frame *frame,
                                      const strata_frame_shape *shape) {
    frame->shape = shape;
    control->top_sp = frame;
}

STRATA_API void strata_frame_free(strata_control *control, void *record);

/* The return sequence. The result can be read afterwards from a record on the stack. */
static inline void strata_frame_leave(strata_control *control, strata_frame *frame,
                                      const strata_frame_shape *shape) {
    char *record = (char *)frame - shape->header_offset;
    control->top_sp = frame->control;
    if (shape->home == STRATA_FRAME_STACK) {
        control->top = record;
    } else if (shape->home == STRATA_FRAME_HEAP && control->mutator == NULL) {
        strata_frame_free(control, record);
    }
}

/* Makes the slots of a record that is not on the heap roots, until strata_frame_pop_roots. They
 * must hold values already. `roots` lies anywhere else. With no collector both do nothing. */
static inline void strata_frame_push_roots(strata_control *control, strata_gc_frame *roots,
                                           void *record, const strata_frame_shape *shape) {
    if (control->mutator == NULL) {
        roots->below = NULL;
    } else if (shape->layout != NULL) {
        strata_gc_push_values(control->mutator, roots, record, shape->layout, 1);
    } else {
        strata_gc_push(control->mutator, roots, record, 0);
    }
}

static inline void strata_frame_pop_roots(strata_control *control, strata_gc_frame *roots) {
    if (control->mutator != NULL) {
        strata_gc_pop(control->mutator, roots);
    }
}

/* Ends the newest record and enters `callee` in its place, with the same control link and site.
 * Both are on the stack. Returns where the callee now lies. If they are roots, their frames are the
 * top two: pass the lower as `roots`, which becomes the callee's, and the other is popped.
 * Leave the display first, if the ending record entered it. */
STRATA_API void *strata_frame_tail_call(strata_control *control, strata_gc_frame *roots,
                                        void *callee, const strata_frame_shape *shape,
                                        strata_frame *access);

/* Calls `each` for the live records of a task, or with NULL of the thread itself, newest first. It
 * stops and returns false as soon as `each` does. */
typedef bool strata_frame_walker(strata_frame *frame, void *context);
STRATA_API bool strata_frame_walk(const strata_control *control, const strata_task *task,
                                  strata_frame_walker *each, void *context);

/* ---- Access links and the display ----
 *
 * A record's access link (or static link) names the newest record of the routine that encloses its
 * own, so code at depth p reaches a variable of depth q in p - q hops. Dijkstra's display replaces
 * the hops by an array: entry i is the newest record of depth i, saved on entry and restored on
 * return. */

static inline strata_frame *strata_frame_hop(strata_frame *frame, size_t hops) {
    for (; hops > 0; hops--) {
        frame = frame->access;
    }
    return frame;
}

static inline void strata_display_enter(strata_control *control, strata_frame *frame,
                                        size_t depth) {
    frame->saved_display = control->display[depth];
    control->display[depth] = frame;
}

static inline void strata_display_leave(strata_control *control, const strata_frame *frame,
                                        size_t depth) {
    control->display[depth] = frame->saved_display;
}

/* For a routine that is called from outside its scope, as a parameter, thunk, closure or task: sets
 * the entries from `depth` down to `outermost` by following links from `access`, which has `depth`.
 * `saved` gets the old ones, for strata_display_restore. */
static inline void strata_display_adopt(strata_control *control, strata_frame *access, size_t depth,
                                        size_t outermost, strata_frame **saved) {
    for (; depth >= outermost; depth--) {
        saved[depth - outermost] = control->display[depth];
        control->display[depth] = access;
        access = depth > outermost ? access->access : NULL;
    }
}

static inline void strata_display_restore(strata_control *control, size_t depth, size_t outermost,
                                          strata_frame *const *saved) {
    for (; depth >= outermost; depth--) {
        control->display[depth] = saved[depth - outermost];
    }
}

/* ---- Dope vectors ---- */

/* A dope vector is the address of an array's data and one of these for each dimension. */
typedef struct strata_bounds {
    int64_t low, high;
} strata_bounds;

/* Multiplies `size`, that of one element, by each dimension's length. False if that overflows or a
 * length is negative. */
STRATA_API bool strata_dope_size(const strata_bounds *bounds, size_t dimensions, size_t *size);

/* An element of an array that is stored row by row; NULL if an index is out of its bounds. */
static inline void *strata_dope_element(void *data, const strata_bounds *bounds, size_t dimensions,
                                        size_t element_size, const int64_t *indexes) {
    uint64_t position = 0;
    for (size_t i = 0; i < dimensions; i++) {
        if (STRATA_UNLIKELY(indexes[i] < bounds[i].low || indexes[i] > bounds[i].high)) {
            return NULL;
        }
        uint64_t low = (uint64_t)bounds[i].low;
        position = position * ((uint64_t)bounds[i].high - low + 1) + ((uint64_t)indexes[i] - low);
    }
    return (char *)data + position * element_size;
}

/* ---- Records on the heap, and closures ---- */

/* On a collected heap, readies `type` for records of this shape; otherwise does nothing. */
STRATA_API bool strata_frame_define(strata_control *control, const strata_frame_shape *shape,
                                    strata_gc_type *type);

/* The object to name in strata_gc_store for a slot of a collected record. */
static inline void *strata_frame_object(void *record) {
    return (void **)record - 1;
}

/* The value that keeps a collected record alive from any slot, such as one in a closure of the
 * client's own making. NULL for NULL. */
static inline void *strata_frame_reference(const strata_control *control,
                                           const strata_frame *frame) {
    if (frame == NULL) {
        return NULL;
    }
    return (void *)((uintptr_t)strata_frame_object(strata_frame_record(frame)) |
                    control->mutator->tag);
}

STRATA_API void *strata_frame_new_slow(strata_control *control, void *slot,
                                       const strata_frame_shape *shape, strata_gc_type type,
                                       strata_frame *parent);

/* A record on the heap, or NULL if memory is short. Its header has its `shape`. A collected one is
 * zeroed, is written to the root `slot`, and keeps `parent` alive: NULL, or a record on the heap
 * that something other than `slot` holds during the call. */
static inline void *strata_frame_new(strata_control *control, void *slot,
                                     const strata_frame_shape *shape, strata_gc_type type,
                                     strata_frame *parent) {
    if (control->mutator == NULL || shape->reclaim != NULL) {
        return strata_frame_new_slow(control, slot, shape, type, parent);
    }
    void **object = (void **)strata_gc_allocate(control->mutator, slot, type);
    if (object == NULL) {
        return NULL;
    }
    strata_frame_of(object + 1, shape)->shape = shape;
    if (parent != NULL) {
        strata_gc_store(control->mutator, object, object, strata_frame_reference(control, parent));
    }
    return object + 1;
}

/* A routine with its access link. */
typedef struct strata_routine {
    void (*code)(void);
    strata_frame *access;
} strata_routine;

/* A routine on the heap, or NULL if memory is short. `access` is NULL or lies in a lasting record.
 * A collected closure is written to the root `slot`, keeps that record alive, and may move. */
STRATA_API strata_routine *strata_closure_new(strata_control *control, void *slot,
                                              void (*code)(void), strata_frame *access);

/* ---- Dynamic scope, and thunks ---- */

typedef struct strata_binding {
    size_t name; /* the client's number for it, from 0 */
    const void *meaning;
    void *address;
    struct strata_binding *hidden; /* the library's */
} strata_binding;

/* The bindings that one activation or block makes. The fields are the library's. */
typedef struct strata_scope {
    struct strata_scope *control;
    strata_binding *bindings;
    size_t count;
    size_t depth;
} strata_scope;

/* Both arguments last until the scope is left. */
STRATA_API void strata_scope_enter(strata_control *control, strata_scope *scope,
                                   strata_binding *bindings, size_t count);
STRATA_API void strata_scope_leave(strata_control *control);

/* The newest binding of a name, or NULL. Adds the links that it follows to `links`, if given. */
STRATA_API strata_binding *strata_scope_find(strata_control *control, size_t name, uint64_t *links);

/* Makes the names mean what they did when `scope`, still live, was `control->scope`: deep binding.
 * Returns the scope to switch back to. */
STRATA_API strata_scope *strata_scope_switch(strata_control *control, strata_scope *scope);

/* A routine that is bound deep, as a thunk is under dynamic scope. */
typedef struct strata_thunk {
    void (*code)(void);
    strata_frame *access;
    strata_scope *scope;
} strata_thunk;

/* Returns the address of a thunk's variable, or puts its value in `temporary` and returns that. */
typedef void *strata_thunk_code(strata_frame *access, void *temporary);

/* Calls the thunk's code, a strata_thunk_code, in the thunk's scope. */
STRATA_API void *strata_thunk_force(strata_control *control, const strata_thunk *thunk,
                                    void *temporary);

/* ---- Unwinding ---- */

/* An entry of the clean-up list, in its owner's storage. If its task is found dead, `abandon` runs
 * in place of `drop`, under the rules of a reclaim hook; it may be NULL. So in a collected task the
 * entry must not lie in a collected record, nor `abandon` use one: the shape's hook is for that. */
typedef struct strata_cleanup {
    struct strata_cleanup *previous;
    void (*drop)(void *object);
    void (*abandon)(void *object);
    void *object;
} strata_cleanup;

static inline void strata_cleanup_push(strata_control *control, strata_cleanup *entry,
                                       void (*drop)(void *), void (*abandon)(void *),
                                       void *object) {
    entry->previous = control->cleanups;
    entry->drop = drop;
    entry->abandon = abandon;
    entry->object = object;
    control->cleanups = entry;
}

/* Takes off the newest entry, without running it. */
static inline void strata_cleanup_pop(strata_control *control, const strata_cleanup *entry) {
    control->cleanups = entry->previous;
}

/* A point to unwind to. The fields are the library's. */
typedef struct strata_mark {
    strata_frame *top_sp;
    char *top;
    strata_cleanup *cleanups;
    strata_scope *scope;
    strata_gc_frame *roots;
    strata_frame **display;
} strata_mark;

/* `display` has room for a copy of the display, if there is one: display_depth entries. */
STRATA_API void strata_mark_set(strata_control *control, strata_mark *mark, strata_frame **display);

/* Ends all that began since the mark, in the same task: runs the clean-ups, pops roots, scopes and
 * records, and restores the display. Call it before longjmp. */
STRATA_API void strata_unwind(strata_control *control, const strata_mark *mark);

/* ---- Tasks ---- */

typedef enum strata_task_state {
    STRATA_TASK_SUSPENDED,
    STRATA_TASK_RUNNING, /* itself, or a task that it resumed */
    STRATA_TASK_FINISHED,
} strata_task_state;

/* A suspended task that will run `body` on stacks of its own, or NULL if memory is short. It never
 * moves, and gives its stacks back when it finishes. A collected task is written to the root
 * `slot`, keeps `access` (as for a closure) alive, and is reclaimed once it is unreachable. */
STRATA_API strata_task *strata_task_new(strata_control *control, void *slot,
                                        void (*body)(void *argument), void *argument,
                                        strata_frame *access);

/* Ends a task that is not running, or returns false. A suspended one is unwound, on the caller's
 * machine stack, so its clean-ups must not suspend. A collected task stays, as a finished one; any
 * other is freed. */
STRATA_API bool strata_task_destroy(strata_control *control, strata_task *task);

/* Runs a task until it suspends or finishes. False, at once, unless this control made it and it is
 * suspended. */
STRATA_API bool strata_task_resume(strata_control *control, strata_task *task);

/* Returns to the resumer. False, at once, outside a task. */
STRATA_API bool strata_task_suspend(strata_control *control);

STRATA_API strata_task_state strata_task_get_state(const strata_task *task);

/* The task that resumed a running one; NULL if the thread itself did, or it is not running. */
STRATA_API strata_task *strata_task_resumer(const strata_task *task);

/* The newest record of a task in any state, or with NULL of the thread itself. */
STRATA_API strata_frame *strata_task_top_sp(const strata_control *control, const strata_task *task);

/* The lowest address of the task's machine stack, which grows down to it. Nothing guards it. */
STRATA_API void *strata_task_stack_end(const strata_task *task);

#ifdef __cplusplus
}
#endif

#endif

/* Activation records, the display, variable-length arrays, closures and tasks, over lib/frame. */
#ifndef PASCAL_RUNTIME_CONTROL_ACTIVATION_H
#define PASCAL_RUNTIME_CONTROL_ACTIVATION_H

#include "pascal/runtime/heap/heap.h"

/* What links to the program point to. Its variables are the static area. */
extern strata_frame pas_program_frame;

extern struct pas_counts {
    uint64_t calls, links, thunks;
    uint64_t deepest_chain, deepest_control_stack;
} pas_counts;

PAS_FAULT void pas_fault_stack(pas_at at, uint64_t frame_bytes);

/* The same from inside the callee, for its record. */
PAS_FAULT void pas_fault_record(pas_at at, uint64_t record_bytes);

/* For --stats. */
void pas_count_depth(pas_at at);

PAS_INLINE void pas_count_call(void) {
    pas_counts.calls++;
}

PAS_INLINE void pas_count_links(int64_t hops) {
    pas_counts.links += (uint64_t)hops;
}

PAS_INLINE void pas_count_thunk(void) {
    pas_counts.thunks++;
}

/* Stands where memory changes its type, so that the C compiler moves no access across. */
PAS_INLINE void pas_retype(void) {
    __asm__ volatile("" ::: "memory");
}

PAS_INLINE void *pas_record_on_stack(pas_at at, const strata_frame_shape *shape) {
    void *record = strata_frame_reserve(&pas_control, shape->size);
    if (PAS_RARELY(record == NULL)) {
        pas_fault_record(at, shape->size);
    }
    return record;
}

/* `root` and `handle` are null on an explicit heap. */
PAS_INLINE void *pas_record_on_heap(pas_at at, const strata_frame_shape *shape, pas_pointer *root,
                                    const strata_gc_type *handle, strata_frame *parent) {
    strata_gc_type type = handle != NULL ? *handle : (strata_gc_type){0};
    void *record = strata_frame_new(&pas_control, root, shape, type, parent);
    if (PAS_RARELY(record == NULL)) {
        pas_fault_heap(at, shape->size);
    }
    return record;
}

/* Both halves of the calling sequence. The caller's is written once, here at the routine's entry,
 * and gets its arguments in registers. */
PAS_INLINE void pas_enter(pas_at at, strata_frame *frame, const strata_frame_shape *shape,
                          strata_frame *access) {
    pas_retype();
    strata_frame_call(&pas_control, frame, access, at.chain[-1].site);
    strata_frame_enter(&pas_control, frame, shape);
}

PAS_INLINE void pas_leave(strata_frame *frame, const strata_frame_shape *shape) {
    strata_frame_leave(&pas_control, frame, shape);
    pas_retype();
}

/* All that a native record needs of the sequence. */
PAS_INLINE void pas_link(strata_frame *frame, strata_frame *access) {
    frame->access = access;
}

PAS_INLINE strata_frame *pas_display(int64_t depth) {
    return pas_control.display[depth];
}

PAS_INLINE void pas_enter_display(strata_frame *frame, int64_t depth) {
    strata_display_enter(&pas_control, frame, (size_t)depth);
}

PAS_INLINE void pas_leave_display(strata_frame *frame, int64_t depth) {
    strata_display_leave(&pas_control, frame, (size_t)depth);
}

PAS_INLINE void pas_adopt_display(strata_frame *access, int64_t depth, int64_t outermost,
                                  void *saved) {
    strata_display_adopt(&pas_control, access, (size_t)depth, (size_t)outermost, saved);
}

PAS_INLINE void pas_restore_display(int64_t depth, int64_t outermost, void *saved) {
    strata_display_restore(&pas_control, (size_t)depth, (size_t)outermost, saved);
}

/* The bytes of one dimension of a variable-length array. */
int64_t pas_array_bytes(pas_at at, int64_t low, int64_t high, int64_t element_bytes);
void *pas_array_on_stack(pas_at at, int64_t bytes);

PAS_INLINE void pas_release_array(void *array) {
    strata_frame_release(&pas_control, array);
    pas_retype();
}

/* Under a collector these leave their result in pas_returned too. `lasting` is the routine's access
 * link, or null if it needs none. */
pas_pointer pas_new_closure(pas_at at, void (*code)(void), strata_frame *lasting);
pas_pointer pas_spawn(pas_at at, void (*starter)(void), strata_frame *lasting, void *arguments);

PAS_FAULT void pas_fault_closure(pas_at at);

PAS_INLINE void pas_check_closure(pas_at at, pas_pointer closure) {
    if (PAS_RARELY(closure == NULL)) {
        pas_fault_closure(at);
    }
}

/* The address of its code and its access link. */
PAS_INLINE void *pas_routine_in(pas_pointer closure) {
    return closure;
}

PAS_FAULT void pas_fault_task(pas_at at, pas_pointer task);
PAS_FAULT void pas_fault_suspend(pas_at at);

PAS_INLINE void pas_resume(pas_at at, pas_pointer task) {
    if (PAS_RARELY(task == NULL || !strata_task_resume(&pas_control, (strata_task *)task))) {
        pas_fault_task(at, task);
    }
}

PAS_INLINE void pas_suspend(pas_at at) {
    if (PAS_RARELY(!strata_task_suspend(&pas_control))) {
        pas_fault_suspend(at);
    }
}

PAS_INLINE bool pas_finished(pas_at at, pas_pointer task) {
    if (PAS_RARELY(task == NULL)) {
        pas_fault_task(at, task);
    }
    return strata_task_get_state((strata_task *)task) == STRATA_TASK_FINISHED;
}

#endif

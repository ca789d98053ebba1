/* One pass of a trace's calls through a fresh heap, a batch at a time. */
#ifndef CLI_REPLAY_PASS_H
#define CLI_REPLAY_PASS_H

#include "cli/replay/allocator.h"
#include "cli/replay/spool.h"

/* A heap, and the trace to run on it. */
typedef struct replay_subject {
    const char *name;
    const allocator *allocator;
    const spool *trace;
    uint64_t limit;
} replay_subject;

typedef struct replay_pass {
    const replay_subject *subject;
    const char *activity;
    void *heap;
    void **blocks;  /* by slot */
    uint64_t first; /* the number of batch[0] in the trace, from 0 */
    uint64_t end;
    size_t count;
    heap_call batch[SPOOL_BATCH];
} replay_pass;

/* Starts a pass over the calls before `end`. Returns false if the heap cannot be made. */
bool pass_begin(replay_pass *pass, const replay_subject *subject, const char *activity,
                uint64_t end);
bool pass_next_batch(replay_pass *pass);
void pass_finish(replay_pass *pass);

/* Zeroed words, one a slot, that come from no allocator under test. Ends the process on failure. */
void *slot_table_create(const spool *trace);
void slot_table_destroy(const spool *trace, void *table);

/* Returns false if the heap refuses the call. */
static inline bool perform_call(const allocator *with, void *heap, void **blocks,
                                const heap_call *call) {
    void **slot = &blocks[call->slot];
    if (call->kind == EVENT_RELEASE) {
        with->release(heap, *slot);
        *slot = NULL;
        return true;
    }
    void *block = NULL;
    if (call->kind == EVENT_RESIZE) {
        block = with->reallocate(heap, *slot, call->size);
    } else if (call->alignment_bits == 0) {
        block = with->allocate(heap, call->size);
    } else {
        block = with->allocate_aligned(heap, call->size, (size_t)1 << call->alignment_bits);
    }
    if (block == NULL) {
        return false;
    }
    *slot = block;
    return true;
}

/* Performs batch[from] up to batch[to]. Returns false at the first that the heap refuses. */
bool pass_perform(replay_pass *pass, size_t from, size_t to);

#endif

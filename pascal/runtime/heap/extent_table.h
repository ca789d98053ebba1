/* Finding the extent of a pointer: what the files behind extent.h share. */
#ifndef PASCAL_RUNTIME_HEAP_EXTENT_TABLE_H
#define PASCAL_RUNTIME_HEAP_EXTENT_TABLE_H

#include "pascal/runtime/heap/extent.h"

typedef struct pas_extent {
    pas_pointer start;
    uint64_t bytes;
    pas_extent_kind kind;
    uint32_t site; /* of a variable's name, or of the call that freed a block */
} pas_extent;

/* An extent's tag picks its place here when it ends, so that a fault can say what became of it. */
enum { PAS_ENDED_EXTENTS = 256 };
extern pas_extent pas_ended[PAS_ENDED_EXTENTS];

/* Each counts the tags that it has given. */
extern uint64_t pas_blocks_tagged, pas_variables_tagged;

void pas_start_extents(void);

/* The live extent that a pointer leads into, or to the end of. */
pas_extent pas_extent_of(pas_pointer pointer);
pas_extent pas_block_extent(const pas_block *block);

/* extent_fault.c. `pointer` is the one that was followed, and `offset` is counted from it. */
PAS_FAULT void pas_fault_reach(pas_at at, pas_pointer pointer, uint64_t offset, uint64_t bytes);
PAS_FAULT void pas_fault_unended(pas_at at, pas_extent within);
PAS_FAULT void pas_fault_free(pas_at at, pas_pointer pointer, bool is_dispose);
/* For a pointer with no extent: whether it has only strayed from a live one. */
bool pas_has_strayed(pas_pointer pointer);
/* Lets a write to a constant, which the machine stops, be blamed on this place. */
void pas_note_constant_use(pas_at at);
void pas_catch_bad_addresses(void);

static inline bool pas_is_block(pas_extent_kind kind) {
    return kind == PAS_BLOCK || kind == PAS_GROWING_BLOCK;
}

/* The check word is the two halves of the tagged pointer, one over the other. */
static inline pas_pointer pas_block_pointer(const pas_block *block) {
    uint32_t untagged = pas_check_word((pas_pointer)(block + 1));
    return pas_tagged(block + 1, (block->header.check ^ untagged) >> (PAS_TAG_SHIFT - 32));
}

/* Keeps the cache right when an extent changes its size. */
static inline void pas_set_recent_size(pas_pointer start, uint64_t bytes) {
    size_t place = pas_tag_of(start) % PAS_RECENT_EXTENTS;
    for (size_t writes = 0; writes < 2; writes++) {
        if (pas_recent[writes][place].start == (uintptr_t)start) {
            pas_recent[writes][place].bytes = bytes;
        }
    }
}

static inline void pas_end_extent(pas_extent ended, bool may_be_cached) {
    if (may_be_cached) {
        pas_set_recent_size(ended.start, 0);
    }
    pas_ended[pas_tag_of(ended.start) % PAS_ENDED_EXTENTS] = ended;
}

#endif

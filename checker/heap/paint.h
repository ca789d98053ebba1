/* Painting bytes that the program must not write, and finding out whether it did. */
#ifndef CHECKER_HEAP_PAINT_H
#define CHECKER_HEAP_PAINT_H

#include "checker/layout.h"

#include <string.h>

typedef uint64_t paint_chunk __attribute__((vector_size(BLOCK_ALIGNMENT), may_alias));

#define PAINTED_WORD (0x0101010101010101U * PAINT)

static inline void paint(byte_range range) {
    if (range.start < range.end) {
        memset((void *)range.start, PAINT, range.end - range.start);
    }
}

/* Both ends are aligned, and the range is not empty. */
static inline bool is_slot_painted(uintptr_t start, uintptr_t end) {
    paint_chunk differences = {0};
    do {
        differences |= *(const paint_chunk *)start ^ PAINTED_WORD;
        start += sizeof(paint_chunk);
    } while (start < end);
    return (differences[0] | differences[1]) == 0;
}

/* The end is aligned, and the range is not empty. */
static inline bool is_canary_painted(uintptr_t start, uintptr_t end) {
    static const uint64_t ramp[] = {0, 0, ~0ULL, ~0ULL};
    size_t in_block = start % sizeof(paint_chunk);
    uintptr_t first = start - in_block;
    paint_chunk mask;
    memcpy(&mask, (const char *)ramp + sizeof mask - in_block, sizeof mask);
    paint_chunk differences = (*(const paint_chunk *)first ^ PAINTED_WORD) & mask;
    return (differences[0] | differences[1]) == 0 &&
           (first + sizeof mask == end || is_slot_painted(first + sizeof mask, end));
}

/* If the paint is damaged, reports the first such byte and paints the range again. `noticed` is
 * the stack of the call that is releasing the block, or 0. */
void inspect_paint(byte_range range, stack_id noticed, stack_id allocated);

/* The same for all the paint of a large or guarded block. */
void inspect_painted_parts(const span *own, arena_name arena, stack_id noticed);

#endif

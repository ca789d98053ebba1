/* The variations on splitting that textbooks pose, for .heap exercises. They are not public, and
 * not part of the firmware's copy. */
#ifndef LIB_INTERNAL_TEXTBOOK_H
#define LIB_INTERNAL_TEXTBOOK_H

#include <strata/heap.h>

/* `block` has just been cut from the low end of a hole, by a policy that merges, and the rest of
 * that hole follows it. */

/* Gives the block that rest as well. */
void strata_heap_take_whole_hole(strata_heap *heap, void *block);

/* Puts the block at the high end instead, and returns it. */
void *strata_heap_take_high_end(strata_heap *heap, void *block);

#endif

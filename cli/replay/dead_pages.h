#ifndef CLI_REPLAY_DEAD_PAGES_H
#define CLI_REPLAY_DEAD_PAGES_H

#include <stddef.h>

/* Gives the system each page of a heap that holds none of its control block, its top, its live
 * blocks or the headers on either side of them. Such pages read as zeros afterward. */
void drop_dead_pages(void *start, size_t footprint, void *const *blocks, size_t slots,
                     size_t (*usable_size)(void *heap, void *block), void *heap);

#endif

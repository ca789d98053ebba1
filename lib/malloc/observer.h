/* The way to watch every call at no cost to a program that is not watched.
 *
 * A heap that is opened while there is an observer keeps its bins empty, without room, and with no
 * reciprocal. Each fast path, inline ones too, then fails by a test that it makes anyway, and the
 * slow paths in block.c report to the observer. So set it before the first allocation.
 * Under a memory checker every heap is opened in that way. */
#ifndef LIB_MALLOC_OBSERVER_H
#define LIB_MALLOC_OBSERVER_H

#include <stddef.h>
#include <strata/pages.h>

/* Each is called with no lock held, and must not allocate from the heaps that it watches. `heap` is
 * the block's first-class heap, or NULL. A release is reported before it happens and an allocation
 * after, so the reports about one address are in order. A block that is resized by copying is
 * reported as an allocation and a release. Destroying a heap reports nothing. */
typedef struct {
    void (*allocated)(strata_pages *heap, void *block, size_t size, size_t alignment);
    void (*resized_in_place)(strata_pages *heap, void *block, size_t size);
    void (*releasing)(strata_pages *heap, void *block);
} malloc_observer;

/* `observer` must last as long as the process. */
void strata_malloc_observe(const malloc_observer *observer);

/* Makes lib/trace the observer if the program is traced. */
void strata_malloc_observe_if_traced(void);

/* NULL when there is none. */
const malloc_observer *strata_malloc_observer(void);

#endif

/* One bit for each slice of the arena, guarded by the arena's lock.
 *
 * ZEROED: a slice of a free span whose bit is clear reads as zero. One whose bit is set has been
 * used since the system last had it. The bits of other spans mean nothing. */
#ifndef LIB_MALLOC_ARENA_RESIDENCY_H
#define LIB_MALLOC_ARENA_RESIDENCY_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    size_t bytes; /* in slices whose bit is set */
    size_t first; /* from the start of the range to the first such slice */
    size_t reach; /* from the start of the range to the end of the last such slice */
} residency;

/* Ranges are whole slices. */
void strata_residency_mark(const char *start, size_t size, bool resident);
residency strata_residency_of(const char *start, size_t size);

#endif

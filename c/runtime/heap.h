/* The program's malloc and its kin. The C library's own blocks, such as a FILE, stay in the C
 * library's heap, so they never show as the program's leaks. */
#ifndef C_RUNTIME_HEAP_H
#define C_RUNTIME_HEAP_H

#include "c/runtime/frames.h"

#include <signal.h>

typedef struct c_tally {
    uint64_t objects, bytes;
} c_tally;

extern struct c_heap_counts { c_tally allocated, freed, collected, live, peak; } c_heap_counts;

extern volatile sig_atomic_t c_heap_is_busy;

/* Before the model starts, and after. */
void c_choose_heap(void);
bool c_heap_is_collected(void);
void c_start_heap(void);

uint64_t c_peak_footprint(void);
void c_record_footprint(void);

/* Under a collector, main's return brings one last collection. */
void c_collect_at_end(void);

/* `maker` is the function that the program called. Null, with errno set, if there is no memory. */
void *c_allocate(size_t bytes, size_t alignment, const char *maker);
void *c_reallocate(c_tagged old, size_t bytes, const char *maker);
void c_free(void *block);

/* After the run time has filled part of a block for the program. */
void c_note_filled(const void *start, size_t bytes);

/* The nth argument of the call in progress, which has this value. */
c_tagged c_argument(int number, const void *value);

#endif

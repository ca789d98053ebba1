/* Other mutators of the heap under test. */
#ifndef TESTS_LIB_GC_NEIGHBOURS_H
#define TESTS_LIB_GC_NEIGHBOURS_H

#include "support.h"

enum { THREADS = 3 };

typedef void thread_job(strata_gc_mutator *own, size_t number);

/* Runs the job in THREADS threads, while the test's own mutator blocks. */
void run_threads(thread_job *job);

/* Between these, other threads allocate, store and collect beside the test. */
void start_neighbours(void);
void stop_neighbours(void);

bool belongs_to_neighbours(const void *object);

#endif

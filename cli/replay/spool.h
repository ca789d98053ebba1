/* A trace's calls, decoded once into a temporary file that every pass then reads in batches. */
#ifndef CLI_REPLAY_SPOOL_H
#define CLI_REPLAY_SPOOL_H

#include "formats/heap_logs/heap_calls.h"

#include <stdio.h>

enum { SPOOL_BATCH = 4096 };

typedef struct spool {
    const char *path;
    FILE *calls;
    FILE *lines; /* the line of each call, if the trace is text */
    heap_calls_summary summary;
} spool;

/* Prints an error and returns false if the trace is refused. Close the spool either way. */
bool spool_open(spool *trace, const char *path);
void spool_close(spool *trace);

/* Reads up to SPOOL_BATCH calls from `first`, and before `end`. Returns how many. */
size_t spool_read(const spool *trace, uint64_t first, uint64_t end, heap_call *batch);

/* The line that a call came from, or 0. */
uint64_t spool_line_of(const spool *trace, uint64_t call);

#endif

/* Runs a job in a process of its own, so that each allocator starts from the same state and gives
 * all its memory back. */
#ifndef CLI_REPLAY_ISOLATE_H
#define CLI_REPLAY_ISOLATE_H

#include "support/child.h"

/* The job fills in `result` or prints an error and returns false. Its other effects are lost, but
 * for those on open files. `name` says what the job is, should it be killed. */
bool isolate(const char *name, child_job *job, const void *task, void *result, size_t result_size);

#endif

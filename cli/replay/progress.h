/* A line of progress on standard error, shown only on a terminal and once the work has lasted. */
#ifndef CLI_REPLAY_PROGRESS_H
#define CLI_REPLAY_PROGRESS_H

#include <stdint.h>
#include <time.h>

void progress_start(void);
void progress_show(const char *activity, const char *subject, double fraction);
void progress_clear(void);

static inline uint64_t nanoseconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

#endif

#include "lib/os/process.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static uint64_t read_clock(clockid_t clock) {
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

uint64_t strata_os_nanoseconds(void) {
    return read_clock(CLOCK_MONOTONIC);
}

uint64_t strata_os_thread_nanoseconds(void) {
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

static uint64_t stir(uint64_t state, uint64_t input) {
    state = (state ^ input) * 0x9e3779b97f4a7c15U;
    return state ^ state >> 29;
}

/* The system places the stack and the code at random. Asking it for random bytes instead would
 * be a call that some sandboxes punish. */
uint64_t strata_os_seed(void) {
    uint64_t seed = stir(0, strata_os_nanoseconds());
    seed = stir(seed, (uintptr_t)&seed);
    return stir(seed, (uintptr_t)strata_os_seed);
}

const char *strata_os_setting(const char *name) {
    const char *value = secure_getenv(name);
    return value != NULL && *value != '\0' ? value : NULL;
}

void strata_os_write_error(const char *text) {
    int saved = errno;
    size_t left = strlen(text);
    while (left > 0) {
        ssize_t written = write(STDERR_FILENO, text, left);
        if (written > 0) {
            text += written;
            left -= (size_t)written;
        } else if (written == 0 || errno != EINTR) {
            break;
        }
    }
    errno = saved;
}

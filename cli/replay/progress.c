#include "cli/replay/progress.h"

#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

enum { FIRST_DELAY = 300000000, DELAY = 100000000 };

static uint64_t next_time = UINT64_MAX;
static bool is_shown;

void progress_start(void) {
    if (isatty(STDERR_FILENO)) {
        next_time = nanoseconds_now() + FIRST_DELAY;
    }
}

void progress_show(const char *activity, const char *subject, double fraction) {
    uint64_t now = nanoseconds_now();
    if (now >= next_time) {
        fprintf(stderr, "\r\033[K%s %s: %.0f%%", activity, subject, 100 * fraction);
        next_time = now + DELAY;
        is_shown = true;
    }
}

void progress_clear(void) {
    if (is_shown) {
        fputs("\r\033[K", stderr);
    }
    is_shown = false;
}

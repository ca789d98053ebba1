/* A Turbo Pascal program's arguments, environment and clocks. */
#include "pascal/runtime/state.h"
#include "pascal/runtime/system/system.h"
#include "pascal/runtime/values/scratch.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

static pas_text text_of(const char *words) {
    return (pas_text){words != NULL ? words : "", words != NULL ? (int64_t)strlen(words) : 0};
}

void pas_raise(pas_at at, pas_text message) {
    pas_fault(at, "%.*s", (int)pas_clamp(message.length, 1000), message.at);
}

static pas_position calling_position(pas_at at) {
    const pas_program *program = pas_running.program;
    return pas_locate(program->source, program->sites[pas_blame(at).site].start);
}

pas_text pas_calling_file(pas_at at) {
    return text_of(basename(calling_position(at).path));
}

int64_t pas_calling_line(pas_at at) {
    return calling_position(at).line;
}

int64_t pas_paramcount(pas_at at) {
    (void)at;
    return pas_running.argument_count;
}

/* A program that was found through PATH is not told where. */
const char *pas_program_path(void) {
    static const char *path;
    const char *given = pas_running.argument_count >= 0 ? pas_running.arguments[-1] : "";
    if (path == NULL) {
        path = realpath(strchr(given, '/') != NULL ? given : "/proc/self/exe", NULL);
    }
    return path != NULL ? path : given;
}

bool pas_may_change(const char *path) {
    struct stat own;
    struct stat named;
    if (stat(path, &named) == 0 && stat(pas_program_path(), &own) == 0 &&
        own.st_dev == named.st_dev && own.st_ino == named.st_ino) {
        errno = ETXTBSY;
        return false;
    }
    return true;
}

pas_text pas_paramstr(pas_at at, int64_t number) {
    (void)at;
    if (number == 0) {
        return text_of(pas_program_path());
    }
    bool is_there = number > 0 && number <= pas_running.argument_count;
    return text_of(is_there ? pas_running.arguments[number - 1] : NULL);
}

pas_text pas_environment(pas_at at, pas_text name) {
    (void)at;
    pas_scratch_start();
    pas_scratch_add(name);
    return text_of(getenv(pas_scratch_text().at));
}

int64_t pas_milliseconds(pas_at at, bool is_local) {
    (void)at;
    struct timespec now;
    struct tm parts = {0};
    clock_gettime(is_local ? CLOCK_REALTIME : CLOCK_MONOTONIC, &now);
    if (is_local) {
        localtime_r(&now.tv_sec, &parts);
    }
    return (now.tv_sec + parts.tm_gmtoff) * 1000 + now.tv_nsec / 1000000;
}

void pas_sleep(pas_at at, int64_t milliseconds) {
    (void)at;
    pas_flush_files();
    nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000}, NULL);
}

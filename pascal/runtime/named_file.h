/* How Turbo Pascal's files fail: with a fault, or under {$I-} with a number for `ioresult`. */
#ifndef PASCAL_RUNTIME_NAMED_FILE_H
#define PASCAL_RUNTIME_NAMED_FILE_H

#include "pascal/runtime/stream.h"

enum {
    PAS_READ_PAST_END = 100,
    PAS_NOT_WRITTEN = 101,
    PAS_NOT_ASSIGNED = 102,
    PAS_NOT_OPEN = 103,
    PAS_NOT_A_NUMBER = 106,
};

void pas_file_failed(pas_at at, int code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* The same, for the reason in errno. */
void pas_system_failed(pas_at at, const char *action, const char *path);

#endif

/* The findings that a user has chosen not to hear of. docs/check.md gives the file's format. */
#ifndef CLI_CHECK_REPORT_SUPPRESSIONS_H
#define CLI_CHECK_REPORT_SUPPRESSIONS_H

#include <jansson.h>
#include <stdbool.h>

typedef struct suppression {
    const char *kind;
    char *pattern;
} suppression;

/* Adds to an stb_ds array. Returns false after printing an error. */
bool read_suppressions(const char *path, suppression **list);
void free_suppressions(suppression *list);

bool is_suppressed(const suppression *list, const char *kind, const json_t *stack);

#endif

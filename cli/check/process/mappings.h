/* A process's memory map, as /proc/PID/maps gives it, and the modules in it. */
#ifndef CLI_CHECK_PROCESS_MAPPINGS_H
#define CLI_CHECK_PROCESS_MAPPINGS_H

#include "cli/check/symbols/module.h"

typedef struct mapping {
    uintptr_t start, end;
    bool is_readable, is_writable, is_executable, is_file_start;
    char *path; /* empty for anonymous memory */
} mapping;

bool parse_mapping(const char *line, mapping *parsed);

/* The next two take an stb_ds array in the order of addresses. */

void free_mappings(mapping *mappings);

/* An stb_ds array that lasts as long as the command. Equal lists are the same array. */
const loaded_module *modules_in(const mapping *mappings);

#endif

/* What the system says of the process's own mappings. */
#ifndef TESTS_SMAPS_H
#define TESTS_SMAPS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Sums in bytes, over the anonymous mappings. */
typedef struct {
    size_t count;
    size_t addresses;
    size_t resident;
    size_t writable;       /* so charged under strict overcommit, and filled by mlockall */
    size_t dumped;         /* in a core file */
    size_t huge_wanted;    /* gets huge pages under the setting `madvise` */
    size_t huge_if_always; /* would get them under `always`, without having asked */
} mapping_totals;

static inline bool system_has_huge_pages(void) {
    return access("/sys/kernel/mm/transparent_hugepage", F_OK) == 0 && getpagesize() == 4096;
}

static inline void add_mapping(mapping_totals *totals, size_t size, const char *flags) {
    bool is_writable = strstr(flags, " wr") != NULL;
    bool is_wanted = strstr(flags, " hg") != NULL;
    bool is_forbidden = strstr(flags, " nh") != NULL;
    totals->count++;
    totals->addresses += size;
    totals->writable += is_writable ? size : 0;
    totals->dumped += strstr(flags, " dd") == NULL ? size : 0;
    totals->huge_wanted += is_wanted ? size : 0;
    totals->huge_if_always += is_writable && !is_wanted && !is_forbidden ? size : 0;
}

static inline mapping_totals read_smaps(void) {
    mapping_totals totals = {0};
    FILE *file = fopen("/proc/self/smaps", "r");
    char line[512];
    size_t size = 0; /* of the current mapping, or 0 if it is a file's */
    while (file != NULL && fgets(line, sizeof line, file) != NULL) {
        char *rest = NULL;
        uintptr_t start = strtoul(line, &rest, 16);
        if (*rest == '-') {
            size = strpbrk(line, "/[") == NULL ? strtoul(rest + 1, NULL, 16) - start : 0;
        } else if (size > 0 && strncmp(line, "Rss:", 4) == 0) {
            totals.resident += strtoul(line + 4, NULL, 10) * 1024;
        } else if (size > 0 && strncmp(line, "VmFlags:", 8) == 0) {
            add_mapping(&totals, size, line);
        }
    }
    if (file == NULL || fclose(file) != 0) {
        abort();
    }
    return totals;
}

#endif

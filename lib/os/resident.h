/* Which memory the program has touched. No call here changes errno. */
#ifndef LIB_OS_RESIDENT_H
#define LIB_OS_RESIDENT_H

#include "lib/os/range.h"

#include <stdbool.h>
#include <string.h>

/* From this size, asking the system about a block costs little beside writing to it. */
#define INSPECTED_BYTES ((size_t)256 << 10)

/* The most memory that the process has had resident; SIZE_MAX if that is not known. */
size_t strata_os_peak_resident_bytes(void);

/* What fraction of a range is in memory, judging by a few parts of a long one. A page that has only
 * been read counts too, though it takes none. */
double strata_os_resident_fraction(address_range range);

#define DENSE_FRACTION 0.875

static inline bool strata_os_is_dense(address_range range) {
    return strata_os_resident_fraction(range) >= DENSE_FRACTION;
}

/* Reading memory does not make it resident. `size` is not 0. */
static inline bool is_all_zero(const char *start, size_t size) {
    return start[0] == 0 && memcmp(start, start + 1, size - 1) == 0;
}

/* Zeroes memory, without making resident what was mostly untouched. */
void strata_os_clear(char *start, size_t size);

#endif

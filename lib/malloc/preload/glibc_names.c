/* The GNU C library's calls for tuning and inspecting the heap. */
#include <strata/malloc.h>

#include "lib/malloc/units.h"

#include <errno.h>
#include <limits.h>
#include <malloc.h>
#include <stdio.h>

#ifdef __GLIBC__

static strata_malloc_statistics statistics_now(void) {
    strata_malloc_statistics now;
    strata_malloc_get_statistics(&now, sizeof now);
    return now;
}

/* The C library's headers name the parameters in their own way.
 * NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

STRATA_API int malloc_trim(size_t keep) {
    return strata_malloc_trim(keep);
}

/* Parameters that only tune glibc's own structures are accepted and have no effect. */
STRATA_API int mallopt(int parameter, int value) {
    size_t bytes = value < 0 ? SIZE_MAX : (size_t)value;
    switch (parameter) {
    case M_TRIM_THRESHOLD:
        return strata_malloc_set_option(STRATA_MALLOC_KEEP_BYTES, bytes);
    case M_MMAP_THRESHOLD:
        return value >= 0 && strata_malloc_set_option(STRATA_MALLOC_MAPPING_BYTES, bytes);
    case M_MMAP_MAX:
        return value != 0 || strata_malloc_set_option(STRATA_MALLOC_MAPPING_BYTES, SIZE_MAX);
    case M_PERTURB:
        return value == 0;
    default:
        return 1;
    }
}

STRATA_API void malloc_stats(void) {
    strata_malloc_print_statistics();
}

/* The totals of glibc's report. It has no part for each heap. */
STRATA_API int malloc_info(int options, FILE *file) {
    if (options != 0) {
        errno = EINVAL;
        return -1;
    }
    strata_malloc_statistics now = statistics_now();
    fprintf(file,
            "<malloc version=\"1\">\n"
            "<total type=\"rest\" count=\"0\" size=\"%zu\"/>\n"
            "<total type=\"mmap\" count=\"%zu\" size=\"%zu\"/>\n"
            "<system type=\"current\" size=\"%zu\"/>\n"
            "<system type=\"max\" size=\"%zu\"/>\n"
            "<aspace type=\"total\" size=\"%zu\"/>\n"
            "</malloc>\n",
            now.footprint - smaller(now.footprint, now.live_bytes), now.mapping_blocks,
            now.mapping_bytes, now.footprint, now.peak_footprint, now.address_space);
    return 0;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

/* Both forms of mallinfo have these fields, in different widths. */
#define INFO_FIELDS(now, convert)                                                                  \
    .arena = convert((now).footprint - (now).mapping_bytes),                                       \
    .hblks = convert((now).mapping_blocks), .hblkhd = convert((now).mapping_bytes),                \
    .uordblks = convert((now).live_bytes - (now).mapping_bytes),                                   \
    .fordblks = convert((now).footprint - smaller((now).footprint, (now).live_bytes)),             \
    .keepcost = convert((now).kept_bytes)

static int at_most_int(size_t value) {
    return (int)smaller(value, INT_MAX);
}

STRATA_API struct mallinfo mallinfo(void) {
    strata_malloc_statistics now = statistics_now();
    return (struct mallinfo){INFO_FIELDS(now, at_most_int)};
}

#if __GLIBC_PREREQ(2, 33)
STRATA_API struct mallinfo2 mallinfo2(void) {
    strata_malloc_statistics now = statistics_now();
    return (struct mallinfo2){INFO_FIELDS(now, (size_t))};
}
#endif

#endif

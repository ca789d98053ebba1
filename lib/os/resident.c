#include "lib/os/resident.h"

#include "lib/os/checker.h"
#include "lib/os/memory.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum { PAGES_PER_PART = 512, MOST_PARTS = 8 };

enum { MOST_CLEARED_PARTS = 8 };
#define CLEARED_PART_BYTES ((size_t)2 << 20)

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

static size_t count_resident(char *start, size_t pages, size_t page_size) {
    unsigned char states[PAGES_PER_PART];
    int saved = errno;
    bool is_known = mincore(start, pages * page_size, states) == 0;
    errno = saved;
    size_t count = 0;
    for (size_t i = 0; is_known && i < pages; i++) {
        count += states[i] & 1;
    }
    return count;
}

size_t strata_os_peak_resident_bytes(void) {
    int saved = errno;
    struct rusage usage;
    bool is_known = getrusage(RUSAGE_SELF, &usage) == 0;
    errno = saved;
    return is_known ? (size_t)usage.ru_maxrss * 1024 : SIZE_MAX;
}

double strata_os_resident_fraction(address_range range) {
    size_t page_size = (size_t)sysconf(_SC_PAGESIZE);
    range = range_of_whole(range, page_size);
    size_t pages = range_size(range) / page_size;
    size_t parts = (pages + PAGES_PER_PART - 1) / PAGES_PER_PART;
    size_t inspected = least(parts, MOST_PARTS);
    size_t seen = 0;
    size_t resident = 0;
    /* From the end, which is the part most often left untouched, and no further if it is so. */
    for (size_t i = 0; i < inspected && (i < 2 || resident > 0); i++) {
        size_t end = pages - i * parts / inspected * PAGES_PER_PART;
        size_t count = least(end, PAGES_PER_PART);
        resident += count_resident(range.start + (end - count) * page_size, count, page_size);
        seen += count;
    }
    return seen > 0 ? (double)resident / (double)seen : 0;
}

static void clear_where_written(char *start, size_t size) {
    for (char *end = start + size; start < end;) {
        size_t part = least((size_t)(align_up(start + 1, SMALLEST_SYSTEM_PAGE) - start),
                            (size_t)(end - start));
        if (!is_all_zero(start, part)) {
            memset(start, 0, part);
        }
        start += part;
    }
}

/* A page that is not in memory may be in swap, so it is discarded rather than skipped. */
static void clear_or_discard(address_range range) {
    address_range pages = range_of_whole(range, strata_os_page_size());
    if (range_size(pages) > 0 && !strata_os_is_dense(pages) &&
        strata_os_discard(pages.start, range_size(pages))) {
        memset(range.start, 0, (size_t)(pages.start - range.start));
        memset(pages.end, 0, (size_t)(range.end - pages.end));
    } else {
        memset(range.start, 0, range_size(range));
    }
}

void strata_os_clear(char *start, size_t size) {
    if (size <= 2 * SMALLEST_SYSTEM_PAGE || checker_is_present()) {
        memset(start, 0, size);
        return;
    }
    if (size < INSPECTED_BYTES) {
        clear_where_written(start, size);
        return;
    }
    /* A block may be made of several that were used differently. */
    size_t part_bytes = size <= MOST_CLEARED_PARTS * CLEARED_PART_BYTES ? CLEARED_PART_BYTES : size;
    for (char *end = start + size; start < end;) {
        char *next = part_bytes < size ? align_up(start + 1, part_bytes) : end;
        next = next < end ? next : end;
        clear_or_discard((address_range){start, next});
        start = next;
    }
}

#include "cli/replay/dead_pages.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HEADER_BYTES = 16, CONTROL_BYTES = 1024 };

static int compare_addresses(const void *left, const void *right) {
    uintptr_t first = *(const uintptr_t *)left;
    uintptr_t second = *(const uintptr_t *)right;
    return (first > second) - (first < second);
}

static void drop_between(uintptr_t start, uintptr_t end) {
    uintptr_t page = (uintptr_t)getpagesize();
    start = (start + HEADER_BYTES + page - 1) / page * page;
    end = (end - HEADER_BYTES) / page * page;
    if (start < end) {
        madvise((void *)start, end - start, MADV_DONTNEED);
    }
}

void drop_dead_pages(void *start, size_t footprint, void *const *blocks, size_t slots,
                     size_t (*usable_size)(void *heap, void *block), void *heap) {
    uintptr_t *live = calloc(slots, sizeof *live);
    if (live == NULL) {
        return;
    }
    size_t count = 0;
    for (size_t slot = 0; slot < slots; slot++) {
        live[count] = (uintptr_t)blocks[slot];
        count += blocks[slot] != NULL;
    }
    qsort(live, count, sizeof *live, compare_addresses);
    uintptr_t dead_from = (uintptr_t)start + CONTROL_BYTES;
    for (size_t index = 0; index < count; index++) {
        drop_between(dead_from, live[index]);
        uintptr_t end = live[index] + usable_size(heap, (void *)live[index]);
        dead_from = end > dead_from ? end : dead_from;
    }
    drop_between(dead_from, (uintptr_t)start + footprint);
    free(live);
}

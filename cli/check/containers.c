#include "cli/check/containers.h"

#include "cli/command.h"

#include <sys/mman.h>
#include <unistd.h>

enum { HUGE_PAGE = 2 << 20 };

/* A graph's arrays are read at random, which is much quicker in huge pages. */
void *zeroed_array(size_t count, size_t size) {
    void *array = calloc(count + 1, size);
    if (array == NULL) {
        exit(command_error("there is not enough memory to examine the program"));
    }
    if (count * size >= HUGE_PAGE) {
        size_t to_page = -(uintptr_t)array % (size_t)getpagesize();
        madvise((char *)array + to_page, count * size - to_page, MADV_HUGEPAGE);
    }
    return array;
}

int compare_ranges(const void *left, const void *right) {
    return compare_numbers(*(const uintptr_t *)left, *(const uintptr_t *)right);
}

void *find_range(const void *items, size_t count, size_t size, uintptr_t address) {
    const uintptr_t *last_before = NULL;
    for (size_t low = 0, high = count; low < high;) {
        size_t middle = (low + high) / 2;
        const uintptr_t *range = (const uintptr_t *)((const char *)items + middle * size);
        if (range[0] <= address) {
            last_before = range;
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return last_before != NULL && address < last_before[1] ? (void *)last_before : NULL;
}

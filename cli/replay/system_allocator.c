/* The C library's malloc. Its footprint is how far it has moved the program break past the blocks
 * that this process had already, plus the blocks that it has mapped elsewhere. */
#include "cli/replay/allocator.h"

#include <limits.h>
#include <malloc.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct system_heap {
    uintptr_t start;
    uint64_t mapped;
    uint64_t peak_footprint;
} system_heap;

static void *open_heap(const char *name, uint64_t limit) {
    static system_heap heap;
    (void)name;
    (void)limit;
    heap = (system_heap){.start = (uintptr_t)sbrk(0) - mallinfo2().arena + mallinfo2().uordblks};
    return &heap;
}

static void close_heap(void *heap, void **blocks, size_t slots) {
    (void)heap;
    for (size_t slot = 0; slot < slots; slot++) {
        free(blocks[slot]);
    }
    mallopt(M_PERTURB, 0); /* any option makes glibc merge the blocks that it has cached */
}

static void *allocate(void *heap, size_t size) {
    (void)heap;
    return malloc(size);
}

static void *allocate_aligned(void *heap, size_t size, size_t alignment) {
    (void)heap;
    return memalign(alignment, size);
}

static void *reallocate(void *heap, void *block, size_t size) {
    (void)heap;
    return realloc(block, size == 0 ? 1 : size);
}

static void release(void *heap, void *block) {
    (void)heap;
    free(block);
}

static uint64_t account(void *context, void *block, bool is_arriving) {
    extern char end; /* of the program's data, above which the break starts */
    system_heap *heap = context;
    uintptr_t limit = (uintptr_t)sbrk(0);
    uint64_t size = malloc_usable_size(block) + sizeof(size_t);
    if ((uintptr_t)block < (uintptr_t)&end || (uintptr_t)block >= limit) {
        heap->mapped += is_arriving ? size : -size;
    }
    uint64_t footprint = (limit > heap->start ? limit - heap->start : 0) + heap->mapped;
    heap->peak_footprint = footprint > heap->peak_footprint ? footprint : heap->peak_footprint;
    return size;
}

static heap_figures figures(void *heap) {
    return (heap_figures){.peak_footprint = ((system_heap *)heap)->peak_footprint};
}

static void keep_memory(void) {
    enum { LARGEST_MMAP_THRESHOLD = 32 << 20 };
    mallopt(M_TRIM_THRESHOLD, INT_MAX);
    mallopt(M_MMAP_THRESHOLD, LARGEST_MMAP_THRESHOLD);
}

const allocator system_allocator = {
    .open = open_heap,
    .close = close_heap,
    .allocate = allocate,
    .allocate_aligned = allocate_aligned,
    .reallocate = reallocate,
    .release = release,
    .account = account,
    .figures = figures,
    .keep_memory = keep_memory,
    .ignores_limit = true,
};

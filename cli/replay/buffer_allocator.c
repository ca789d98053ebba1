/* The policies of strata/heap.h. The build compiles this file twice: the second time it defines
 * STRATA_HEAP_MODEL_BASE, and renames the library's calls to those of a copy with 32-bit words. */
#include "cli/replay/allocator.h"
#include "cli/replay/dead_pages.h"

#include <strata/heap.h>
#include <sys/mman.h>

#ifdef STRATA_HEAP_MODEL_BASE
uintptr_t STRATA_HEAP_MODEL_BASE;
#define WORD_BYTES sizeof(uint32_t)
#define LARGEST_BUFFER ((UINT64_C(1) << 30) - 4096)
#else
#define WORD_BYTES sizeof(void *)
#define LARGEST_BUFFER ((UINT64_C(1) << 37) - 4096)
#endif

/* A control block starts with the hooks and one more pointer, which are wider in a model than on
 * the target. The excess lies before the buffer, so that every block is where the target has it. */
#define EXCESS ((sizeof(strata_heap_hooks) / sizeof(void *) + 1) * (sizeof(void *) - WORD_BYTES))

/* A buffer that is this well aligned gives the same results wherever it lies. */
enum { BUFFER_ALIGNMENT = 2 << 20 };

/* Every heap of the process is made in one buffer, so only the first meets page faults. */
static unsigned char *buffer;
static uint64_t buffer_size;
static bool is_never_free;
static uint64_t swept_footprint;

static void reserve_buffer(void) {
    for (uint64_t size = LARGEST_BUFFER; buffer == NULL && size > 4096; size = size / 4 * 3) {
        void *mapping = mmap(NULL, size + BUFFER_ALIGNMENT, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (mapping != MAP_FAILED) {
            buffer = (unsigned char *)(((uintptr_t)mapping | (BUFFER_ALIGNMENT - 1)) + 1);
            buffer_size = size;
        }
    }
#ifdef STRATA_HEAP_MODEL_BASE
    STRATA_HEAP_MODEL_BASE = (uintptr_t)buffer - 0x20000000;
#endif
}

static void *open_heap(const char *name, uint64_t limit) {
    const strata_heap_policy *policy = strata_heap_policy_named(name);
    reserve_buffer();
    is_never_free = policy == strata_heap_never_free();
    swept_footprint = 0;
    uint64_t size = limit < buffer_size ? limit : buffer_size;
    return buffer == NULL ? NULL : strata_heap_create(policy, buffer - EXCESS, size + EXCESS, NULL);
}

static void *allocate(void *heap, size_t size) {
    return strata_heap_allocate(heap, size);
}

static void *allocate_aligned(void *heap, size_t size, size_t alignment) {
    return strata_heap_allocate_aligned(heap, size, alignment);
}

static void *reallocate(void *heap, void *block, size_t size) {
    return strata_heap_reallocate(heap, block, size);
}

static void release(void *heap, void *block) {
    strata_heap_release(heap, block);
}

static uint64_t account(void *heap, void *block, bool is_arriving) {
    (void)is_arriving;
    return strata_heap_usable_size(heap, block) + WORD_BYTES;
}

static heap_figures figures(void *heap) {
    return (heap_figures){
        .peak_footprint = strata_heap_statistic(heap, STRATA_HEAP_PEAK_FOOTPRINT) - EXCESS,
        .control = strata_heap_statistic(heap, STRATA_HEAP_CONTROL_BYTES) - EXCESS,
        .searches = strata_heap_statistic(heap, STRATA_HEAP_ALLOCATIONS),
        .search_steps = strata_heap_statistic(heap, STRATA_HEAP_SEARCH_STEPS),
        .longest_search = strata_heap_statistic(heap, STRATA_HEAP_LONGEST_SEARCH),
    };
}

static free_space space(void *heap) {
    free_space left = {.capacity = strata_heap_statistic(heap, STRATA_HEAP_CAPACITY) - EXCESS};
    if (is_never_free) { /* `tidy` has wiped headers, so it cannot be walked */
        left.free_bytes =
            left.capacity - figures(heap).control - strata_heap_statistic(heap, STRATA_HEAP_USED);
    } else {
        left.free_bytes = strata_heap_statistic(heap, STRATA_HEAP_FREE_BYTES);
        left.largest_request = strata_heap_statistic(heap, STRATA_HEAP_LARGEST_FREE);
    }
    return left;
}

static size_t usable_size(void *heap, void *block) {
    return strata_heap_usable_size(heap, block);
}

/* never-free would hold memory in proportion to the whole trace. It does not read a released block
 * again, so the pages that hold nothing else can go. */
static void tidy(void *heap, void **blocks, size_t slots) {
    uint64_t footprint = is_never_free ? figures(heap).peak_footprint : 0;
    if (footprint > swept_footprint + (2 << 20) + 256 * slots) {
        drop_dead_pages(buffer, footprint, blocks, slots, usable_size, heap);
        swept_footprint = footprint;
    }
}

const allocator buffer_allocator = {
    .open = open_heap,
    .allocate = allocate,
    .allocate_aligned = allocate_aligned,
    .reallocate = reallocate,
    .release = release,
    .account = account,
    .figures = figures,
    .space = space,
    .tidy = tidy,
};

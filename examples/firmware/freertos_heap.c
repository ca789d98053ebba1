/* FreeRTOS's heap on a strata heap. Compile it with strata_heap.c, in place of heap_1.c to
 * heap_4.c. It takes configTOTAL_HEAP_SIZE bytes, and must not be called from an interrupt. */
#include "FreeRTOS.h"
#include "strata_heap.h"
#include "task.h"

#include <string.h>

#if configAPPLICATION_ALLOCATED_HEAP == 1
extern uint8_t ucHeap[configTOTAL_HEAP_SIZE];
#else
static _Alignas(8) uint8_t ucHeap[configTOTAL_HEAP_SIZE];
#endif

static void stop_on_misuse(strata_heap_misuse misuse, const void *address, void *context) {
    (void)context;
    (void)misuse;
    (void)address;
    configASSERT(0);
}

static strata_heap *heap;
static size_t allocations, frees;
static size_t least_free;

static size_t statistic(strata_heap_measure measure) {
    return (size_t)strata_heap_statistic(heap, measure);
}

static size_t free_bytes(void) {
    return statistic(STRATA_HEAP_CAPACITY) - statistic(STRATA_HEAP_CONTROL_BYTES) -
           statistic(STRATA_HEAP_USED);
}

/* The scheduler stays suspended until xTaskResumeAll. */
static void lock_heap(void) {
    static const strata_heap_hooks hooks = {.misuse = stop_on_misuse};
    vTaskSuspendAll();
    if (heap == NULL) {
        heap = strata_heap_create(strata_heap_tlsf(), ucHeap, configTOTAL_HEAP_SIZE, &hooks);
        configASSERT(heap != NULL);
        least_free = free_bytes();
    }
}

/* Both trace hooks get a block's usable size, so that a tracer's sums come back to zero. */
void *pvPortMalloc(size_t size) {
    lock_heap();
    void *block = size == 0 ? NULL : strata_heap_allocate_aligned(heap, size, portBYTE_ALIGNMENT);
    if (block != NULL) {
        size_t left = free_bytes();
        least_free = left < least_free ? left : least_free;
        allocations++;
    }
    traceMALLOC(block, block != NULL ? strata_heap_usable_size(heap, block) : size);
    (void)xTaskResumeAll();
#if configUSE_MALLOC_FAILED_HOOK == 1
    if (block == NULL) {
        vApplicationMallocFailedHook();
    }
#endif
    return block;
}

void *pvPortCalloc(size_t count, size_t size) {
    size_t total = size != 0 && count > SIZE_MAX / size ? SIZE_MAX : count * size;
    void *block = pvPortMalloc(total);
    return block == NULL ? NULL : memset(block, 0, total);
}

void vPortFree(void *block) {
    if (block == NULL) {
        return;
    }
    lock_heap();
    size_t size = strata_heap_usable_size(heap, block);
    if (size != 0) { /* else releasing it reports the misuse */
        traceFREE(block, size);
        frees++;
#if configHEAP_CLEAR_MEMORY_ON_FREE == 1
        memset(block, 0, size);
#endif
    }
    strata_heap_release(heap, block);
    (void)xTaskResumeAll();
}

size_t xPortGetFreeHeapSize(void) {
    lock_heap();
    size_t left = free_bytes();
    (void)xTaskResumeAll();
    return left;
}

size_t xPortGetMinimumEverFreeHeapSize(void) {
    lock_heap();
    size_t least = least_free;
    (void)xTaskResumeAll();
    return least;
}

void xPortResetHeapMinimumEverFreeHeapSize(void) {
    lock_heap();
    least_free = free_bytes();
    (void)xTaskResumeAll();
}

static bool count_free_block(void *block, size_t size, bool is_used, void *context) {
    HeapStats_t *stats = context;
    (void)block;
    if (!is_used) {
        if (stats->xNumberOfFreeBlocks++ == 0 || size < stats->xSizeOfSmallestFreeBlockInBytes) {
            stats->xSizeOfSmallestFreeBlockInBytes = size;
        }
        if (size > stats->xSizeOfLargestFreeBlockInBytes) {
            stats->xSizeOfLargestFreeBlockInBytes = size;
        }
    }
    return true;
}

void vPortGetHeapStats(HeapStats_t *stats) {
    lock_heap();
    *stats = (HeapStats_t){.xAvailableHeapSpaceInBytes = free_bytes(),
                           .xMinimumEverFreeBytesRemaining = least_free,
                           .xNumberOfSuccessfulAllocations = allocations,
                           .xNumberOfSuccessfulFrees = frees};
    (void)strata_heap_walk(heap, count_free_block, stats);
    (void)xTaskResumeAll();
}

/* The first call makes the heap. */
void vPortInitialiseBlocks(void) {
}

/* For an application that starts the scheduler again. */
void vPortHeapResetState(void) {
    heap = NULL;
    allocations = frees = 0;
}

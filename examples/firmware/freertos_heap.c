/* FreeRTOS's heap on a strata heap. Compile it with strata_heap.c, in place of heap_1.c to
 * heap_5.c. It takes configTOTAL_HEAP_SIZE bytes, and must not be called from an interrupt. */
#include "FreeRTOS.h"
#include "strata_heap.h"
#include "task.h"

#include <string.h>

static void stop_on_misuse(strata_heap_misuse misuse, const void *address, void *context) {
    (void)context;
    (void)misuse;
    (void)address;
    configASSERT(0);
}

/* The scheduler stays suspended until xTaskResumeAll. */
static strata_heap *lock_heap(void) {
    static const strata_heap_hooks hooks = {.misuse = stop_on_misuse};
    static _Alignas(8) unsigned char memory[configTOTAL_HEAP_SIZE];
    static strata_heap *heap;
    vTaskSuspendAll();
    if (heap == NULL) {
        heap = strata_heap_create(strata_heap_tlsf(), memory, sizeof memory, &hooks);
        configASSERT(heap != NULL);
    }
    return heap;
}

void *pvPortMalloc(size_t size) {
    void *block = strata_heap_allocate_aligned(lock_heap(), size, portBYTE_ALIGNMENT);
    traceMALLOC(block, size);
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
    strata_heap *heap = lock_heap();
    traceFREE(block, strata_heap_usable_size(heap, block));
    strata_heap_release(heap, block);
    (void)xTaskResumeAll();
}

static size_t bytes_left_beside(strata_heap_measure used) {
    const strata_heap *heap = lock_heap();
    uint64_t left = strata_heap_statistic(heap, STRATA_HEAP_CAPACITY) -
                    strata_heap_statistic(heap, STRATA_HEAP_CONTROL_BYTES) -
                    strata_heap_statistic(heap, used);
    (void)xTaskResumeAll();
    return (size_t)left;
}

size_t xPortGetFreeHeapSize(void) {
    return bytes_left_beside(STRATA_HEAP_USED);
}

size_t xPortGetMinimumEverFreeHeapSize(void) {
    return bytes_left_beside(STRATA_HEAP_PEAK_USED);
}

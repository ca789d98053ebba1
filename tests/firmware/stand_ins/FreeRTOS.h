/* What examples/firmware/freertos_heap.c takes from FreeRTOS. */
#ifndef TESTS_FIRMWARE_STAND_INS_FREERTOS_H
#define TESTS_FIRMWARE_STAND_INS_FREERTOS_H

#include <stddef.h>

#define configTOTAL_HEAP_SIZE 16384
#define configUSE_MALLOC_FAILED_HOOK 1
#define configASSERT(condition) (failed_assertions += !(condition))
#define portBYTE_ALIGNMENT 8
#define traceMALLOC(block, size) (traced_bytes += (block) != NULL ? (size) : 0)
#define traceFREE(block, size) (traced_bytes -= (size))

extern int failed_assertions;
extern size_t traced_bytes;

typedef struct {
    size_t xAvailableHeapSpaceInBytes;
    size_t xSizeOfLargestFreeBlockInBytes;
    size_t xSizeOfSmallestFreeBlockInBytes;
    size_t xNumberOfFreeBlocks;
    size_t xMinimumEverFreeBytesRemaining;
    size_t xNumberOfSuccessfulAllocations;
    size_t xNumberOfSuccessfulFrees;
} HeapStats_t;

void *pvPortMalloc(size_t size);
void *pvPortCalloc(size_t count, size_t size);
void vPortFree(void *block);
size_t xPortGetFreeHeapSize(void);
size_t xPortGetMinimumEverFreeHeapSize(void);
void xPortResetHeapMinimumEverFreeHeapSize(void);
void vPortGetHeapStats(HeapStats_t *stats);
void vPortInitialiseBlocks(void);
void vPortHeapResetState(void);
void vApplicationMallocFailedHook(void);

#endif

/* What examples/firmware/freertos_heap.c takes from FreeRTOS. */
#ifndef TESTS_FIRMWARE_STAND_INS_FREERTOS_H
#define TESTS_FIRMWARE_STAND_INS_FREERTOS_H

#include <stddef.h>

#define configTOTAL_HEAP_SIZE 16384
#define configUSE_MALLOC_FAILED_HOOK 1
#define configASSERT(condition) (failed_assertions += !(condition))
#define portBYTE_ALIGNMENT 8
#define traceMALLOC(block, size)
#define traceFREE(block, size)

extern int failed_assertions;

void *pvPortMalloc(size_t size);
void *pvPortCalloc(size_t count, size_t size);
void vPortFree(void *block);
size_t xPortGetFreeHeapSize(void);
size_t xPortGetMinimumEverFreeHeapSize(void);
void vApplicationMallocFailedHook(void);

#endif

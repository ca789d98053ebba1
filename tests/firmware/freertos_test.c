#include "FreeRTOS.h"
#include "task.h"
#include "tests/unit.h"

#include <string.h>

int failed_assertions;
size_t traced_bytes;
static int suspensions;
static int failed_allocations;

void vTaskSuspendAll(void) {
    suspensions++;
}

long xTaskResumeAll(void) {
    assert_int_equal(suspensions--, 1);
    return 0;
}

void vApplicationMallocFailedHook(void) {
    assert_int_equal(suspensions, 0);
    failed_allocations++;
}

static void the_example_serves_counts_and_reports(void **state) {
    size_t at_first = xPortGetFreeHeapSize();
    unsigned char *block = pvPortMalloc(1000);
    (void)state;
    memset(block, 0xFF, 1000);
    assert_int_equal(xPortGetFreeHeapSize(), at_first - 1008);
    vPortFree(block);
    assert_int_equal(xPortGetFreeHeapSize(), at_first);
    assert_int_equal(xPortGetMinimumEverFreeHeapSize(), at_first - 1008);
    vPortFree(block);
    assert_int_equal(failed_assertions, 1);

    assert_ptr_equal(pvPortCalloc(10, 100), block);
    assert_int_equal(block[999], 0);
    assert_null(pvPortMalloc(configTOTAL_HEAP_SIZE));
    assert_null(pvPortCalloc(SIZE_MAX / 2 + 2, 2));
    assert_int_equal(failed_allocations, 2);
}

static void the_trace_hooks_agree_and_the_statistics_add_up(void **state) {
    HeapStats_t stats;
    (void)state;
    vPortHeapResetState();
    traced_bytes = 0;
    void *first = pvPortMalloc(101);
    void *second = pvPortMalloc(1);
    size_t least = xPortGetFreeHeapSize();
    vPortFree(first);
    vPortFree(NULL);
    vPortGetHeapStats(&stats);
    assert_int_equal(stats.xAvailableHeapSpaceInBytes, least + 112);
    assert_int_equal(stats.xMinimumEverFreeBytesRemaining, least);
    assert_int_equal(stats.xNumberOfFreeBlocks, 2);
    assert_int_equal(stats.xSizeOfSmallestFreeBlockInBytes, 108);
    assert_int_equal(stats.xSizeOfLargestFreeBlockInBytes, least - 4);
    assert_int_equal(stats.xNumberOfSuccessfulAllocations, 2);
    assert_int_equal(stats.xNumberOfSuccessfulFrees, 1);

    vPortFree(second);
    assert_int_equal(traced_bytes, 0);
    xPortResetHeapMinimumEverFreeHeapSize();
    assert_int_equal(xPortGetMinimumEverFreeHeapSize(), xPortGetFreeHeapSize());
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_example_serves_counts_and_reports),
        cmocka_unit_test(the_trace_hooks_agree_and_the_statistics_add_up)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

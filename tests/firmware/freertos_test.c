#include "FreeRTOS.h"
#include "task.h"
#include "tests/unit.h"

#include <string.h>

int failed_assertions;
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

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_example_serves_counts_and_reports)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

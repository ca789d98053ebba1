#ifndef TESTS_FIRMWARE_STAND_INS_TASK_H
#define TESTS_FIRMWARE_STAND_INS_TASK_H

void vTaskSuspendAll(void);
long xTaskResumeAll(void);

#endif

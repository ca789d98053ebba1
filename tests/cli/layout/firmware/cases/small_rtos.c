/* As much of FreeRTOS's outside as strata reads, for a Cortex-M3 or M4F, and an application that
 * creates its tasks in several ways. It is never run. */
#include <stdint.h>

#define APART __attribute__((noinline))
#define USE(bytes)                                                                                 \
    volatile char buffer[bytes];                                                                   \
    buffer[0] = 0

typedef void task_function(void *);

__attribute__((used)) uint32_t *volatile pxCurrentTCB;
static uint32_t memory[4096];
static uint32_t *unused = memory;

APART uint32_t *pxPortInitialiseStack(uint32_t *top, task_function *code, void *parameter) {
    top[-2] = (uint32_t)(uintptr_t)code;
    top[-8] = (uint32_t)(uintptr_t)parameter;
    return top - 16;
}

void xTaskCreate(task_function *pxTaskCode, const char *pcName, uint16_t uxStackDepth,
                 void *pvParameters) {
    unused += uxStackDepth;
    *unused = (uint32_t)(uintptr_t)pcName;
    pxCurrentTCB = pxPortInitialiseStack(unused, pxTaskCode, pvParameters);
}

__attribute__((naked)) void PendSV_Handler(void) {
    __asm__("mrs r0, psp; ldr r3, =pxCurrentTCB\n"
#ifdef __ARM_FP
            "tst lr, #16; it eq; vstmdbeq r0!, {s16-s31}\n"
#endif
            "stmdb r0!, {r4-r11, lr}; str r0, [r3]; ldr r0, [r3]; ldmia r0!, {r4-r11, lr}\n"
            "msr psp, r0; bx lr; .ltorg");
}

void (*volatile callbacks[2])(void);
volatile float level;

static void blink(void) {
    USE(16);
}

static void light(void *unread) {
    USE(96);
    callbacks[1]();
}

static void filter(void *unread) {
    USE(200);
    level = level * 2;
}

static void first_row(void *unread) {
    USE(8);
}

static void second_row(void *unread) {
    USE(400);
}

static const struct {
    task_function *code;
    const char *name;
    uint16_t words;
} rows[] = {{first_row, "first", 70}, {second_row, "second", SECOND_WORDS}};

APART static void start_task(const char *name, task_function *code, unsigned bytes) {
    xTaskCreate(code, name, bytes / 4, 0);
}

int main(void) {
    callbacks[1] = blink;
    xTaskCreate(light, "light", 300, 0);
    start_task("filter", filter, 1000);
#ifdef FROM_TABLE
    for (unsigned index = 0; index < 2; index++) {
        xTaskCreate(rows[index].code, rows[index].name, rows[index].words, 0);
    }
#endif
#ifdef UNTRACED
    xTaskCreate((task_function *)callbacks[0], "any", 100, 0);
#endif
    return 0;
}

void Reset_Handler(void);

__attribute__((used, section(".vectors"))) void (*const vectors[16])(void) = {
    (void (*)(void))0x20001000, Reset_Handler, [14] = PendSV_Handler};

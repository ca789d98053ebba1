/* FreeRTOS, and CMSIS-RTOS2 on top of it. */
#include "formats/firmware/system/kernels.h"

#include <string.h>

#define DEPTH "uxStackDepth|usStackDepth|ulStackDepth"
#define BY_ARGUMENTS                                                                               \
    WORD, {                                                                                        \
        {.name = "pxTaskCode", .is_function = true}, {.name = DEPTH, .position = 2},               \
            {.name = "pcName", .position = 1, .is_optional = true},                                \
            {.name = "pvParameters", .position = 3, .is_optional = true},                          \
    }
#define BY_DEFINITION                                                                              \
    WORD, {                                                                                        \
        {"pxTaskDefinition", 0, true, 0, false, false},                                            \
            {"pxTaskDefinition", 0, true, 2 * WORD, false, false},                                 \
            {"pxTaskDefinition", 0, true, WORD, true, false},                                      \
            {"pxTaskDefinition", 0, true, 3 * WORD, true, false},                                  \
    }

/* One that calls another comes first. */
static const creator creators[] = {
    {"osThreadNew",
     1,
     {{.name = "func", .is_function = true},
      {"attr", 2, true, 5 * WORD, false, false},
      {"attr", 2, true, 0, true, false},
      {.name = "argument", .position = 1, .is_optional = true}}},
    {"xTaskCreate", BY_ARGUMENTS},
    {"xTaskCreateStatic", BY_ARGUMENTS},
    {"xTaskCreateAffinitySet", BY_ARGUMENTS},
    {"xTaskCreateStaticAffinitySet", BY_ARGUMENTS},
    {"xTaskCreateRestricted", BY_DEFINITION},
    {"xTaskCreateRestrictedStatic", BY_DEFINITION},
};

static const char *const creation[] = {"prvCreateTask", "prvCreateStaticTask",
                                       "prvInitialiseNewTask", "pxPortInitialiseStack", NULL};

static const char *const switching[] = {"prvPortStartFirstTask",
                                        "vPortStartFirstTask",
                                        "vStartFirstTask",
                                        "xPortStartFirstTask",
                                        "vRestoreContextOfFirstTask",
                                        "prvRestoreContextOfFirstTask",
                                        "xPortStartScheduler",
                                        NULL};

/* Without DWARF, a call that was inlined cannot be found. That happens to any under LTO, and else
 * only to the one in the kernel's own file, which creates the idle task. */
static void check_all_found(program *read, kernel *running) {
    const image_symbol *last_step = image_find(&read->image, "pxPortInitialiseStack");
    const image_symbol *idle = image_find(&read->image, "prvIdleTask");
    ptrdiff_t number = idle != NULL ? function_around(read, idle->address) : NO_FUNCTION;
    if (number == NO_FUNCTION) {
        return;
    }
    const image_symbol *resume = image_find(&read->image, "xTaskResumeAll");
    bool is_whole =
        last_step != NULL && last_step->file == NULL && resume != NULL && resume->file == NULL;
    if (!is_whole && debug_function_at(&read->debug, idle->address) == NULL) {
        arrput(running->unknown_tasks,
               ((code_remark){(size_t)number, idle->address,
                              "link-time optimisation hides where tasks are created, unless the "
                              "kernel is compiled with -g"}));
    }
    bool has_idle = false;
    for (size_t index = 0; index < arrlenu(running->tasks); index++) {
        has_idle |= running->tasks[index].function == (size_t)number;
    }
    if (!has_idle) {
        kernel_add_task(running, (task){(size_t)number, NULL, 0});
    }
}

bool find_freertos(program *read, kernel *running, flow_hints *hints) {
    if (image_find(&read->image, "pxCurrentTCB") == NULL &&
        image_find(&read->image, "pxCurrentTCBs") == NULL) {
        return false;
    }
    const image_symbol *interrupt_stack = image_find(&read->image, "xISRStack");
    running->name = "FreeRTOS";
    running->reserved = read->target->stack_alignment; /* it rounds the last word's address down */
    running->interrupt_stack = interrupt_stack != NULL ? interrupt_stack->size : 0;
    running->starts_without_floats = running->has_only_context = true;
    for (size_t index = 0; index < sizeof creators / sizeof *creators; index++) {
        add_created_tasks(read, running, hints, &creators[index], hints->task_creation);
        add_ranges_of(read, creators[index].name, &hints->task_creation);
    }
    check_all_found(read, running);
    add_named_ranges(read, creation, &hints->task_creation);
    add_named_ranges(read, switching, &running->switching);
    return true;
}

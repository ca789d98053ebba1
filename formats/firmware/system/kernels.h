/* The kernel that a program runs on, and its tasks. */
#ifndef FORMATS_FIRMWARE_SYSTEM_KERNELS_H
#define FORMATS_FIRMWARE_SYSTEM_KERNELS_H

#include "formats/firmware/flow/flow.h"
#include "formats/firmware/system/arguments.h"
#include "formats/firmware/system/interrupts.h"

typedef struct task {
    size_t function;
    const char *name; /* in the image, or null */
    uint64_t size;    /* of its stack in bytes; 0 if it is not known */
} task;

/* Starts as {0}. The arrays are stb_ds's. */
typedef struct kernel {
    const char *name; /* null if none is recognised */
    task *tasks;
    code_remark *unknown_tasks;
    address_range *switching;  /* code besides the handlers that moves to another stack */
    ptrdiff_t task_wrapper;    /* calls each task's function, on the task's stack; or NO_FUNCTION */
    ptrdiff_t handler_wrapper; /* likewise for handlers; it is taken to call only these */
    size_t *wrapped_handlers;
    uint32_t reserved;        /* bytes of each stack that the task cannot use */
    uint32_t interrupt_stack; /* its size, if the handlers have a stack of their own */
    uint32_t main_stack;
    bool starts_without_floats; /* each task has the basic exception frame until it uses them */
    bool has_only_context;      /* its trap handler leaves nothing else on a task's stack */
} kernel;

/* A function that creates a task. The wanted arguments are in this order. */
enum { TASK_FUNCTION, TASK_SIZE, TASK_NAME, FIRST_TASK_ARGUMENT };

typedef struct creator {
    const char *name;
    uint32_t size_unit;
    wanted_argument wanted[MOST_WANTED];
} creator;

void find_kernel(program *read, interrupts *found, kernel *running, flow_hints *hints);
void kernel_release(kernel *running);

/* For the kernels' own files. */
void kernel_add_task(kernel *running, task added);
void add_created_tasks(program *read, kernel *running, flow_hints *hints, const creator *creates,
                       const address_range *skipped);
void add_named_ranges(program *read, const char *const *names, address_range **ranges);
const char *text_at(const program *read, uint32_t address);

/* Each returns false if the program has no such kernel. */
bool find_freertos(program *read, kernel *running, flow_hints *hints);
bool find_zephyr(program *read, interrupts *found, kernel *running, flow_hints *hints);

#endif

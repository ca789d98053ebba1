#include "formats/firmware/system/kernels.h"

#include <string.h>

enum { LONGEST_TASK_NAME = 64 };

const char *text_at(const program *read, uint32_t address) {
    uint32_t byte = 0;
    uint32_t length = 0;
    while (address != 0 && length < LONGEST_TASK_NAME &&
           read_constant(read, address + length, 1, &byte) && byte >= ' ') {
        length++;
    }
    return length > 0 && byte == 0 && image_bytes(&read->image, address, length + 1) != NULL
               ? (const char *)image_bytes(&read->image, address, length + 1)
               : NULL;
}

/* Tasks that run one function on stacks of one size are alike. */
void kernel_add_task(kernel *running, task added) {
    for (size_t index = 0; index < arrlenu(running->tasks); index++) {
        if (running->tasks[index].function == added.function &&
            running->tasks[index].size == added.size) {
            return;
        }
    }
    arrput(running->tasks, added);
}

/* DWARF gives a function's address with or without its Thumb bit. */
static ptrdiff_t function_given(const program *read, constant given) {
    return given.is_known && given.number != 0
               ? function_pointed_to(read, given.number | read->target->code_bit)
               : NO_FUNCTION;
}

void add_created_tasks(program *read, kernel *running, flow_hints *hints, const creator *creates,
                       const address_range *skipped) {
    call_values *calls = find_arguments(read, creates->name, creates->wanted, skipped);
    for (size_t index = 0; index < arrlenu(calls); index++) {
        const constant *values = calls[index].values;
        ptrdiff_t started = function_given(read, values[TASK_FUNCTION]);
        if (started != NO_FUNCTION) {
            kernel_add_task(
                running,
                (task){(size_t)started,
                       values[TASK_NAME].is_known ? text_at(read, values[TASK_NAME].number) : NULL,
                       values[TASK_SIZE].is_known
                           ? (uint64_t)values[TASK_SIZE].number * creates->size_unit
                           : 0});
        } else if (!values[TASK_FUNCTION].is_known || values[TASK_FUNCTION].number != 0) {
            arrput(running->unknown_tasks,
                   ((code_remark){calls[index].host, calls[index].address,
                                  "it creates a task whose function cannot be traced"}));
        }
        for (int each = FIRST_TASK_ARGUMENT; each < MOST_WANTED; each++) {
            if (function_given(read, values[each]) != NO_FUNCTION) {
                arrput(hints->escaped, (size_t)function_given(read, values[each]));
            }
        }
    }
    arrfree(calls);
}

void add_named_ranges(program *read, const char *const *names, address_range **ranges) {
    for (; *names != NULL; names++) {
        add_ranges_of(read, *names, ranges);
    }
}

/* The names that the linker scripts of CMSIS, ST, Nordic, picolibc, SiFive and others give it. */
static uint32_t declared_main_stack(const program *read, uint32_t first_stack_pointer) {
    static const char *const ends[][2] = {{"__StackLimit", "__StackTop"},
                                          {"__stack_limit", "__stack"},
                                          {"_sstack", "_estack"},
                                          {"__stack_start__", "__stack_end__"},
                                          {"__stack_bottom", "__stack_top"},
                                          {"_stack_bottom", "_stack_top"}};
    static const char *const sizes[] = {"_Min_Stack_Size", "__stack_size", "__stack_size__",
                                        "__STACK_SIZE"};
    const firmware_image *image = &read->image;
    const image_symbol *array =
        first_stack_pointer != 0 ? image_object_at(image, first_stack_pointer - 1) : NULL;
    if (array != NULL && strcasestr(array->name, "stack") != NULL) {
        return first_stack_pointer - array->address;
    }
    for (size_t index = 0; index < sizeof ends / sizeof *ends; index++) {
        const image_symbol *low = image_find(image, ends[index][0]);
        const image_symbol *high = image_find(image, ends[index][1]);
        if (low != NULL && high != NULL && low->address < high->address) {
            return high->address - low->address;
        }
    }
    for (size_t index = 0; index < sizeof sizes / sizeof *sizes; index++) {
        const image_symbol *size = image_find(image, sizes[index]);
        if (size != NULL && !size->is_typed) {
            return size->address;
        }
    }
    return 0;
}

void find_kernel(program *read, interrupts *found, kernel *running, flow_hints *hints) {
    running->task_wrapper = running->handler_wrapper = NO_FUNCTION;
    running->main_stack = declared_main_stack(read, found->first_stack_pointer);
    if (!find_freertos(read, running, hints)) {
        find_zephyr(read, found, running, hints);
    }
    for (size_t index = 0; index < arrlenu(running->tasks); index++) {
        arrput(hints->tasks, running->tasks[index].function);
    }
}

void kernel_release(kernel *running) {
    arrfree(running->tasks);
    arrfree(running->unknown_tasks);
    arrfree(running->switching);
    arrfree(running->wrapped_handlers);
}

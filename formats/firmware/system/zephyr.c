/* Zephyr, whose image has a symbol for each option of its configuration. */
#include "formats/firmware/system/kernels.h"

#include <string.h>

/* Every thread goes through it. */
static const creator setup = {"z_setup_new_thread",
                              1,
                              {{.name = "entry", .position = 3, .is_function = true},
                               {.name = "stack_size", .position = 2},
                               {.name = "name", .position = 9, .is_optional = true},
                               {.name = "p1", .position = 4, .is_optional = true},
                               {.name = "p2", .position = 5, .is_optional = true},
                               {.name = "p3", .position = 6, .is_optional = true}}};

static const char *const static_creation[] = {"z_init_static_threads", NULL};

static const char *const creation[] = {"z_setup_new_thread", "z_impl_k_thread_create",
                                       "arch_new_thread", "arch_switch_to_main_thread", NULL};

static const char *const switching[] = {
    "arch_switch_to_main_thread",  "z_riscv_switch",   "z_arm_reset", "__initialize", "__reset",
    "z_arm_interrupt_stack_setup", "arch_kernel_init", NULL};

/* The start of struct _static_thread_data. */
enum { STATIC_STACK_SIZE = 2 * WORD, STATIC_ENTRY = 3 * WORD };

/* An entry of _sw_isr_table is an argument and a handler. */
enum { ISR_ENTRY = 2 * WORD };

static uint32_t option(const program *read, const char *name) {
    const image_symbol *symbol = image_find(&read->image, name);
    return symbol != NULL ? symbol->address : 0;
}

static ptrdiff_t function_called(const program *read, const char *name) {
    const image_symbol *symbol = image_find(&read->image, name);
    return symbol != NULL ? function_around(read, symbol->address) : NO_FUNCTION;
}

/* K_THREAD_DEFINE(NAME, ...) defines _k_thread_data_NAME. */
static void add_static_threads(program *read, kernel *running, flow_hints *hints) {
    static const char prefix[] = "_k_thread_data_";
    for (size_t index = 0; index < arrlenu(read->image.objects); index++) {
        const image_symbol *object = &read->image.objects[index];
        uint32_t size = 0;
        uint32_t entry = 0;
        if (strncmp(object->name, prefix, strlen(prefix)) != 0 ||
            !image_read(&read->image, object->address + STATIC_STACK_SIZE, WORD, &size) ||
            !image_read(&read->image, object->address + STATIC_ENTRY, WORD, &entry)) {
            continue;
        }
        ptrdiff_t started = function_pointed_to(read, entry);
        if (started != NO_FUNCTION) {
            kernel_add_task(running, (task){(size_t)started, object->name + strlen(prefix), size});
            arrput(hints->private_data, ((address_range){object->address + STATIC_ENTRY, WORD}));
        } else {
            arrput(running->unknown_tasks,
                   ((code_remark){(size_t)running->task_wrapper,
                                  read->functions[running->task_wrapper].address,
                                  "a thread's static definition has an unknown form"}));
        }
    }
}

/* The loop over the static definitions may be inlined in the main thread, which creates no other.
 */
static void add_created_threads(program *read, kernel *running, flow_hints *hints) {
    address_range *skipped = NULL;
    add_named_ranges(read, static_creation, &skipped);
    if (skipped == NULL) {
        add_ranges_of(read, "bg_thread_main", &skipped);
    }
    add_created_tasks(read, running, hints, &setup, skipped);
    arrfree(skipped);
    if (running->tasks == NULL || option(read, "CONFIG_USERSPACE") != 0) {
        arrput(running->unknown_tasks,
               ((code_remark){
                   (size_t)running->task_wrapper, read->functions[running->task_wrapper].address,
                   running->tasks == NULL
                       ? "link-time optimisation hides where threads are created, unless the "
                         "kernel is compiled with -g"
                       : "user threads also have privileged stacks, which are not checked"}));
    }
}

/* On RISC-V it starts on the thread's stack, so it must count whichever handlers nest. */
static void count_wrapper_once(interrupts *found, size_t wrapper) {
    for (size_t index = 0; index < arrlenu(found->handlers); index++) {
        if (found->handlers[index].function == wrapper) {
            found->handlers[index].vectors = 1;
            found->handlers[index].is_fixed |= found->is_nesting_manual;
        }
    }
}

/* One wrapper stands in every vector, and calls the handler that a second table names. Each of
 * those is a handler of its own, on the interrupt stack; the wrapper then stands for the unused
 * ones. */
static void unwrap_handlers(program *read, interrupts *found, kernel *running, flow_hints *hints) {
    const image_symbol *table = image_find(&read->image, "_sw_isr_table");
    ptrdiff_t wrapper = function_called(read, "_isr_wrapper");
    wrapper = wrapper != NO_FUNCTION ? wrapper : function_called(read, "__irq_wrapper");
    ptrdiff_t spurious = function_called(read, "z_irq_spurious");
    if (table == NULL || image_bytes(&read->image, table->address, table->size) == NULL ||
        wrapper == NO_FUNCTION || option(read, "CONFIG_DYNAMIC_INTERRUPTS") != 0) {
        return;
    }
    bool has_spurious = false;
    running->handler_wrapper = wrapper;
    count_wrapper_once(found, (size_t)wrapper);
    for (uint32_t offset = 0; table->size - offset >= ISR_ENTRY; offset += ISR_ENTRY) {
        uint32_t word = 0;
        image_read(&read->image, table->address + offset + WORD, WORD, &word);
        ptrdiff_t served = function_pointed_to(read, word);
        if (served == NO_FUNCTION) {
            continue;
        }
        arrput(hints->private_data, ((address_range){table->address + offset + WORD, WORD}));
        arrput(hints->roots, (size_t)served);
        if (served == spurious && has_spurious) {
            continue;
        }
        has_spurious |= served == spurious;
        if (served == spurious) {
            arrput(running->wrapped_handlers, (size_t)served);
        } else {
            add_handler(found, (size_t)served, false)->wrapper =
                read->functions[wrapper].walked.size;
        }
    }
}

/* What the kernel takes from a thread's stack: its thread-local variables, a random gap, and the
 * larger guard that a thread with floating-point registers needs. */
static uint32_t reserved_bytes(const program *read) {
    uint32_t alignment = read->target->stack_alignment;
    uint32_t bytes = option(read, "CONFIG_STACK_POINTER_RANDOM");
    if (option(read, "CONFIG_THREAD_LOCAL_STORAGE") != 0) {
        bytes += read->image.thread_local_bytes + 2 * WORD;
    }
    if (option(read, "CONFIG_FPU_SHARING") != 0 && option(read, "CONFIG_MPU_STACK_GUARD") != 0) {
        bytes += option(read, "CONFIG_MPU_STACK_GUARD_MIN_SIZE_FLOAT");
    }
    bytes += option(read, "CONFIG_STACK_SENTINEL") != 0 ? WORD : 0;
    return (bytes + alignment - 1) / alignment * alignment;
}

bool find_zephyr(program *read, interrupts *found, kernel *running, flow_hints *hints) {
    ptrdiff_t wrapper = function_called(read, "z_thread_entry");
    if (wrapper == NO_FUNCTION) {
        return false;
    }
    running->name = "Zephyr";
    running->task_wrapper = wrapper;
    running->reserved = reserved_bytes(read);
    running->main_stack = option(read, "CONFIG_ISR_STACK_SIZE");
    arrput(hints->tasks, (size_t)wrapper);
    if (function_called(read, "z_thread_entry_wrapper") != NO_FUNCTION) {
        arrput(hints->tasks, (size_t)function_called(read, "z_thread_entry_wrapper"));
    }
    add_created_threads(read, running, hints);
    add_static_threads(read, running, hints);
    unwrap_handlers(read, found, running, hints);
    add_named_ranges(read, creation, &hints->task_creation);
    add_named_ranges(read, switching, &running->switching);
    return true;
}

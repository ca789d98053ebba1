#include "formats/firmware/system/interrupts.h"

handler *add_handler(interrupts *found, size_t function, bool is_fixed) {
    for (size_t index = 0; index < arrlenu(found->handlers); index++) {
        if (found->handlers[index].function == function) {
            found->handlers[index].vectors++;
            found->handlers[index].is_fixed |= is_fixed;
            return &found->handlers[index];
        }
    }
    arrput(found->handlers, ((handler){function, 1, 0, is_fixed}));
    return &arrlast(found->handlers);
}

void add_start(interrupts *found, size_t function) {
    for (size_t index = 0; index < arrlenu(found->starts); index++) {
        if (found->starts[index] == function) {
            return;
        }
    }
    arrput(found->starts, function);
}

void interrupts_release(interrupts *found) {
    arrfree(found->starts);
    arrfree(found->handlers);
    arrfree(found->tables);
    arrfree(found->unknown_handlers);
}

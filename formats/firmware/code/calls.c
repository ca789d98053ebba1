/* Calls, tail calls and returns. */
#include "formats/firmware/code/walker.h"

#include <string.h>

enum { MOST_NESTED_SUBROUTINES = 4, MOST_ARGUMENT_WORDS = 256 };

/* Cortex-M leaves a handler, or the non-secure state, by a jump to an address from here up. */
static const uint32_t first_magic_return = 0xFE000000;

static const value unknown = {UNKNOWN_NODE, 0};

/* Null if the callee is not walked yet: it is then part of a cycle, or the caller is walked again.
 */
static const frame *summary_of(walker *walking, ptrdiff_t callee) {
    function *functions = walking->running.program->functions;
    if (callee != NO_FUNCTION && !functions[callee].is_started) {
        arrput(functions[walking->index].likely_callees, (size_t)callee);
        walking->lacks_callee = true;
    }
    return callee != NO_FUNCTION && functions[callee].is_walked ? &functions[callee].walked : NULL;
}

/* clang's outliner cuts pieces out of functions that keep to no calling convention. */
static bool is_subroutine(walker *walking, ptrdiff_t callee) {
    const function *called = &walking->running.program->functions[callee];
    const frame *summary = summary_of(walking, callee);
    return (summary != NULL && summary->is_subroutine) || is_switch_helper(called) ||
           strstr(function_symbol(called), "OUTLINED_FUNCTION_") != NULL;
}

/* A compiler passes a null by way of any register that a test has shown to hold one. */
static void pass(machine *running, frame_call *call, uint32_t position, value passed,
                 bool may_differ) {
    for (int index = 0; index < KEPT_BOUNDS; index++) {
        const bound *known = &running->state.bounds[index];
        passed = is_same(known->bounded, passed) && known->most == 0 && !may_differ
                     ? (value){NUMBER_NODE, 0}
                     : passed;
    }
    arrput(running->out->arguments, ((argument){position, passed, may_differ}));
    call->argument_count++;
}

static void pass_stack_word(machine *running, frame_call *call, value place, value passed) {
    value stack_pointer = running->state.registers[running->target->stack_pointer];
    uint32_t position = FIRST_STACK_POSITION + (place.offset - stack_pointer.offset) / WORD;
    pass(running, call, position, passed, is_shared_slot(running, place));
}

/* Any word on the stack may be an argument of a callee that is not known, or that uses va_arg. */
static void pass_all(machine *running, frame_call *call) {
    const target *processor = running->target;
    value stack_pointer = running->state.registers[processor->stack_pointer];
    for (int index = 0; index < processor->argument_count; index++) {
        int number = processor->first_argument + index;
        pass(running, call, (uint32_t)number, running->state.registers[number], false);
    }
    uint32_t next = stack_pointer.offset;
    for (size_t index = 0; index < arrlenu(running->state.slots); index++) {
        slot word = running->state.slots[index];
        if (word.place.node != stack_pointer.node) {
            continue;
        }
        if (is_saved_register(running, word.held) ||
            word.place.offset - next > WORD * MOST_ARGUMENT_WORDS) {
            break;
        }
        pass_stack_word(running, call, word.place, word.held);
    }
    if (call->is_jump && is_same(stack_pointer, (value){STACK_NODE, 0})) {
        running->out->forwards_arguments = true;
    }
}

static void pass_used(walker *walking, frame_call *call, const frame *summary) {
    machine *running = &walking->running;
    value stack_pointer = running->state.registers[running->target->stack_pointer];
    for (size_t index = 0; index < arrlenu(summary->parameters); index++) {
        uint32_t position = summary->nodes[summary->parameters[index]].position;
        value place = plus(stack_pointer, WORD * (position - FIRST_STACK_POSITION));
        if (position >= FIRST_STACK_POSITION) {
            const slot *written = machine_find_slot(&running->state, place);
            pass_stack_word(running, call, place,
                            written != NULL ? written->held : initial_slot(running, place));
        } else if (position - (uint32_t)running->target->first_argument <
                   (uint32_t)running->target->argument_count) {
            pass(running, call, position, running->state.registers[position], false);
        } else if (bit(running->target->caller_saved, position) &&
                   (int)position != running->target->return_address) { /* as a static chain is */
            machine_escape(running, running->state.registers[position]);
        }
    }
    int32_t end = (int32_t)(stack_pointer.offset + summary->argument_bytes);
    if (stack_pointer.node == STACK_NODE && !call->is_jump && summary->argument_bytes > 0 &&
        end > walking->arguments_end) {
        walking->arguments_end = end;
    }
}

/* gcc keeps values in caller-saved registers across a call that it knows to leave them alone. */
static void take_results(machine *running, frame_call *call, const frame *summary) {
    const target *processor = running->target;
    uint32_t changed = summary != NULL ? summary->changed : processor->caller_saved;
    for (int number = 0; number < processor->register_count; number++) {
        value *held = &running->state.registers[number];
        unsigned result = (unsigned)(number - processor->first_argument);
        if (!bit(changed, (unsigned)number) || number == processor->stack_pointer) {
            continue;
        }
        running->ordinal = running->ordinal / MOST_REGISTERS * MOST_REGISTERS + MOST_REGISTERS;
        if (result < RESULT_REGISTERS) {
            *held = machine_define(running, (node){.kind = NODE_RESULT});
            call->results[result] = held->node;
        } else if (bit(processor->caller_saved, (unsigned)number)) {
            *held = unknown;
        } else {
            *held = machine_reload(running, *held, unknown);
        }
    }
    running->state.compared[0] = running->state.compared[1] = unknown;
}

static bool returns_twice(const function *callee) {
    return strstr(function_symbol(callee), "setjmp") != NULL;
}

/* Returns whether the callee may return. */
static bool make_call(walker *walking, ptrdiff_t callee, value destination, bool is_jump) {
    machine *running = &walking->running;
    const frame *summary = summary_of(walking, callee);
    frame_call call = {.address = running->address,
                       .depth = machine_depth(running),
                       .callee = callee,
                       .destination = destination,
                       .first_argument = (uint32_t)arrlenu(running->out->arguments),
                       .is_jump = is_jump,
                       .is_certain = !running->state.has_branched && walking->cases == NULL};
    if (running->is_recording &&
        (summary == NULL || summary->reads_any_argument || summary->forwards_arguments)) {
        pass_all(running, &call);
    } else if (running->is_recording) {
        pass_used(walking, &call, summary);
    }
    take_results(running, &call, summary);
    walking->calls_setjmp |=
        callee != NO_FUNCTION && returns_twice(&running->program->functions[callee]);
    if (running->is_recording) {
        arrput(running->out->calls, call);
    }
    return summary == NULL || summary->returns;
}

static void leave(walker *walking) {
    machine *running = &walking->running;
    const target *processor = running->target;
    frame *out = running->out;
    if (!running->is_recording) {
        return;
    }
    out->returns = true;
    for (int number = 0; number < processor->register_count; number++) {
        value held = running->state.registers[number];
        unsigned result = (unsigned)(number - processor->first_argument);
        if (is_same(held, (value){FIRST_PARAMETER_NODE + (uint32_t)number, 0}) ||
            number == processor->stack_pointer || number == processor->return_address ||
            (number == processor->global_pointer && number != 0)) {
            continue;
        }
        out->changed |= 1U << number;
        if (result < RESULT_REGISTERS) {
            arrput(
                out->results[result],
                ((frame_use){running->address, out->nodes[held.node].is_stack ? unknown : held}));
        } else if (!bit(processor->caller_saved, (unsigned)number)) {
            machine_escape(running, held);
        }
    }
}

/* How far above its place at entry the stack pointer is; 0 on another stack. */
static int32_t excess(const machine *running) {
    value stack_pointer = running->state.registers[running->target->stack_pointer];
    return stack_pointer.node == STACK_NODE ? (int32_t)stack_pointer.offset : 0;
}

static bool is_return_address(const machine *running, value destination) {
    uint32_t number = destination.node - FIRST_PARAMETER_NODE;
    return (number == (uint32_t)running->target->return_address && destination.offset == 0) ||
           (is_constant(destination) && destination.offset >= first_magic_return);
}

static void follow_return(walker *walking) {
    machine *running = &walking->running;
    if (excess(running) < 0) {
        machine_flaw(running, FLAW_LEFT_ON_STACK);
    }
    running->out->is_subroutine |= running->is_recording && excess(running) != 0;
    leave(walking);
}

/* RISC-V's millicode returns through t0. */
static bool is_other_link(const machine *running, value destination) {
    const target *processor = running->target;
    uint32_t number = destination.node - FIRST_PARAMETER_NODE;
    return number < (uint32_t)processor->register_count &&
           number - (uint32_t)processor->first_argument >= (uint32_t)processor->argument_count;
}

/* The callee returns to wherever the link register points. */
static void follow_tail_call(walker *walking, ptrdiff_t callee, value destination) {
    machine *running = &walking->running;
    value *link = &running->state.registers[running->target->return_address];
    value back = *link;
    running->out->is_subroutine |=
        running->is_recording && (excess(running) > 0 || is_other_link(running, destination));
    if (!make_call(walking, callee, destination, true)) {
        return;
    }
    *link = (value){DEAD_NODE, 0};
    if (is_constant(back) ||
        (is_return_address(running, back) && (callee != NO_FUNCTION || excess(running) == 0))) {
        follow_jump(walking, back);
    } else {
        leave(walking);
    }
}

/* Nordic's delay loop, for one, is a constant array of instructions. */
static bool leads_to_code(const program *read, uint32_t pointer) {
    uint32_t address = pointer & ~1U;
    uint32_t ignored = 0;
    const image_symbol *object = image_object_at(&read->image, address);
    if (object != NULL && pointer == (object->address | read->target->code_bit) &&
        object->size <= UINT8_MAX) {
        for (uint32_t offset = 0;
             offset < object->size && read_constant(read, address + offset, 1, &ignored);
             offset++) {
            *byte_facts(read, address + offset) |= BYTE_IS_CALLED_DATA;
        }
    }
    return image_is_code(&read->image, address) || has_fact(read, address, BYTE_IS_CALLED_DATA);
}

static void follow_known_jump(walker *walking, value destination) {
    const program *read = walking->running.program;
    uint32_t address = destination.offset & ~1U;
    ptrdiff_t callee = function_pointed_to(read, address | read->target->code_bit);
    uint32_t inner = walking->here.context;
    bool is_back = inner != 0 && walking->contexts[inner - 1].return_address == address;
    if (address == walking->end && callee == NO_FUNCTION && !is_back &&
        debug_is_compiled(&walking->running.program->debug, walking->start)) {
        return; /* to __builtin_unreachable */
    }
    if (callee != NO_FUNCTION && (size_t)callee != walking->index && !is_back &&
        !is_subroutine(walking, callee)) {
        follow_tail_call(walking, callee, destination);
    } else if (is_back || leads_to_code(read, destination.offset)) {
        walking->running.state.follows_call = is_back;
        walk_to_address(walking, address);
    } else {
        follow_tail_call(walking, NO_FUNCTION, destination);
    }
}

void follow_jump(walker *walking, value destination) {
    machine *running = &walking->running;
    if (is_return_address(running, destination)) {
        follow_return(walking);
    } else if (is_constant(destination)) {
        follow_known_jump(walking, destination);
    } else if (destination.node != DEAD_NODE && !follow_switch(walking, destination, false)) {
        walking->has_computed_jump = true;
        for (size_t index = 0; index < arrlenu(walking->labels); index++) {
            walk_to_address(walking, walking->labels[index]);
        }
        bool is_goto = walk_to_cases(walking) && machine_depth(running) > 0 &&
                       debug_is_compiled(&running->program->debug, walking->start);
        if (!is_goto) {
            follow_tail_call(walking, NO_FUNCTION, destination);
        }
    }
}

/* Returns false if subroutines nest too deeply, as they do when one calls itself. */
static bool enter_subroutine(walker *walking, uint32_t return_address, bool is_counted_apart) {
    uint32_t outer = walking->here.context;
    unsigned nesting = 0;
    for (uint32_t each = outer; each != 0; each = walking->contexts[each - 1].outer) {
        nesting++;
    }
    size_t index = 0;
    while (index < arrlenu(walking->contexts) &&
           (walking->contexts[index].return_address != return_address ||
            walking->contexts[index].outer != outer)) {
        index++;
    }
    if (index == arrlenu(walking->contexts)) {
        arrput(walking->contexts, ((context){return_address, outer, is_counted_apart}));
    }
    walking->here.context = (uint32_t)index + 1;
    return nesting < MOST_NESTED_SUBROUTINES;
}

static void follow_subroutine(walker *walking, const instruction *step, ptrdiff_t callee,
                              uint32_t address) {
    machine *running = &walking->running;
    bool is_helper =
        callee != NO_FUNCTION && is_switch_helper(&running->program->functions[callee]);
    if (is_helper && running->is_recording) {
        arrput(running->out->calls,
               ((frame_call){
                   .address = step->address, .depth = machine_depth(running), .callee = callee}));
    }
    if (enter_subroutine(walking, step->address + step->length, is_helper)) {
        walk_to(walking, (position){address, walking->here.context, 0, ALWAYS});
    } else {
        machine_flaw(running, FLAW_UNREADABLE);
    }
}

/* An exception leaves the callee for a landing pad, with two values in the result registers. */
static void return_from_call(walker *walking, const instruction *step, bool returns) {
    machine *running = &walking->running;
    uint32_t depth = machine_depth(running);
    running->state.registers[running->target->return_address] = (value){DEAD_NODE, 0};
    walking->deepest_call = depth > walking->deepest_call ? depth : walking->deepest_call;
    running->state.follows_call = true;
    walking->has_dead_end |= !returns;
    if (returns) {
        walk_on(walking, step);
    }
    if (walking->landing_pads != NULL && depth == walking->deepest_call) {
        for (int result = 0; result < RESULT_REGISTERS; result++) {
            running->state.registers[running->target->first_argument + result] = unknown;
        }
        running->state.follows_call = false;
        walk_to(walking, (position){UNWINDER, 0, 0, ALWAYS});
    }
}

/* A call of a label within the function is a far jump, or a subroutine of hand-written code. */
void follow_call(walker *walking, const instruction *step) {
    machine *running = &walking->running;
    const program *read = running->program;
    value destination = machine_read(running, step->destination);
    uint32_t address = destination.offset & ~1U;
    bool is_code = is_constant(destination) && leads_to_code(read, destination.offset);
    ptrdiff_t callee =
        is_code ? function_pointed_to(read, address | read->target->code_bit) : NO_FUNCTION;
    uint32_t next = step->address + step->length;
    running->state.registers[step->link] = (value){ADDRESS_NODE, next | read->target->code_bit};
    if (is_constant(destination) && destination.offset == 0 && step->destination.source >= 0) {
        return_from_call(walking, step, true); /* of a weak function that nothing defines */
    } else if (is_code && callee == NO_FUNCTION && address > walking->start &&
               address < walking->end) {
        if (has_fact(read, next, BYTE_STARTS_INSTRUCTION)) {
            walk_add_label(walking, next);
        }
        walk_to_address(walking, address);
    } else if (is_code && (callee == NO_FUNCTION || step->link != read->target->return_address ||
                           is_subroutine(walking, callee))) {
        follow_subroutine(walking, step, callee, address);
    } else if (!is_constant(destination) && follow_switch(walking, destination, true)) {
        walk_add_label(walking, next);
    } else {
        return_from_call(walking, step, make_call(walking, callee, destination, false));
    }
}

/* The processor puts a return address and a status word on the secure stack. The callee runs on a
 * stack of its own. */
void follow_non_secure_call(walker *walking, const instruction *step) {
    machine *running = &walking->running;
    frame_call ignored = {0};
    uint32_t depth = machine_depth(running) + 2 * WORD;
    if (running->is_recording && depth > running->out->size) {
        running->out->size = depth;
    }
    take_results(running, &ignored, NULL);
    for (int result = 0; result < RESULT_REGISTERS; result++) {
        running->state.registers[running->target->first_argument + result] = unknown;
    }
    return_from_call(walking, step, true);
}

#include "formats/firmware/analysis.h"

#include "formats/firmware/debug/names.h"
#include "formats/firmware/system/libraries.h"

#include <dwarf.h>
#include <inttypes.h>
#include <string.h>

code_place code_place_at(analysis *state, size_t index, uint32_t address) {
    debug_function *described =
        debug_function_at(&state->read.debug, state->read.functions[index].address);
    return (code_place){address, debug_line(described, address, state->table->pool)};
}

static bool is_start(const analysis *state, size_t index) {
    for (size_t each = 0; each < arrlenu(state->found.starts); each++) {
        if (state->found.starts[each] == index) {
            return true;
        }
    }
    return false;
}

static bool is_handler(const analysis *state, size_t index) {
    for (size_t each = 0; each < arrlenu(state->found.handlers); each++) {
        if (state->found.handlers[each].function == index) {
            return true;
        }
    }
    return false;
}

/* Under a kernel that only the options describe, any code that loads the stack pointer is its own.
 */
bool is_switching(const analysis *state, size_t index, uint32_t address) {
    const frame *walked = &state->read.functions[index].walked;
    bool has_kernel = state->running.name != NULL || state->options->tasks != NULL;
    bool moves = walked->switches_tasks;
    for (size_t each = 0; each < arrlenu(walked->flaws); each++) {
        moves |= walked->flaws[each].kind == FLAW_OTHER_STACK ||
                 walked->flaws[each].kind == FLAW_FIXED_STACK;
    }
    if (!moves || is_in_ranges(state->unwinding, address) ||
        is_in_ranges(state->running.switching, address)) {
        return moves;
    }
    return is_handler(state, index)
               ? has_kernel || walked->switches_tasks
               : has_kernel && (walked->switches_tasks || state->running.name == NULL);
}

static bool is_excused(const analysis *state, size_t index, frame_flaw flaw) {
    bool is_move = flaw.kind == FLAW_OTHER_STACK || flaw.kind == FLAW_FIXED_STACK;
    bool is_library =
        is_in_ranges(state->start_up, flaw.address) || is_in_ranges(state->unwinding, flaw.address);
    return (is_library && (is_move || flaw.kind == FLAW_COMPUTED_SIZE)) ||
           (is_move && (is_start(state, index) || is_switching(state, index, flaw.address)));
}

static void add_obstacles(analysis *state, size_t index, routine_code *code) {
    static const char *const reasons[] = {
        [FLAW_UNREADABLE] = "it holds code that cannot be decoded",
        [FLAW_UNREACHED] = "it holds a call to which no path can be found",
        [FLAW_COMPUTED_SIZE] = "the stack pointer moves by an amount that is not constant",
        [FLAW_LOOP] = "the stack grows in a loop",
        [FLAW_OTHER_STACK] = "it moves to another stack",
        [FLAW_FIXED_STACK] = "it moves to another stack",
        [FLAW_LEFT_ON_STACK] = "it returns with more on the stack than it found"};
    const function *walked = &state->read.functions[index];
    unsigned seen = 0;
    for (size_t each = 0; each < arrlenu(walked->walked.flaws); each++) {
        frame_flaw flaw = walked->walked.flaws[each];
        bool is_repeat = false;
        for (size_t earlier = 0; earlier < arrlenu(code->obstacles); earlier++) {
            is_repeat |= code->obstacles[earlier].place.address == flaw.address;
        }
        if (is_repeat || is_excused(state, index, flaw) ||
            (flaw.kind != FLAW_COMPUTED_SIZE && bit(seen, flaw.kind))) {
            continue;
        }
        seen |= 1U << flaw.kind;
        arrput(code->obstacles,
               ((obstacle){flaw.kind <= FLAW_UNREACHED ? UNBOUNDED_UNKNOWN_SIZE
                                                       : UNBOUNDED_DYNAMIC_FRAME,
                           code_place_at(state, index, flaw.address), reasons[flaw.kind]}));
    }
}

static void add_inlined(routine_code *code, debug_function *described, text_pool *pool) {
    for (size_t index = 0; described != NULL && index < arrlenu(described->inlined); index++) {
        inlined_range *range = &described->inlined[index];
        const char *symbol = debug_text(&range->die, DW_AT_linkage_name);
        arrput(code->inlined,
               ((inlined_code){range->start, range->end, pool_copy(pool, range->name),
                               symbol != NULL ? pool_copy(pool, symbol) : NULL}));
    }
}

/* A local symbol has the name of its file, unless link-time optimisation has merged the files. */
static const char *unit_of(const image_symbol *symbol, const char *source, text_pool *pool) {
    if (symbol == NULL || symbol->file == NULL) {
        return NULL;
    }
    bool is_merged = *symbol->file == '\0' || strcmp(symbol->file, "<artificial>") == 0 ||
                     strstr(symbol->file, ".ltrans") != NULL ||
                     strcmp(symbol->file, "ld-temp.o") == 0;
    return is_merged && source != NULL
               ? pool_copy_part(pool, source, (size_t)(strrchr(source, ':') - source))
               : pool_copy(pool, symbol->file);
}

static void add_names(routine_table *table, const function *named, size_t index) {
    for (size_t each = 0; each < named->symbol_count; each++) {
        const image_symbol *symbol = &named->symbols[each];
        if (symbol->file == NULL) {
            const char *name = pool_copy(table->pool, symbol->name);
            name_index_set(&table->globals, name, (ptrdiff_t)index);
            name_index_set(&table->globals, demangled(name, table->pool), (ptrdiff_t)index);
        }
    }
}

static void add_routine(analysis *state, size_t index) {
    routine_table *table = state->table;
    const function *named = &state->read.functions[index];
    debug_function *described = debug_function_at(&state->read.debug, named->address);
    const image_symbol *symbol =
        named->symbol_count > 0 ? &named->symbols[named->symbol_count - 1] : NULL;
    const char *address = pool_format(table->pool, "0x%" PRIx32, named->address);
    const char *name = symbol != NULL ? pool_copy(table->pool, symbol->name) : address;
    const char *source = debug_definition(described, table->pool);
    routine_table_add(table, demangled(name, table->pool), unit_of(symbol, source, table->pool));
    add_names(table, named, index);
    known_routine *routine = &table->routines[index];
    routine->origin = address;
    routine->source = source;
    routine->size = named->walked.size;
    routine->size_origin = SIZE_FROM_CODE;
    routine_code *code = routine_add_code(routine);
    code->address = named->address;
    code->source_name = source_name(name, table->pool);
    code->uses_float = named->walked.uses_float;
    code->enables_traps = named->walked.enables_traps;
    add_inlined(code, described, table->pool);
    add_obstacles(state, index, code);
    for (size_t each = 0; each < arrlenu(named->walked.calls); each++) {
        const frame_call *call = &named->walked.calls[each];
        if (call->callee != NO_FUNCTION) {
            arrput(code->calls, ((known_call){(size_t)call->callee, call->depth,
                                              code_place_at(state, index, call->address), false}));
        }
    }
}

static void add_remarks(analysis *state, const code_remark *remarks, unbounded_reason kind,
                        firmware_facts *facts) {
    for (size_t index = 0; index < arrlenu(remarks); index++) {
        const code_remark *remark = &remarks[index];
        arrput(facts->obstacles,
               ((firmware_obstacle){
                   remark->function,
                   {kind, code_place_at(state, remark->function, remark->address), remark->text}}));
    }
}

/* A handler that never returns has stopped the program, so it counts once however many interrupts
 * have it. */
static void add_handlers(const analysis *state, firmware_facts *facts) {
    for (size_t index = 0; index < arrlenu(state->found.handlers); index++) {
        const handler *each = &state->found.handlers[index];
        bool returns = state->read.functions[each->function].walked.returns;
        bool stays =
            state->found.is_nesting_manual && each->wrapper == 0 &&
            !(state->running.has_only_context &&
              is_switching(state, each->function, state->read.functions[each->function].address));
        arrput(facts->handlers, ((firmware_handler){each->function, returns ? each->vectors : 1,
                                                    each->wrapper, each->is_fixed, stays}));
    }
}

/* A program that switches between stacks has tasks, even if its kernel is none that is known. */
static void add_unknown_kernel(analysis *state, firmware_facts *facts) {
    if (state->running.name == NULL && state->found.has_context_switch) {
        size_t index = state->found.context_switch;
        arrput(
            facts->obstacles,
            ((firmware_obstacle){index,
                                 {UNBOUNDED_UNKNOWN_TASK,
                                  code_place_at(state, index, state->read.functions[index].address),
                                  "it switches between the tasks of a kernel that is not known"}}));
    }
}

static void gather_facts(analysis *state, firmware_facts *facts) {
    const interrupts *found = &state->found;
    const kernel *running = &state->running;
    *facts = (firmware_facts){.kernel = running->name,
                              .task_wrapper = running->task_wrapper,
                              .priority_levels = found->priority_levels,
                              .is_nesting_manual = found->is_nesting_manual,
                              .has_context_switch = found->has_context_switch,
                              .has_other_state = found->has_other_state,
                              .has_vectors = found->tables != NULL ||
                                             (found->is_nesting_manual && found->handlers != NULL),
                              .frame = found->frame,
                              .float_frame = found->float_frame,
                              .context = found->context,
                              .float_context = found->float_context,
                              .starts_without_floats = running->starts_without_floats,
                              .reserved = running->reserved,
                              .main_stack = running->main_stack,
                              .interrupt_stack = running->interrupt_stack};
    for (size_t index = 0; index < arrlenu(found->starts); index++) {
        arrput(facts->starts, found->starts[index]);
    }
    for (size_t index = 0; index < arrlenu(running->tasks); index++) {
        const task *each = &running->tasks[index];
        const char *name = each->name != NULL ? pool_copy(state->table->pool, each->name) : NULL;
        arrput(facts->tasks, ((firmware_task){each->function, name, each->size}));
    }
    if (found->is_nesting_manual && !running->has_only_context) {
        facts->context = facts->float_context = 0; /* it is part of the handler, which is counted */
    }
    add_handlers(state, facts);
    add_remarks(state, running->unknown_tasks, UNBOUNDED_UNKNOWN_TASK, facts);
    add_remarks(state, found->unknown_handlers, UNBOUNDED_UNKNOWN_HANDLER, facts);
    add_unknown_kernel(state, facts);
    add_library_depths(&facts->depths);
}

static void add_hints(analysis *state) {
    const interrupts *found = &state->found;
    for (size_t index = 0; index < arrlenu(found->handlers); index++) {
        arrput(state->hints.roots, found->handlers[index].function);
    }
    for (size_t index = 0; index < arrlenu(found->tables); index++) {
        arrput(state->hints.private_data, found->tables[index]);
    }
    for (size_t index = 0; index < arrlenu(state->read.functions); index++) {
        for (size_t each = 0; each < arrlenu(state->options->tasks); each++) {
            if (function_is_named(&state->read.functions[index], state->options->tasks[each])) {
                arrput(state->hints.roots, index);
                arrput(state->stated_tasks, index);
            }
        }
    }
    add_library_hints(&state->read, &state->hints, &state->start_up, &state->unwinding);
}

static void analyse(analysis *state, firmware_facts *facts) {
    program *read = &state->read;
    state->objects = study_objects(read);
    state->found.objects = state->objects;
    read->target->find_interrupts(read, &state->found);
    find_kernel(read, &state->found, &state->running, &state->hints);
    add_hints(state);
    state->flow = follow_addresses(read, state->objects, &state->hints);
    for (size_t index = 0; index < arrlenu(state->stated_tasks); index++) {
        state->flow.sets[state->stated_tasks[index]] = 0; /* the kernel alone calls it */
    }
    for (size_t index = 0; index < arrlenu(read->functions); index++) {
        add_routine(state, index);
    }
    resolve_pointer_calls(state);
    gather_facts(state, facts);
}

static void release_analysis(analysis *state) {
    arrfree(state->objects);
    interrupts_release(&state->found);
    kernel_release(&state->running);
    flow_hints_release(&state->hints);
    flow_release(&state->flow);
    arrfree(state->stated_tasks);
    arrfree(state->start_up);
    arrfree(state->unwinding);
    program_close(&state->read);
}

bool read_firmware(routine_table *table, const char *path, const firmware_options *options,
                   firmware_facts *facts) {
    routine_table compiled = *table;
    analysis state = {.options = options, .table = table};
    *table = (routine_table){.pool = compiled.pool, .is_linked = true};
    *facts = (firmware_facts){0};
    bool is_good = program_open(&state.read, path);
    if (is_good) {
        analyse(&state, facts);
        is_good = table->routines != NULL ? adopt_compiler_facts(&state, &compiled, path)
                                          : fail_at((text_place){path, 0}, "it holds no functions");
    }
    release_analysis(&state);
    routine_table_release(&compiled);
    return is_good;
}

void firmware_facts_release(firmware_facts *facts) {
    arrfree(facts->starts);
    arrfree(facts->handlers);
    arrfree(facts->tasks);
    arrfree(facts->obstacles);
    arrfree(facts->depths);
}

/* Finds each place where a function starts, and which values its parameters have there. */
#include "formats/firmware/system/evaluate.h"

#include "formats/firmware/debug/locations.h"

#include <dwarf.h>
#include <string.h>

static bool is_one_of(const char *names, const char *name) {
    size_t length = strlen(name);
    for (const char *each = names;; each++) {
        if (strncmp(each, name, length) == 0 && (each[length] == '\0' || each[length] == '|')) {
            return true;
        }
        each = strchr(each, '|');
        if (each == NULL) {
            return false;
        }
    }
}

/* Where the calling convention puts a parameter. A function that never reads it has no node. */
static value by_convention(const target *processor, const frame *walked, uint32_t position) {
    uint32_t count = (uint32_t)processor->argument_count;
    if (position < count) {
        return (value){FIRST_PARAMETER_NODE + (uint32_t)processor->first_argument + position, 0};
    }
    for (size_t index = 0; index < arrlenu(walked->parameters); index++) {
        if (walked->nodes[walked->parameters[index]].position ==
            FIRST_STACK_POSITION + position - count) {
            return (value){walked->parameters[index], 0};
        }
    }
    return (value){UNKNOWN_NODE, 0};
}

/* Unoptimised code has its parameters in the frame, and there they came by the convention. */
static frame_use *by_location(const program *read, const frame *sampled, Dwarf_Die *scope,
                              const wanted_argument *wanted) {
    Dwarf_Die parameter;
    Dwarf_Addr start = 0;
    frame_use *values = NULL;
    dwarf_entrypc(scope, &start);
    FOR_EACH_CHILD(parameter, scope) {
        const char *name = debug_text(&parameter, DW_AT_name);
        if (values != NULL || dwarf_tag(&parameter) != DW_TAG_formal_parameter || name == NULL ||
            !is_one_of(wanted->name, name)) {
            continue;
        }
        values = values_of_variable(sampled, &parameter, (uint32_t)start);
        if (values == NULL && dwarf_tag(scope) == DW_TAG_subprogram &&
            !dwarf_hasattr(&parameter, DW_AT_abstract_origin) &&
            dwarf_hasattr(&parameter, DW_AT_location)) {
            arrput(values, ((frame_use){(uint32_t)start,
                                        by_convention(read->target, sampled, wanted->position)}));
        }
    }
    return values;
}

static void add_if_function(const program *read, Dwarf_Die *scope, frame_use use,
                            frame_use **uses) {
    ptrdiff_t named = use.used.node == ADDRESS_NODE && use.used.offset != 0
                          ? function_pointed_to(read, use.used.offset)
                          : NO_FUNCTION;
    if (named != NO_FUNCTION && dwarf_haspc(scope, use.address) > 0 &&
        !function_is_named(&read->functions[named], "prvTaskExitError")) {
        arrput(*uses, use);
    }
}

/* gcc gives no location to a parameter that is a Thumb function's address. The code still has to
 * store it or pass it on, as FreeRTOS's also does with the address that a task returns to. */
static frame_use *functions_used(const program *read, const frame *sampled, Dwarf_Die *scope) {
    frame_use *uses = NULL;
    for (size_t index = 0; index < arrlenu(sampled->stores); index++) {
        frame_use use = {sampled->stores[index].address, sampled->stores[index].stored};
        use.used.offset |= read->target->code_bit; /* a first frame holds it without */
        add_if_function(read, scope, use, &uses);
    }
    for (size_t index = 0; index < arrlenu(sampled->calls); index++) {
        const frame_call *call = &sampled->calls[index];
        for (uint32_t each = 0; each < call->argument_count; each++) {
            add_if_function(
                read, scope,
                (frame_use){call->address, sampled->arguments[call->first_argument + each].passed},
                &uses);
        }
    }
    return uses;
}

/* The last value that the variable got by that instruction, or else its first. */
static value value_at(const frame_use *values, uint32_t address) {
    const frame_use *best = values;
    for (size_t index = 1; index < arrlenu(values); index++) {
        if (values[index].address <= address &&
            (values[index].address > best->address || best->address > address)) {
            best = &values[index];
        }
    }
    return best != NULL ? best->used : (value){UNKNOWN_NODE, 0};
}

/* One inlined copy may stand for several calls, as in a loop that was unrolled. So there is a
 * question for each value of the first parameter. */
static void ask_by_location(program *read, question asked, Dwarf_Die *scope, call_values **found) {
    frame sampled = sorted_samples(read, asked.host);
    frame_use *values[MOST_WANTED] = {NULL};
    asked.walked = &sampled;
    for (size_t index = 0; index < MOST_WANTED && asked.wanted[index].name != NULL; index++) {
        values[index] = by_location(read, &sampled, scope, &asked.wanted[index]);
    }
    if (values[0] == NULL && asked.wanted->is_function) {
        values[0] = functions_used(read, &sampled, scope);
    }
    if (values[0] == NULL) {
        arrput(values[0], ((frame_use){asked.address, {UNKNOWN_NODE, 0}}));
    }
    for (size_t each = 0; each < arrlenu(values[0]); each++) {
        for (size_t index = 0; index < MOST_WANTED; index++) {
            asked.given[index] = index == 0 ? values[0][each].used
                                            : value_at(values[index], values[0][each].address);
        }
        answer_question(read, &asked, found);
    }
    for (size_t index = 0; index < MOST_WANTED; index++) {
        arrfree(values[index]);
    }
    frame_release(&sampled);
}

/* Only a global function is sure to keep the convention: the others may have lost parameters. */
static bool keeps_convention(const function *named, const char *name) {
    for (size_t index = 0; index < named->symbol_count; index++) {
        if (named->symbols[index].file == NULL && strcmp(named->symbols[index].name, name) == 0) {
            return true;
        }
    }
    return false;
}

/* Without DWARF, nothing is known of a clone. */
static void ask_by_convention(program *read, question asked, call_values **found) {
    const function *host = &read->functions[asked.host];
    bool is_clone = strchr(function_symbol(host), '.') != NULL;
    asked.walked = &host->walked;
    for (size_t index = 0; index < MOST_WANTED && asked.wanted[index].name != NULL; index++) {
        asked.given[index] =
            is_clone ? (value){UNKNOWN_NODE, 0}
                     : by_convention(read->target, asked.walked, asked.wanted[index].position);
    }
    answer_question(read, &asked, found);
}

call_values *find_arguments(program *read, const char *name, const wanted_argument *wanted,
                            const address_range *skipped) {
    call_values *found = NULL;
    for (size_t index = 0; index < read->named_count; index++) {
        const function *host = &read->functions[index];
        debug_function *described = debug_function_at(&read->debug, host->address);
        question asked = {
            .host = index, .address = host->address, .wanted = wanted, .skipped = skipped};
        bool is_itself = function_is_named(host, name);
        if (is_itself && (host->callers != NULL || host->is_address_taken)) {
            if (keeps_convention(host, name) || described == NULL) {
                ask_by_convention(read, asked, &found);
            } else {
                ask_by_location(read, asked, &described->die, &found);
            }
        }
        const void *last = NULL;
        for (size_t each = 0; !is_itself && described != NULL && each < arrlenu(described->inlined);
             each++) {
            inlined_range *range = &described->inlined[each];
            if (range->die.addr != last && strcmp(range->name, name) == 0 &&
                !is_in_ranges(skipped, range->start)) {
                asked.address = range->start;
                ask_by_location(read, asked, &range->die, &found);
            }
            last = range->die.addr;
        }
    }
    return found;
}

call_values *find_values(program *read, size_t host, uint32_t address, value used) {
    static const wanted_argument wanted[] = {{.name = ""}, {0}};
    call_values *found = NULL;
    answer_question(read,
                    &(question){host, address, &read->functions[host].walked, wanted, {used}, NULL},
                    &found);
    return found;
}

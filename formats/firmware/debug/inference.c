#include "formats/firmware/debug/inference.h"

#include "formats/firmware/debug/locations.h"

#include <dwarf.h>
#include <string.h>

/* The work allowed for one call, and the longest chain of values that is followed back. */
enum { MOST_STEPS = 4000, LONGEST_CHAIN = 64, MOST_NESTED_LOADS = 5 };

static void add_pointer(inference *inferring, value held, Dwarf_Die *pointer) {
    Dwarf_Die type;
    if (!is_constant(held) && held.node != UNKNOWN_NODE && held.node != STACK_NODE &&
        debug_is_pointer(pointer) && debug_type_of(pointer, &type)) {
        arrput(inferring->pointers, ((declared){held, type, 0, 0}));
    }
}

static void add_local(inference *inferring, frame_place lying, Dwarf_Die *type) {
    const frame_store *stores = inferring->sampled.slot_stores;
    arrput(inferring->locals, ((declared){lying.place, *type, lying.start, lying.end}));
    for (size_t index = 0; debug_is_pointer(type) && index < arrlenu(stores); index++) {
        if (is_same(stores[index].place, lying.place) &&
            stores[index].address + WORD >= lying.start && stores[index].address < lying.end) {
            add_pointer(inferring, stores[index].stored, type);
        }
    }
}

static void add_variable(inference *inferring, Dwarf_Die *variable, uint32_t start) {
    Dwarf_Die type;
    if (!debug_type_of(variable, &type)) {
        return;
    }
    frame_place *places =
        places_of_variable(&inferring->sampled, variable, inferring->host, inferring->registers);
    frame_use *values =
        debug_is_pointer(&type) ? values_of_variable(&inferring->sampled, variable, start) : NULL;
    for (size_t index = 0; index < arrlenu(places); index++) {
        add_local(inferring, places[index], &type);
    }
    for (size_t index = 0; index < arrlenu(values); index++) {
        add_pointer(inferring, values[index].used, &type);
    }
    arrfree(places);
    arrfree(values);
}

static void add_scope(inference *inferring, Dwarf_Die *scope, int depth) {
    Dwarf_Die child;
    Dwarf_Addr start = 0;
    dwarf_entrypc(scope, &start);
    FOR_EACH_CHILD(child, scope) {
        int tag = dwarf_tag(&child);
        if (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter) {
            add_variable(inferring, &child, (uint32_t)start);
        } else if ((tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine) &&
                   depth < DEEPEST_DWARF) {
            add_scope(inferring, &child, depth + 1);
        }
    }
}

static uint32_t size_of(Dwarf_Die *type) {
    Dwarf_Word size = 0;
    return debug_is_pointer(type)                   ? WORD
           : dwarf_aggregate_size(type, &size) == 0 ? (uint32_t)size
                                                    : 0;
}

static uint32_t within(uint32_t offset, uint32_t size) {
    return size == 0 ? offset : (uint32_t)(((int64_t)(int32_t)offset % size + size) % size);
}

/* Adds what the pointer at `place` leads to. A union may have several there. */
static void load_from(inference *inferring, pointee place, int depth, pointee **found) {
    Dwarf_Die inner;
    Dwarf_Die member;
    if (depth > DEEPEST_DWARF || --inferring->steps_left < 0 ||
        !debug_complete_type(&inferring->read->debug, &place.type)) {
        return;
    }
    if (place.is_indexed || (depth == 0 && debug_is_pointer(&place.type))) {
        place.offset = within(place.offset, size_of(&place.type));
    }
    place.is_indexed = dwarf_tag(&place.type) == DW_TAG_array_type;
    if (debug_is_pointer(&place.type) || place.is_indexed) {
        bool is_typed = debug_type_of(&place.type, &inner);
        place.type = inner;
        if (is_typed && place.is_indexed) {
            load_from(inferring, place, depth + 1, found);
        } else if (is_typed && place.offset == 0) {
            arrput(*found, place);
        }
        return;
    }
    FOR_EACH_CHILD(member, &place.type) {
        uint32_t start = 0;
        if (!debug_member_offset(&member, &start) || place.offset < start ||
            !debug_type_of(&member, &inner) ||
            !debug_complete_type(&inferring->read->debug, &inner)) {
            continue;
        }
        uint32_t size = size_of(&inner);
        if (place.offset - start < size || (size == 0 && dwarf_tag(&inner) == DW_TAG_array_type)) {
            load_from(inferring,
                      (pointee){inner, place.offset - start, false, dwarf_diename(&place.type),
                                dwarf_diename(&member), start},
                      depth + 1, found);
        }
    }
}

bool infer_loaded(inference *inferring, value place, pointee **found) {
    pointee *places = NULL;
    size_t before = arrlenu(*found);
    uint32_t outer = inferring->question;
    if (inferring->loads == MOST_NESTED_LOADS) {
        return false;
    }
    inferring->loads++;
    inferring->question = ++inferring->questions;
    infer(inferring, place, &places);
    inferring->question = outer;
    inferring->loads--;
    for (size_t index = 0; place.node != STACK_NODE && index < arrlenu(inferring->locals);
         index++) {
        if (is_same(inferring->locals[index].held, place)) { /* a variable that copies a member */
            arrput(places, ((pointee){.type = inferring->locals[index].type}));
        }
    }
    for (size_t index = 0; index < arrlenu(places); index++) {
        load_from(inferring, places[index], 0, found);
    }
    arrfree(places);
    return arrlenu(*found) > before;
}

static bool infer_place(inference *inferring, value pointer, pointee **found) {
    size_t before = arrlenu(*found);
    const image_symbol *object =
        is_constant(pointer) ? image_object_at(&inferring->read->image, pointer.offset) : NULL;
    debug_variable *global =
        object != NULL ? debug_variable_at(&inferring->read->debug, object->address) : NULL;
    Dwarf_Die type;
    if (global != NULL && debug_type_of(&global->die, &type)) {
        arrput(*found, ((pointee){.type = type, .offset = pointer.offset - object->address}));
    }
    for (size_t index = 0; index < arrlenu(inferring->locals); index++) {
        declared *local = &inferring->locals[index];
        uint32_t offset = pointer.offset - local->held.offset;
        if (local->held.node == pointer.node && inferring->address >= local->start &&
            inferring->address <= local->end && offset < size_of(&local->type)) {
            arrput(*found, ((pointee){.type = local->type, .offset = offset}));
        }
    }
    return arrlenu(*found) > before;
}

static bool infer_result(inference *inferring, const node *result, pointee **found) {
    const frame_call *calls = inferring->sampled.calls;
    for (size_t index = 0; index < arrlenu(calls); index++) {
        debug_function *callee =
            calls[index].address == result->address && calls[index].callee != NO_FUNCTION
                ? debug_function_at(&inferring->read->debug,
                                    inferring->read->functions[calls[index].callee].address)
                : NULL;
        Dwarf_Die type;
        if (callee != NULL && debug_type_of(&callee->die, &type) && debug_is_pointer(&type) &&
            debug_type_of(&type, &type)) {
            arrput(*found, ((pointee){.type = type}));
            return true;
        }
    }
    return false;
}

/* A function's address or a null among the inputs needs no type. */
static bool infer_inputs(inference *inferring, const node *phi, uint32_t offset, pointee **found) {
    const phi_input *inputs = inferring->sampled.inputs;
    bool is_known = true;
    for (uint32_t next = phi->last_input; next != 0; next = inputs[next - 1].earlier) {
        value input = inputs[next - 1].input;
        is_known &= infer(inferring, plus(input, offset), found) || is_constant(input) ||
                    (inferring->sampled.nodes[input.node].kind == NODE_RELOAD &&
                     is_constant(inferring->sampled.nodes[input.node].left));
    }
    return is_known;
}

static bool infer_from_origin(inference *inferring, value pointer, pointee **found) {
    const node *origin = &inferring->sampled.nodes[pointer.node];
    size_t before = arrlenu(*found);
    bool is_known = false;
    if (origin->kind == NODE_PHI) {
        return infer_inputs(inferring, origin, pointer.offset, found);
    }
    if (origin->kind == NODE_SUM) {
        is_known =
            infer(inferring, plus(origin->left, pointer.offset), found) ||
            (!origin->is_index && infer(inferring, plus(origin->right, pointer.offset), found));
        for (size_t index = before; index < arrlenu(*found); index++) {
            (*found)[index].is_indexed = true;
        }
        return is_known;
    }
    if (origin->kind == NODE_RELOAD &&
        infer(inferring, plus(origin->left, pointer.offset), found)) {
        return true;
    }
    before = arrlenu(*found);
    inferring->address = origin->kind == NODE_PARAMETER
                             ? inferring->read->functions[inferring->function].address
                             : origin->address;
    if (origin->kind == NODE_LOAD || origin->kind == NODE_RELOAD) {
        is_known = infer_loaded(inferring, origin->kind == NODE_LOAD ? origin->left : origin->right,
                                found);
    } else if (origin->kind == NODE_RESULT) {
        is_known = infer_result(inferring, origin, found);
    } else if (origin->kind == NODE_PARAMETER && origin->position >= FIRST_STACK_POSITION) {
        is_known = infer_loaded(
            inferring, (value){STACK_NODE, WORD * (origin->position - FIRST_STACK_POSITION)},
            found);
    }
    for (size_t index = before; index < arrlenu(*found); index++) {
        (*found)[index].offset += pointer.offset;
    }
    return is_known;
}

bool start_inference(inference *inferring, program *read, size_t index) {
    debug_function *described = debug_function_at(&read->debug, read->functions[index].address);
    if (described == NULL) {
        return false;
    }
    *inferring = (inference){.read = read,
                             .function = index,
                             .sampled = sorted_samples(read, index),
                             .host = &described->die,
                             .steps_left = MOST_STEPS};
    const frame_call *calls = inferring->sampled.calls;
    const frame_call *deepest = calls;
    for (size_t call = 0; call < arrlenu(calls); call++) {
        deepest = calls[call].depth > deepest->depth ? &calls[call] : deepest;
    }
    inferring->registers =
        deepest != NULL ? registers_at(&inferring->sampled, deepest->address) : NULL;
    add_scope(inferring, inferring->host, 0);
    return true;
}

void finish_inference(inference *inferring) {
    frame_release(&inferring->sampled);
    arrfree(inferring->pointers);
    arrfree(inferring->locals);
    hmfree(inferring->visited);
}

/* A clone may take a member in place of its structure, and DWARF then says nothing of it. */
static bool infer_from_callers(inference *inferring, value pointer, pointee **found) {
    const function *clone = &inferring->read->functions[inferring->function];
    const node *parameter = &inferring->sampled.nodes[pointer.node];
    inference outer;
    bool is_known = false;
    if (!inferring->asks_callers || parameter->kind != NODE_PARAMETER || clone->callers == NULL ||
        strstr(function_symbol(clone), ".isra") == NULL ||
        !start_inference(&outer, inferring->read, clone->callers->caller)) {
        return false;
    }
    inferring->asks_callers = false;
    for (size_t index = 0; !is_known && index < arrlenu(outer.sampled.calls); index++) {
        const frame_call *call = &outer.sampled.calls[index];
        const argument *given = call->callee == (ptrdiff_t)inferring->function
                                    ? frame_argument(&outer.sampled, call, parameter->position)
                                    : NULL;
        is_known = given != NULL && !is_constant(given->passed) &&
                   infer(&outer, plus(given->passed, pointer.offset), found);
    }
    finish_inference(&outer);
    return is_known;
}

bool infer(inference *inferring, value pointer, pointee **found) {
    if (is_constant(pointer) || inferring->sampled.nodes[pointer.node].is_stack) {
        return infer_place(inferring, pointer, found);
    }
    bool is_known = false;
    uint64_t key = (uint64_t)inferring->question << 32 | pointer.node;
    bool is_cycle = hmgeti(inferring->visited, key) >= 0;
    if (is_cycle || inferring->length == LONGEST_CHAIN || --inferring->steps_left < 0) {
        return is_cycle;
    }
    size_t before = arrlenu(*found);
    inferring->length++;
    if (inferring->sampled.nodes[pointer.node].kind == NODE_PHI) {
        hmput(inferring->visited, key, true);
    }
    if (infer_from_origin(inferring, pointer, found)) {
        is_known = true;
    } else if (inferring->length == 1) {
        arrsetlen(*found, before);
    }
    inferring->length--;
    for (size_t index = 0; index < arrlenu(inferring->pointers); index++) {
        declared *variable = &inferring->pointers[index];
        if (variable->held.node == pointer.node) {
            arrput(*found, ((pointee){.type = variable->type,
                                      .offset = pointer.offset - variable->held.offset}));
            is_known = true;
        }
    }
    return is_known || infer_from_callers(inferring, pointer, found);
}

void start_question(inference *inferring) {
    inferring->steps_left = MOST_STEPS;
    inferring->asks_callers = true;
    inferring->question = ++inferring->questions;
}

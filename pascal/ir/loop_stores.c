/* What a loop may change: alias analysis, by variables and by types. */
#include "pascal/ir/loop_guards.h"

#include "pascal/ir/walk.h"

#include <stb/stb_ds.h>

static const ir_value *root_of(const ir_value *place) {
    while (place->kind == IR_MEMBER || place->kind == IR_ELEMENT) {
        place = place->left;
    }
    return place;
}

bool ir_is_plain(const ir_step *step) {
    if (step->kind == IR_CALL) {
        return step->value->kind == IR_CODE && step->value->routine->only_reads;
    }
    return step->kind == IR_SERVE ? has_effect(step->service, PURE | ONLY_CHECKS)
                                  : step->kind != IR_LANDING;
}

static void note_write(void *context, ir_step *step) {
    const ir_value *root = step->kind == IR_ASSIGN ? root_of(step->target) : NULL;
    bool is_outside = root != NULL && (root->kind != IR_SLOT || root->slot->kind == IR_STATIC);
    *(bool *)context |= is_outside || !ir_is_plain(step);
}

/* A routine is mostly declared before its callers, so one pass finds nearly all. */
void ir_find_readers(ir_program *program) {
    FOR_EACH(each, program->routines) {
        bool writes = false;
        ir_walk_steps(&(ir_visitor){note_write, NULL, &writes}, each->steps);
        each->only_reads = !writes;
    }
}

/* The slot, or the member of a frame, that a place is part of; null if an address leads to it. */
static const void *variable_of(const ir_value *place) {
    for (; place->kind == IR_MEMBER || place->kind == IR_ELEMENT; place = place->left) {
        if (place->kind == IR_MEMBER && place->left->type->is_frame) {
            return place->member;
        }
    }
    return place->kind == IR_SLOT ? place->slot : NULL;
}

static bool is_punned(const ir_program *program, const ir_value *place) {
    return program->puns_types && variable_of(place) == NULL && !root_of(place)->has_own_type;
}

/* Whether the address that leads to `other` may lead into this variable. */
static bool may_reach(const ir_program *program, const ir_value *variable, const ir_value *other) {
    if (variable->kind == IR_SLOT && variable->type->kind < IR_TYPE_BYTES &&
        !variable->slot->is_addressed) {
        return false;
    }
    return !root_of(other)->is_item || is_punned(program, other);
}

/* Variants lay one type over another, so this is true only outside records. */
static bool has_one_type(const ir_value *place) {
    while (place->kind == IR_ELEMENT) {
        place = place->left;
    }
    return place->kind == IR_MEMBER ? place->left->type->is_frame
                                    : place->kind == IR_SLOT || place->has_own_type;
}

static bool may_overlap(const ir_program *program, const ir_value *read, const ir_value *stored) {
    const void *one = variable_of(read);
    const void *other = variable_of(stored);
    if (one != NULL && other != NULL) {
        return one == other;
    }
    if ((one != NULL && !may_reach(program, read, stored)) ||
        (other != NULL && !may_reach(program, stored, read))) {
        return false;
    }
    if (is_punned(program, read) || is_punned(program, stored) ||
        stored->type->kind > IR_TYPE_ADDRESS) {
        return true;
    }
    if (stored->is_item && read->kind == IR_MEMBER) {
        return false;
    }
    /* No variant lies over a string, a dynamic array or a reference. */
    if (read->type->is_fixed || read->type->kind == IR_TYPE_ADDRESS) {
        return read->type->kind == stored->type->kind;
    }
    return !has_one_type(stored) || (read->type->kind == stored->type->kind &&
                                     read->type->extent.size == stored->type->extent.size);
}

bool ir_loop_may_change(const ir_guard *guard, const ir_value *place) {
    for (size_t i = 0; i < arrlenu(guard->stores); i++) {
        if (may_overlap(guard->program, place, guard->stores[i])) {
            return true;
        }
    }
    return false;
}

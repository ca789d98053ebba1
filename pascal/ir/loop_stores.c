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

static bool is_object(const ir_value *root) {
    return root->kind == IR_TARGET && root->left->kind == IR_FUNCTION &&
           root->left->service == SERVICE_object;
}

/* Whether the address that leads to `other` may lead into this variable. */
static bool may_reach(const ir_program *program, const ir_value *variable, const ir_value *other) {
    bool is_addressed = variable->kind == IR_SLOT ? variable->slot->is_addressed
                        : variable->kind == IR_MEMBER && variable->left->type->is_frame
                            ? variable->member->is_addressed
                            : true;
    if ((!is_addressed && variable->type->kind < IR_TYPE_BYTES) ||
        (variable->kind == IR_SLOT && variable->slot->is_unpointed && is_object(root_of(other)))) {
        return false;
    }
    return !root_of(other)->is_item || is_punned(program, other);
}

static bool is_in_variant(const ir_value *field) {
    FOR_EACH(each, field->left->type->members) {
        if (each == field->member) {
            return false;
        }
    }
    return true;
}

/* For a place that is not punned: whether it surely lies in no variant, under another type. */
static bool has_one_type(const ir_value *place) {
    for (; place->kind == IR_MEMBER || place->kind == IR_ELEMENT; place = place->left) {
        if (place->kind == IR_MEMBER && is_in_variant(place)) {
            return false;
        }
    }
    return place->kind == IR_SLOT || place->has_own_type || place->type->is_frame ||
           is_object(place);
}

/* Whether two simple places of one type each may be the same. A field is no other field, and no
 * element of an array. */
static bool may_be_same(const ir_value *one, const ir_value *other) {
    if (one->kind == IR_MEMBER && other->kind == IR_MEMBER) {
        return one->member == other->member;
    }
    bool has_field = one->kind == IR_MEMBER || other->kind == IR_MEMBER;
    bool has_element =
        one->kind == IR_ELEMENT || one->is_item || other->kind == IR_ELEMENT || other->is_item;
    return !(has_field && has_element) && one->type->kind == other->type->kind &&
           one->type->extent.size == other->type->extent.size;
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
    /* No variant lies over a string, a dynamic array or a reference. */
    if (read->type->is_fixed || read->type->kind == IR_TYPE_ADDRESS) {
        return read->type->kind == stored->type->kind;
    }
    return !has_one_type(read) || !has_one_type(stored) || may_be_same(read, stored);
}

static bool may_change(const ir_guard *guard, const ir_step *step, const ir_value *place) {
    return step->kind == IR_ASSIGN && may_overlap(guard->program, place, step->target);
}

bool ir_loop_may_change(const ir_guard *guard, const ir_value *place) {
    for (int i = 0; i < arrlen(guard->steps); i++) {
        if (may_change(guard, guard->steps[i], place)) {
            return true;
        }
    }
    return false;
}

int ir_find_sole_store(const ir_guard *guard, const ir_value *variable) {
    int found = -1;
    for (int i = 0; i < arrlen(guard->steps); i++) {
        if (may_change(guard, guard->steps[i], variable)) {
            if (found >= 0 || guard->steps[i]->target->kind != IR_SLOT) {
                return -1;
            }
            found = i;
        }
    }
    FOR_EACH(each, found >= 0 ? guard->loop->body : NULL) {
        if (each == guard->steps[found]) {
            return found;
        }
    }
    return -1;
}

int ir_find_definition(const ir_guard *guard, const ir_slot *temporary) {
    for (int i = 0; i < arrlen(guard->steps); i++) {
        if (guard->steps[i]->result == temporary) {
            return i;
        }
    }
    return -1;
}

const ir_step *ir_definition_of(const ir_guard *guard, const ir_value *value) {
    int found = value->kind == IR_SLOT ? ir_find_definition(guard, value->slot) : -1;
    return found >= 0 ? guard->steps[found] : NULL;
}

/* Type-based alias analysis: which accesses the C compiler may tell apart by their types.
 *
 * In Pascal a store to an integer changes no real, no pointer and no array's length, so a loop can
 * keep those in registers. Casts, `absolute`, untyped parameters and `@` break that rule, but only
 * for the accesses that go through them. So in a program with any of those, a place is PUNNED, and
 * may alias everything, if it lies behind a cast, a pointer or a PUNNED parameter. A parameter is
 * PUNNED if some call may pass it such a place, or a field of a variant.
 *
 * Every other place is part of a variable, a dynamic array or a string, and is used as the type
 * that it was declared with. Two of those that overlap therefore agree on their type. */
#include "pascal/lower/extent.h"

/* A call passes the parameter that has this in its list, or a part of it, on to another. */
typedef struct relay {
    struct relay *next;
    slot *to;
} relay;

static void mark_punned(slot *formal) {
    if (!formal->is_punned) {
        formal->is_punned = true;
        FOR_EACH(each, formal->relays) {
            mark_punned(each->to);
        }
    }
}

/* The variable or parameter that a target is, unless something unknown supplies its address. */
static slot *referred_by(const compilation *job, const operand *target) {
    const slot *reference = variable_at(target);
    const symbol *variable =
        reference != NULL && reference->type == target->type ? reference->symbol : NULL;
    if (variable == NULL || variable->role == ROLE_WITH || variable->role >= ROLE_NAME) {
        return NULL;
    }
    bool is_called_unseen = reference->owner->is_passed || reference->owner->has_fixed_closure;
    return is_called_unseen && variable->role >= ROLE_VALUE ? NULL : slot_of(job, variable);
}

static bool lies_in_variant(const compilation *job, const operand *place) {
    for (; place->kind == OPERAND_FIELD || place->kind == OPERAND_ELEMENT; place = place->left) {
        if (place->kind == OPERAND_FIELD && !lies_apart(job, place->field)) {
            return true;
        }
    }
    return false;
}

bool has_own_type(const compilation *job, const operand *place) {
    const operand *root = place_root((operand *)place);
    if (root->kind == OPERAND_TARGET) {
        const slot *variable = referred_by(job, root);
        return variable != NULL && !variable->is_punned;
    }
    return root->kind == OPERAND_SLOT || (is_items(root) && !job->lowered->any_items.is_punned);
}

/* An open array's elements have its own element's type, and any two pointers are alike in C. */
static bool are_stored_alike(const type *formal, const type *actual) {
    return formal == actual || formal->kind == TYPE_CONFORMANT ||
           (formal->kind == TYPE_POINTER && actual->kind == TYPE_POINTER);
}

void note_reference_argument(lowering *l, const symbol *formal, operand *place) {
    slot *to = slot_of(l->job, formal);
    if (to == NULL) {
        return;
    }
    const operand *root = place_root(place);
    if (!has_own_type(l->job, place) || lies_in_variant(l->job, place) ||
        !are_stored_alike(formal->type, place->type)) {
        mark_punned(to);
    } else if (root->kind != OPERAND_SLOT) {
        slot *from = is_items(root) ? &l->lowered->any_items : referred_by(l->job, root);
        relay *added = NEW(&l->job->memory, relay);
        *added = (relay){from->relays, to};
        from->relays = added;
    }
}

void note_exposed_type(lowering *l, const type *exposed) {
    if (exposed->holds_counted) {
        mark_punned(&l->lowered->any_items);
    }
}

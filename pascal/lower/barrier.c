/* Write barrier elimination.
 *
 * A generational collector must hear of each pointer that is stored in an old object. An object is
 * FRESH while it is surely young: it is small, and no step that may collect has run since its
 * allocation. A store into one needs no barrier, which covers the usual
 *
 *     new(p);  p^.left := a;  p^.right := b
 *
 * One forward pass follows which slots point to the newest object, and forgets them at any join or
 * call. The other tracing collectors have no barrier at all, so there every one is dropped. */
#include "pascal/lower/lowering.h"

/* Below the library's limit by the words that the run time may add to an object. */
enum { FRESH_BYTES = 4000, MOST_HOLDERS = 8 };

/* The variables and temporaries that are known to point to the newest object, while it is fresh. */
typedef struct holders {
    const slot *slots[MOST_HOLDERS];
    int count;
} holders;

static bool holds_fresh(const holders *fresh, const operand *pointer) {
    for (int i = 0; pointer->kind == OPERAND_SLOT && i < fresh->count; i++) {
        if (fresh->slots[i] == pointer->slot) {
            return true;
        }
    }
    return false;
}

/* Temporaries are used soon after they are set, so the oldest of them gives way. */
static void forget(holders *fresh, const slot *changed) {
    bool is_full = fresh->count == MOST_HOLDERS;
    int kept = 0;
    for (int i = 0; i < fresh->count; i++) {
        if (is_full && fresh->slots[i]->is_defined_by_step) {
            is_full = false;
        } else if (fresh->slots[i] != changed) {
            fresh->slots[kept++] = fresh->slots[i];
        }
    }
    fresh->count = kept;
}

static void note_copy(holders *fresh, const slot *target, const operand *value) {
    bool is_fresh = holds_fresh(fresh, value);
    forget(fresh, target);
    if (is_fresh && fresh->count < MOST_HOLDERS) {
        fresh->slots[fresh->count++] = target;
    }
}

static const operand *root_of(const operand *place) {
    while (place->kind == OPERAND_FIELD || place->kind == OPERAND_ELEMENT) {
        place = place->left;
    }
    return place;
}

/* A store through a reference may change any variable. */
static void follow_store(holders *fresh, const operand *place, const operand *value) {
    const operand *root = root_of(place);
    if (root->kind == OPERAND_SLOT && !root->slot->is_reference) {
        note_copy(fresh, root->slot, place == root ? value : place);
    } else if (place->type->holds_pointer && root->kind != OPERAND_OBJECT &&
               (root->kind != OPERAND_TARGET || root->left->kind != OPERAND_GLOBAL)) {
        fresh->count = 0;
    }
}

static bool starts_fresh(const compilation *job, const step *allocation) {
    const type *made = allocation->arguments.items[0]->type;
    return !job->options->strict && !made->is_weakly_held &&
           known_shape(job, made)->extent.size <= FRESH_BYTES;
}

/* Both services take the base, the address and the source first. */
static void drop_barrier(step *each) {
    operand **items = each->arguments.items;
    if (each->service == SERVICE_store) {
        each->service = SERVICE_store_plainly;
        each->arguments = (operands){items + 1, 2};
    } else {
        each->service = SERVICE_copy;
        items[3] = items[4];
        each->arguments = (operands){items + 1, 3};
    }
}

static void follow_service(const compilation *job, step *each, holders *fresh) {
    if (each->service == SERVICE_store || each->service == SERVICE_copy_values) {
        bool is_fresh = holds_fresh(fresh, each->arguments.items[0]);
        if (is_fresh || !job->plan->is_generational) {
            drop_barrier(each);
        }
        fresh->count = is_fresh ? fresh->count : 0;
    } else if (each->service == SERVICE_new && starts_fresh(job, each)) {
        *fresh = (holders){{each->result}, 1};
    } else if (!has_effect(each->service, ONLY_CHECKS)) {
        fresh->count = 0;
    }
}

static void follow_steps(const compilation *job, step *steps, holders fresh) {
    FOR_EACH(each, steps) {
        if (each->kind == IR_ASSIGN) {
            follow_store(&fresh, each->target, each->value);
        } else if (each->kind == IR_DEFINE && each->result != NULL) {
            note_copy(&fresh, each->result, each->value);
        } else if (each->kind == IR_SERVE) {
            follow_service(job, each, &fresh);
        } else {
            bool runs_once = each->kind == IR_IF || each->kind == IR_SWITCH;
            fresh.count = runs_once ? fresh.count : 0;
            follow_steps(job, each->body, fresh);
            follow_steps(job, each->otherwise, fresh);
            FOR_EACH(branch, each->arms) {
                follow_steps(job, branch->body, fresh);
            }
            fresh.count = 0;
        }
    }
}

void remove_barriers(const compilation *job, step *steps) {
    if (job->plan->is_collected && !job->plan->is_counted) {
        follow_steps(job, steps, (holders){0});
    }
}

/* Redundant-check elimination for pointers: one pass forward over each routine, which carries what
 * is known on every way to the current step. Nothing is known at a label or at the top of a loop.
 *
 * A second test that a pointer is alive is dropped. With extents each field has a check of its own,
 * since a block may be shorter than its record. Those of one pointer share one test, of all the
 * bytes that any of them needs. Only if that fails does each make its own:
 *
 *     check_node(p, p^.x)            Whole := holds_node(p, 16)
 *     ...                     =>     check_part(Whole, p, p^.x)
 *     check_node(p, p^.y)            ...
 *                                    check_part(Whole, p, p^.y) */
#include "pascal/ir/pointer_checks.h"

#include "pascal/ir/build.h"

#include <string.h>

/* The arguments of check_node, and of holds_node. */
enum { NODE_POINTER, NODE_PLACE, NODE_BYTES, NODE_WRITES };
enum { WHOLE_POINTER, WHOLE_BYTES, WHOLE_WRITES };

/* The oldest are forgotten first, which keeps the pass linear. */
enum { MOST_FACTS = 12 };

typedef struct fact {
    const ir_slot *slot;
    const ir_slot *original; /* that `slot` is a copy of */
    ir_step *check;          /* or else: the step since which `slot` is known to be good */
} fact;

typedef struct facts {
    fact items[MOST_FACTS];
    int count;
} facts;

typedef struct knowledge {
    facts copies, checks;
} knowledge;

typedef struct merger {
    ir_program *program;
    ir_routine *routine;
    ir_type *flag_type;
    knowledge known;
} merger;

static const fact *find(const facts *among, const ir_slot *slot) {
    for (int i = 0; i < among->count; i++) {
        if (among->items[i].slot == slot) {
            return &among->items[i];
        }
    }
    return NULL;
}

static void learn(facts *among, fact added) {
    if (among->count == MOST_FACTS) {
        memmove(among->items, among->items + 1, (size_t)--among->count * sizeof added);
    }
    among->items[among->count++] = added;
}

/* Whether a change to `changed`, or with null to memory, may change this slot. */
static bool is_touched(const ir_slot *slot, const ir_slot *changed, bool is_call) {
    return slot != NULL &&
           (changed != NULL ? slot == changed
                            : slot->is_addressed || (is_call && slot->kind == IR_STATIC));
}

static void forget_among(facts *among, const ir_slot *changed, bool is_call) {
    int kept = 0;
    for (int i = 0; i < among->count; i++) {
        fact each = among->items[i];
        if (!is_touched(each.slot, changed, is_call) &&
            !is_touched(each.original, changed, is_call)) {
            among->items[kept++] = each;
        }
    }
    among->count = kept;
}

static void forget(merger *m, const ir_slot *changed, bool is_call) {
    forget_among(&m->known.copies, changed, is_call);
    forget_among(&m->known.checks, changed, is_call);
}

static void keep_common(facts *among, const facts *other) {
    int kept = 0;
    for (int i = 0; i < among->count; i++) {
        fact each = among->items[i];
        const fact *twin = find(other, each.slot);
        if (twin != NULL && twin->original == each.original && twin->check == each.check) {
            among->items[kept++] = each;
        }
    }
    among->count = kept;
}

/* The variable that the value is, or is a copy of; or null. */
static const ir_slot *holder_of(const merger *m, const ir_value *value) {
    if (value->kind != IR_SLOT || value->type->kind != IR_TYPE_POINTER) {
        return NULL;
    }
    const fact *copy = find(&m->known.copies, value->slot);
    return copy != NULL ? copy->original : value->slot;
}

/* How far past its pointer the field of a check_node ends; 0 if that is no constant. */
static int64_t end_of_field(const ir_step *check) {
    const ir_value *pointer = check->arguments.items[NODE_POINTER];
    const ir_value *address = check->arguments.items[NODE_PLACE];
    const ir_value *bytes = check->arguments.items[NODE_BYTES];
    int64_t offset = 0;
    if (address->kind == IR_ADDRESS) {
        const ir_value *place = address->left;
        for (; place->kind == IR_MEMBER; place = place->left) {
            offset += (int64_t)place->member->offset;
        }
        address = place->kind == IR_TARGET ? place->left : place;
    }
    const ir_value *base = address->kind == IR_FUNCTION && address->service == SERVICE_object
                               ? address->arguments.items[0]
                               : NULL;
    bool is_constant = base != NULL && base->kind == IR_SLOT && base->slot == pointer->slot &&
                       bytes->kind == IR_INTEGER && bytes->integer > 0;
    return is_constant ? offset + bytes->integer : 0;
}

/* Makes a check_node one of those that the test `whole` answers for. */
static void join(const merger *m, ir_step *whole, ir_step *check) {
    ir_value **needs = whole->value->arguments.items;
    ir_value **own = check->arguments.items;
    int64_t end = end_of_field(check);
    if (end > needs[WHOLE_BYTES]->integer) {
        needs[WHOLE_BYTES]->integer = end;
    }
    needs[WHOLE_WRITES]->integer |= own[NODE_WRITES]->integer;
    check->service = SERVICE_check_part;
    check->arguments =
        IR_VALUES(m->program, ir_slot_place(m->program, whole->result), own[NODE_POINTER],
                  own[NODE_PLACE], own[NODE_BYTES], own[NODE_WRITES]);
}

/* The test takes over the node of the first check, so that the facts lead to it. */
static void put_test_before(const merger *m, ir_step *first) {
    ir_program *p = m->program;
    ir_step *check = NEW(p->memory, ir_step);
    *check = *first;
    ir_value **own = check->arguments.items;
    ir_type *integer = own[NODE_BYTES]->type;
    ir_values needs = IR_VALUES(p, ir_slot_place(p, own[NODE_POINTER]->slot),
                                ir_integer(p, integer, 0), ir_integer(p, integer, 0));
    *first = ir_step_at(IR_DEFINE, check->location, check);
    first->result = ir_invent_slot(p, m->routine, IR_TEMPORARY, "Whole", m->flag_type);
    first->value = ir_function(p, m->flag_type, SERVICE_holds_node, needs);
    join(m, first, check);
}

/* Returns whether the check is still needed. */
static bool merge_check(merger *m, ir_step *check) {
    const ir_slot *holder = holder_of(m, check->arguments.items[0]);
    if (holder == NULL || (check->service == SERVICE_check_node && end_of_field(check) == 0)) {
        return true;
    }
    const fact *earlier = find(&m->known.checks, holder);
    if (earlier == NULL) {
        learn(&m->known.checks, (fact){.slot = holder, .check = check});
        return true;
    }
    if (check->service == SERVICE_check_pointer) {
        return false;
    }
    if (earlier->check->kind == IR_SERVE) {
        put_test_before(m, earlier->check);
    }
    join(m, earlier->check, check);
    return true;
}

static void note_store(merger *m, const ir_slot *changed, const ir_value *value) {
    const ir_slot *original = holder_of(m, value);
    forget(m, changed, false);
    if (changed != NULL && original != NULL && original != changed) {
        learn(&m->known.copies, (fact){.slot = changed, .original = original});
    }
}

static void merge_in_list(merger *m, ir_step **link);

/* Adds one more way through a branch to those that `after` holds the common knowledge of. */
static void merge_in_way(merger *m, ir_step **way, const knowledge *before, knowledge *after) {
    m->known = *before;
    merge_in_list(m, way);
    keep_common(&after->copies, &m->known.copies);
    keep_common(&after->checks, &m->known.checks);
}

static void merge_in_branch(merger *m, ir_step *branch) {
    const knowledge before = m->known;
    knowledge after = before;
    merge_in_way(m, &branch->body, &before, &after);
    FOR_EACH(arm, branch->arms) {
        merge_in_way(m, &arm->body, &before, &after);
    }
    merge_in_way(m, &branch->otherwise, &before, &after);
    m->known = after;
}

static void forget_all(merger *m) {
    m->known.copies.count = m->known.checks.count = 0;
}

static void pass_step(merger *m, ir_step *step) {
    if (step->kind == IR_IF || step->kind == IR_SWITCH) {
        merge_in_branch(m, step);
    } else if (step->kind == IR_LOOP || step->kind == IR_LANDING) {
        forget_all(m);
        merge_in_list(m, &step->body);
        forget_all(m);
    } else if (step->kind == IR_LABEL || ir_may_end(step)) {
        forget_all(m);
    } else if (step->kind == IR_ASSIGN) {
        note_store(m, step->target->kind == IR_SLOT ? step->target->slot : NULL, step->value);
    } else if (step->kind == IR_DEFINE) {
        note_store(m, step->result, step->value);
    } else if (step->kind == IR_CALL ||
               (step->kind == IR_SERVE && !has_effect(step->service, PURE | ONLY_CHECKS))) {
        forget(m, NULL, step->kind == IR_CALL);
    }
}

static void merge_in_list(merger *m, ir_step **link) {
    ir_service merged =
        m->program->runtime.has_extents ? SERVICE_check_node : SERVICE_check_pointer;
    while (*link != NULL) {
        ir_step *step = *link;
        if (step->kind == IR_SERVE && step->service == merged && !merge_check(m, step)) {
            *link = step->next;
            continue;
        }
        pass_step(m, step);
        link = &step->next;
    }
}

void ir_merge_pointer_checks(ir_program *program) {
    merger m = {.program = program, .flag_type = ir_runtime_type(program, "bool", CLASS_INT)};
    FOR_EACH(each, program->routines) {
        m.routine = each;
        forget_all(&m);
        merge_in_list(&m, &each->steps);
    }
}

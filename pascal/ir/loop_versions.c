/* Chooses the loops that get a guard, and makes the copy of each that runs when its guard holds. */
#include "pascal/ir/loop_guards.h"

#include "pascal/ir/build.h"
#include "pascal/ir/copy.h"
#include "pascal/ir/walk.h"

#include <stb/stb_ds.h>

/* In steps. Each copy adds to the time that a build takes. */
enum { LONGEST_GUARDED_LOOP = 120 };

typedef struct versioner {
    ir_guard guard;
    ir_routine *routine;
    ir_step *preloads;       /* the definitions that come before the copy */
    const ir_value *located; /* a place whose address is taken, and which is not read */
    struct {
        const ir_slot *key;
        ir_slot *value;
    } * copies; /* an stb_ds table of the temporaries */
} versioner;

/* Lists the steps. Returns false unless they are few, and all plain. */
static bool survey(versioner *v, const ir_step *first) {
    FOR_EACH(each, first) {
        if (arrlen(v->guard.steps) == LONGEST_GUARDED_LOOP || each->kind == IR_LABEL ||
            !ir_is_plain(each)) {
            return false;
        }
        arrput(v->guard.steps, each);
        bool is_plain = each->kind != IR_LOOP && (ir_unshares(each) || survey(v, each->body)) &&
                        survey(v, each->otherwise);
        FOR_EACH(arm, each->arms) {
            is_plain = is_plain && survey(v, arm->body);
        }
        if (!is_plain) {
            return false;
        }
    }
    return true;
}

/* Whether a condition tests the counter itself, as `i > 0` does before a use of `a[i - 1]`. */
static bool tests_counter(const ir_guard *g, const ir_value *value) {
    if (value->kind == IR_SLOT) {
        const ir_step *definition = ir_definition_of(g, value);
        return value->slot == g->loop->target->slot ||
               (definition != NULL && definition->kind == IR_DEFINE &&
                tests_counter(g, definition->value));
    }
    return value->kind == IR_BINARY &&
           (tests_counter(g, value->left) || tests_counter(g, value->right));
}

/* A check that only some counts reach would often fail the guard, so it stays. Returns false if a
 * string may be copied, since the survey took for granted that none is. */
static bool guard_steps(ir_guard *g, const ir_step *first, bool suits_all_counts) {
    bool is_good = true;
    FOR_EACH(each, first) {
        if (ir_unshares(each)) {
            is_good &= ir_guard_step(g, each);
        } else if (each->kind == IR_SERVE && each->site != NO_SITE && each->result == NULL &&
                   suits_all_counts) {
            ir_guard_step(g, each);
        } else if (each->kind == IR_IF || each->kind == IR_SWITCH) {
            bool inside = suits_all_counts && !tests_counter(g, each->value);
            is_good &= guard_steps(g, each->body, inside);
            is_good &= guard_steps(g, each->otherwise, inside);
            FOR_EACH(arm, each->arms) {
                is_good &= guard_steps(g, arm->body, inside);
            }
        }
    }
    return is_good;
}

static bool is_passed(const ir_guard *g, const ir_step *step) {
    for (size_t i = 0; i < arrlenu(g->passed); i++) {
        if (g->passed[i] == step) {
            return true;
        }
    }
    return false;
}

/* The `p + i` that a pointer is, if the guard keeps it in the extent of p; otherwise null. */
static const ir_value *moved_pointer(const ir_guard *g, const ir_value *pointer) {
    for (size_t i = 0; pointer->kind == IR_SLOT && i < arrlenu(g->moved); i++) {
        if (g->moved[i] == pointer->slot) {
            const ir_step *definition = ir_definition_of(g, pointer);
            return definition != NULL && definition->value->kind == IR_FUNCTION ? definition->value
                                                                                : NULL;
        }
    }
    return NULL;
}

/* With the tag taken off before the index is added, the C compiler sees a row of elements. */
static void simplify_address(void *context, ir_value *value) {
    const ir_guard *g = context;
    if (value->kind == IR_FUNCTION && value->service == SERVICE_object) {
        const ir_value *moved = moved_pointer(g, value->arguments.items[0]);
        if (moved != NULL) {
            *value = *ir_object_behind(g->program, value->type, ir_copy_value(g->program, moved));
        }
    }
}

static const ir_slot *preload(versioner *v, const ir_value *read) {
    FOR_EACH(each, v->preloads) {
        if (ir_are_equal(each->value, read)) {
            return each->result;
        }
    }
    ir_program *p = v->guard.program;
    ir_step *added = NEW(p->memory, ir_step);
    *added = ir_step_at(IR_DEFINE, v->guard.loop->location, v->preloads);
    added->result = ir_invent_slot(p, v->routine, IR_TEMPORARY, "Fixed", read->type);
    added->value = ir_copy_value(p, read);
    v->preloads = added;
    return added->result;
}

/* The C compiler would read it again after each store of a byte, or through a pointer. */
static void hoist_read(void *context, ir_value *value) {
    versioner *v = context;
    v->located = value->kind == IR_ADDRESS ? value->left : v->located;
    for (size_t i = 0; value != v->located && i < arrlenu(v->guard.reads); i++) {
        if (ir_are_equal(value, v->guard.reads[i].inside)) {
            *value = *ir_slot_place(v->guard.program, preload(v, v->guard.reads[i].before));
            return;
        }
    }
}

static void rename_slot(void *context, ir_value *value) {
    versioner *v = context;
    if (value->kind == IR_SLOT && hmgeti(v->copies, value->slot) >= 0) {
        value->slot = hmget(v->copies, value->slot);
    }
}

static ir_step *copy_steps(versioner *v, const ir_step *first);

static ir_arm *copy_arms(versioner *v, const ir_arm *first) {
    ir_arm *copies = NULL;
    ir_arm **link = &copies;
    FOR_EACH(each, first) {
        *link = NEW(v->guard.program->memory, ir_arm);
        **link = (ir_arm){.cases = each->cases, .body = copy_steps(v, each->body)};
        link = &(*link)->next;
    }
    return copies;
}

static ir_step *copy_step(versioner *v, const ir_step *step) {
    ir_program *p = v->guard.program;
    ir_step *made = NEW(p->memory, ir_step);
    *made = *step;
    made->next = NULL;
    made->target = ir_copy_value(p, step->target);
    made->value = ir_copy_value(p, step->value);
    made->arguments = ir_copy_values(p, step->arguments);
    made->body = copy_steps(v, step->body);
    made->arms = copy_arms(v, step->arms);
    made->otherwise = copy_steps(v, step->otherwise);
    if (step->result != NULL && is_passed(&v->guard, step)) {
        ir_value **operands = made->arguments.items;
        *made = ir_step_at(IR_DEFINE, step->location, NULL);
        made->value = ir_binary(p, step->result->type, ir_checked_operator(step->service),
                                operands[0], operands[1]);
    }
    if (step->result != NULL) {
        made->result = ir_invent_slot(p, v->routine, IR_TEMPORARY, "T", step->result->type);
        hmput(v->copies, step->result, made->result);
    }
    return made;
}

static ir_step *copy_steps(versioner *v, const ir_step *first) {
    ir_step *copies = NULL;
    ir_step **link = &copies;
    FOR_EACH(each, first) {
        if (each->result != NULL || !is_passed(&v->guard, each)) {
            *link = copy_step(v, each);
            link = &(*link)->next;
        }
    }
    return copies;
}

/* The loop's own node becomes the branch. */
static void make_versions(versioner *v, ir_step *loop) {
    ir_program *p = v->guard.program;
    ir_value *condition = v->guard.terms[0];
    for (size_t i = 1; i < arrlenu(v->guard.terms); i++) {
        condition = ir_binary(p, p->truth_type, IR_AND, condition, v->guard.terms[i]);
    }
    ir_step *checked = NEW(p->memory, ir_step);
    *checked = ir_step_at(IR_LOOP, loop->location, NULL);
    checked->body = loop->body;
    ir_step *fast = copy_step(v, checked);
    ir_walk_step(&(ir_visitor){NULL, simplify_address, &v->guard}, fast);
    ir_walk_step(&(ir_visitor){NULL, hoist_read, v}, fast);
    ir_walk_step(&(ir_visitor){NULL, rename_slot, v}, fast);

    *loop = ir_step_at(IR_IF, loop->location, loop->next);
    loop->value =
        ir_function(p, p->truth_type, SERVICE_usually, IR_VALUES(p, ir_copy_value(p, condition)));
    ir_step **link = &loop->body;
    for (*link = v->preloads; *link != NULL;) {
        link = &(*link)->next;
    }
    *link = fast;
    loop->otherwise = checked;
}

static void keep_scalar(ir_program *p, ir_step *loop) {
    ir_step *added = NEW(p->memory, ir_step);
    *added = ir_step_at(IR_SERVE, loop->location, loop->body);
    added->service = SERVICE_keep_scalar;
    loop->body = added;
}

static void guard_loop(void *context, ir_step *step) {
    const versioner *outer = context;
    if (step->kind != IR_LOOP || step->target == NULL) {
        return;
    }
    versioner v = {.guard = {.program = outer->guard.program, .loop = step},
                   .routine = outer->routine};
    bool is_plain = survey(&v, step->body);
    if (is_plain && ir_has_short_recurrence(&v.guard)) {
        keep_scalar(v.guard.program, step);
    }
    if (is_plain && guard_steps(&v.guard, step->body, true) && v.guard.gains) {
        make_versions(&v, step);
    } else {
        step->target = step->value = NULL;
    }
    arrfree(v.guard.steps);
    arrfree(v.guard.terms);
    arrfree(v.guard.passed);
    arrfree(v.guard.moved);
    arrfree(v.guard.reads);
    hmfree(v.copies);
}

void ir_guard_loops(ir_program *program) {
    ir_find_readers(program);
    FOR_EACH(each, program->routines) {
        versioner v = {.guard = {.program = program}, .routine = each};
        ir_walk_steps(&(ir_visitor){guard_loop, NULL, &v}, each->steps);
    }
}

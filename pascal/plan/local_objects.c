/* Escape analysis for `new`: an object that never leaves its routine needs no heap.
 *
 *     new(p); p^.x := 1; show(p^.x); dispose(p)      =>      object.x := 1; show(object.x)
 *
 * A local pointer's object gets a slot in the activation if all of these hold.
 * CONFINED: the pointer is only given to new and dispose, followed, or set to nil, and no address
 *           within its object is kept. So nothing else ever leads to the object.
 * ALIVE:    on every way to a `p^` or a dispose, the last change to p was a `new`. So no check of
 *           the pointer could fail, and a program with such a fault keeps its heap and its report.
 * ENDED:    on an explicit heap, every way from a `new` meets a dispose before the object is lost.
 *           So a program that leaks still runs out of memory.
 *
 * The last two are found by data-flow analysis, forward over the tree until nothing changes. A
 * program whose heap is counted, limited, traced or debugged is left as it is. */
#include "pascal/check/walk.h"
#include "pascal/plan/planner.h"
#include "pascal/plan/survey.h"

#include <stb/stb_ds.h>

enum {
    /* Each `new` clears its slot, which past this size costs more than the heap would. */
    LARGEST_OBJECT_BYTES = 512,
    /* With the size above, these fit in a page, and so in the stack's reserve. */
    MOST_POINTERS = 8,
};

/* A bit for each of a routine's candidates. */
typedef unsigned pointer_set;
enum { ALL_POINTERS = (1 << MOST_POINTERS) - 1 };

/* What holds on every way to a place in the routine. Where no way leads, everything does. */
typedef struct facts {
    pointer_set alive, empty;
} facts;

static const facts UNREACHED = {ALL_POINTERS, ALL_POINTERS};

typedef struct analysis {
    compilation *job;
    const routine *routine;
    slot *candidates[MOST_POINTERS];
    int count;
    facts known;
    struct {
        const void *key;
        facts value;
    } * meetings; /* an stb_ds table, for each label and the top of each loop */
    bool has_changed;
    pointer_set made, refused;
    pointer_set opened;        /* by a `with` around the current statement */
    const expression *allowed; /* the use of a pointer that its parent has just accepted */
} analysis;

static pointer_set named_by(const analysis *a, const expression *node) {
    for (int i = 0; i < a->count && node->kind == EXPRESSION_VARIABLE; i++) {
        if (a->candidates[i]->symbol == node->symbol) {
            return 1U << i;
        }
    }
    return 0;
}

/* The candidate whose object an access is part of. */
static pointer_set leading_to(const analysis *a, const expression *access) {
    const expression *root = access_root(access);
    return root->kind == EXPRESSION_TARGET ? named_by(a, root->left) : 0;
}

static pointer_set given_to(const analysis *a, const statement *node, required called) {
    bool is_call = node->kind == STATEMENT_CALL && node->value->kind == EXPRESSION_REQUIRED &&
                   node->value->symbol->required == called;
    return is_call ? named_by(a, node->value->list) : 0;
}

/* Whether a routine may keep an argument's address, or check its uses against an extent. */
static bool needs_extent(const compilation *job, const expression *call, const symbol *formal) {
    if (call->kind == EXPRESSION_EXTERNAL) {
        ir_service service = call->symbol->service;
        return formal->type == job->program->untyped_type && service != SERVICE_fill_bytes &&
               service != SERVICE_move;
    }
    if (!job->plan->has_extents || !is_passed_by_address(formal)) {
        return false;
    }
    const slot *passed = call->symbol->routine != NULL ? slot_of(job, formal) : NULL;
    return passed == NULL || !job->plan->has_tags || passed->is_addressed || passed->is_partial;
}

static void follow_arguments(analysis *a, const expression *call) {
    const symbol *formal = call->symbol->type->parameters;
    for (const expression *actual = call->list; actual != NULL && formal != NULL;
         actual = actual->next, formal = formal->next) {
        a->refused |= needs_extent(a->job, call, formal) ? leading_to(a, actual) : 0;
    }
}

static void follow_expression(void *context, const expression *node) {
    analysis *a = context;
    bool takes_address = node->kind == EXPRESSION_ADDRESS ||
                         (node->kind == EXPRESSION_CAST && points_to_object(node->type) &&
                          is_array(node->left->type));
    if (node->kind == EXPRESSION_VARIABLE && node != a->allowed) {
        a->refused |= named_by(a, node);
    } else if (node->kind == EXPRESSION_TARGET) {
        a->refused |= named_by(a, node->left) & ~a->known.alive;
        a->allowed = node->left;
    } else if (takes_address) {
        a->refused |= leading_to(a, node->left);
    } else if (node->kind == EXPRESSION_CALL || node->kind == EXPRESSION_EXTERNAL) {
        follow_arguments(a, node);
    }
}

static void follow_value(analysis *a, const expression *node) {
    walk_expression(&(tree_visitor){NULL, follow_expression, a}, node);
}

static void follow_statements(analysis *a, const statement *first);

/* These pointers are about to let go of whatever they hold. */
static void lose(analysis *a, pointer_set lost) {
    a->refused |= a->job->plan->is_collected ? 0 : lost & ~a->known.empty;
}

static void follow_simple(analysis *a, const statement *node) {
    bool sets_nil = node->kind == STATEMENT_ASSIGN && node->value->kind == EXPRESSION_NIL;
    pointer_set cleared = sets_nil ? named_by(a, node->target) : 0;
    pointer_set made = given_to(a, node, REQUIRED_NEW);
    pointer_set disposed = given_to(a, node, REQUIRED_DISPOSE);
    pointer_set ended = cleared | disposed;
    if ((made | ended) == 0) {
        follow_value(a, node->target);
        follow_value(a, node->value);
    }
    lose(a, made | cleared);
    a->refused |= (disposed & ~a->known.alive) | ((made | ended) & a->opened);
    a->made |= made;
    a->known = (facts){(a->known.alive | made) & ~ended, (a->known.empty | ended) & ~made};
}

static facts common(facts one, facts other) {
    return (facts){one.alive & other.alive, one.empty & other.empty};
}

/* Adds the current way to those that meet at a label or a loop, and gives what holds there. */
static facts meet(analysis *a, const void *place) {
    if (place == NULL) {
        return a->known;
    }
    facts before = hmgeti(a->meetings, place) >= 0 ? hmget(a->meetings, place) : UNREACHED;
    facts after = common(before, a->known);
    a->has_changed |= after.alive != before.alive || after.empty != before.empty;
    hmput(a->meetings, place, after);
    return after;
}

static facts follow_way(analysis *a, const statement *way, facts before) {
    a->known = before;
    follow_statements(a, way);
    return a->known;
}

static void follow_branch(analysis *a, const statement *node) {
    follow_value(a, node->value);
    facts before = a->known;
    facts after = node->kind == STATEMENT_IF ? follow_way(a, node->body, before) : UNREACHED;
    FOR_EACH(arm, node->arms) {
        after = common(after, follow_way(a, arm->body, before));
    }
    a->known = common(after, follow_way(a, node->otherwise, before));
}

static void follow_loop(analysis *a, const statement *node) {
    facts at_top = meet(a, node);
    follow_way(a, node->body, at_top);
    a->known = meet(a, node->continue_label);
    at_top = meet(a, node);
    a->known = node->kind == STATEMENT_REPEAT ? a->known : at_top;
    follow_value(a, node->target);
    follow_value(a, node->value);
    follow_value(a, node->limit);
}

/* The record stays open whatever happens to its pointer, and a thunk may use it unseen. */
static void follow_with(analysis *a, const statement *node) {
    pointer_set outer = a->opened;
    a->opened |= leading_to(a, node->target);
    a->refused |= node->variables != NULL ? leading_to(a, node->target) : 0;
    follow_value(a, node->target);
    follow_statements(a, node->body);
    a->opened = outer;
}

static void follow_goto(analysis *a, const label *destination) {
    lose(a, destination->owner != a->routine ? ALL_POINTERS : 0);
    meet(a, destination);
    a->known = UNREACHED;
}

static void follow_statement(analysis *a, const statement *node) {
    switch (node->kind) {
    case STATEMENT_EMPTY:
        break;
    case STATEMENT_GOTO:
        follow_goto(a, node->destination);
        break;
    case STATEMENT_ASSIGN:
    case STATEMENT_CALL:
        follow_simple(a, node);
        break;
    case STATEMENT_COMPOUND:
        follow_statements(a, node->body);
        break;
    case STATEMENT_IF:
    case STATEMENT_CASE:
        follow_branch(a, node);
        break;
    case STATEMENT_WHILE:
    case STATEMENT_REPEAT:
    case STATEMENT_FOR:
        follow_loop(a, node);
        break;
    case STATEMENT_WITH:
        follow_with(a, node);
        break;
    default:
        a->refused = ALL_POINTERS;
    }
}

/* With index checks off, only the heap's extents would find an overrun of an array. */
static pointer_set open_ended(const analysis *a) {
    pointer_set found = 0;
    for (int i = 0; i < a->count; i++) {
        found |= (pointer_set)is_open_ended(a->candidates[i]->type->element) << i;
    }
    return found;
}

static void follow_statements(analysis *a, const statement *first) {
    FOR_EACH(node, first) {
        a->refused |= (node->switches & SWITCH_RANGES_OFF) != 0 ? open_ended(a) : 0;
        a->known = meet(a, node->own_label);
        follow_statement(a, node);
        a->known = meet(a, node->break_label);
    }
}

/* What the program's own body has left when it ends is no leak that could grow. */
static void follow_routine(analysis *a) {
    a->known = (facts){.empty = ALL_POINTERS};
    FOR_EACH(each, a->routine->variables) {
        follow_value(a, each->first_value);
    }
    follow_statements(a, a->routine->body);
    a->known = meet(a, a->routine->exit_label);
    lose(a, a->routine->parent != NULL ? ALL_POINTERS : 0);
}

/* A collector would take a pointer in a slot for a root, after its object had died. */
static bool suits_a_slot(compilation *job, type *object) {
    bool has_duties = object->holds_file || object->holds_unique || object->is_weakly_held;
    return !has_duties && !(job->plan->is_collected && object->holds_pointer) &&
           size_of(job, object) <= LARGEST_OBJECT_BYTES;
}

static bool is_candidate(compilation *job, const symbol *variable) {
    const slot *own = slot_of(job, variable);
    return own != NULL && variable->role == ROLE_DECLARED && own->home <= HOME_ROOT &&
           variable->first_value == NULL && points_to_object(own->type) &&
           own->type->pointer == POINTER_PLAIN && suits_a_slot(job, own->type->element);
}

static void plan_routine(compilation *job, const routine *owner) {
    analysis a = {.job = job, .routine = owner};
    FOR_EACH(each, owner->variables) {
        if (each->type->kind == TYPE_CONFORMANT) {
            return; /* its bounds are expressions that no statement holds */
        }
        if (a.count < MOST_POINTERS && each->module == owner->module && is_candidate(job, each)) {
            a.candidates[a.count++] = slot_of(job, each);
        }
    }
    for (a.has_changed = a.count > 0; a.has_changed;) {
        a.has_changed = false;
        follow_routine(&a);
    }
    hmfree(a.meetings);
    for (int i = 0; i < a.count; i++) {
        if (((a.made & ~a.refused) >> i & 1) != 0) {
            add_local_object(job, a.candidates[i]);
        }
    }
}

static bool is_heap_observed(const compilation *job) {
    const pascal_options *options = job->options;
    return job->plan->is_watched || options->heap_size != 0 || options->trace ||
           options->instruments || options->debug || options->strict || options->stress;
}

/* A larger frame would lower the depth that a recursion can reach, or overflow a task's stack. */
void plan_local_objects(compilation *job) {
    const program *whole = job->program;
    if (is_heap_observed(job) || whole->has_tasks) {
        return;
    }
    bool *recurses = arena_allocate(&job->memory, (size_t)whole->node_count + 1);
    for (const call_fact *call = whole->calls; call < whole->calls + whole->call_count; call++) {
        if (call->callee != NULL) {
            size_t cycle = effects_of(job, call->callee)->cycle;
            recurses[cycle] |= cycle == effects_of(job, call->caller)->cycle;
        }
    }
    FOR_EACH(each, whole->routines) {
        if (each->kind == ROUTINE_DECLARED && !recurses[plan_of(job, each)->effects.cycle]) {
            plan_routine(job, each);
        }
    }
}

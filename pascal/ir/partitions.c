/* The routines are listed depth first from the program's body, which puts each near its first
 * caller, and the list is cut into stretches of equal weight. */
#include "pascal/ir/partitions.h"

#include "pascal/ir/walk.h"
#include "pascal/ir/weight.h"

#include <stb/stb_ds.h>

/* Weights: see weight.h. */
enum {
    /* Less than this builds in some three seconds, and keeps all that the C compiler gains from
     * seeing a program whole. */
    HEAVIEST_WHOLE_PROGRAM = 10000,
    /* Each partition reads the headers again, so it is not made much lighter than this. */
    USUAL_PARTITION = 8000,
    /* A call costs much of the time of a tiny routine anywhere, and of a short one in a loop. */
    TINY_ROUTINE = 30,
    SHORT_ROUTINE = 100,
};

typedef struct node {
    ir_routine *routine;
    struct node **callees; /* an stb_ds array, with an entry for each call */
    int weight;
    int calls;
    bool is_called_in_short_loop;
    bool has_identity; /* its address, or that of a string in it, may be compared */
    bool is_listed;
    ir_partitions users; /* that call it or take its address */
} node;

typedef struct partitioner {
    ir_program *program;
    struct {
        const ir_routine *key;
        node *value;
    } * nodes;    /* an stb_ds table */
    node **order; /* an stb_ds array */
    node *in_hand;
    const ir_value *callee; /* of the step in hand */
} partitioner;

static node *node_of(partitioner *p, const ir_routine *routine) {
    return hmget(p->nodes, routine);
}

static bool is_direct_call(const ir_step *step) {
    return step->kind == IR_CALL && step->value->kind == IR_CODE;
}

static void note_call_in_short_loop(void *context, ir_step *step) {
    if (is_direct_call(step)) {
        node_of(context, step->value->routine)->is_called_in_short_loop = true;
    }
}

static void survey_step(void *context, ir_step *step) {
    partitioner *p = context;
    p->callee = is_direct_call(step) ? step->value : NULL;
    if (p->callee != NULL) {
        node *callee = node_of(p, p->callee->routine);
        callee->calls++;
        arrput(p->in_hand->callees, callee);
    } else if (ir_is_short_loop(step)) {
        ir_walk_steps(&(ir_visitor){note_call_in_short_loop, NULL, p}, step->body);
    }
}

static void survey_value(void *context, ir_value *value) {
    partitioner *p = context;
    if (value->kind == IR_CODE && value != p->callee) {
        node_of(p, value->routine)->has_identity = true;
    }
    p->in_hand->has_identity |= value->kind == IR_STRING;
}

/* Every partition has the constant, and so needs what it names. */
static void survey_constant(partitioner *p, const ir_constant *constant) {
    if (constant->kind == IR_CONSTANT_CODE || constant->kind == IR_CONSTANT_ENTRY) {
        node_of(p, constant->routine)->has_identity = true;
        node_of(p, constant->routine)->users = IR_ALL_PARTITIONS;
    } else if (constant->kind == IR_CONSTANT_ADDRESS && constant->slot != NULL) {
        ((ir_slot *)constant->slot)->placement.partitions = IR_ALL_PARTITIONS;
    }
    FOR_EACH(each, constant->kind == IR_CONSTANT_LIST ? constant->first : NULL) {
        survey_constant(p, each);
    }
}

static void survey_constants(partitioner *p, const ir_slots *slots) {
    FOR_EACH(each, slots->first) {
        if (each->constant != NULL) {
            survey_constant(p, each->constant);
        }
    }
}

static bool is_copied(const node *n) {
    bool gains = n->is_called_in_short_loop ? n->weight <= SHORT_ROUTINE
                                            : n->weight <= TINY_ROUTINE && n->calls > 1;
    return gains && !n->has_identity && n->routine->inlining <= IR_SHOULD_INLINE;
}

/* A chain of calls can be as long as the program, so the search keeps a stack of its own. */
static void list_from(partitioner *p, node *root) {
    node **waiting = NULL;
    arrput(waiting, root);
    while (arrlen(waiting) > 0) {
        node *n = arrpop(waiting);
        if (n->is_listed) {
            continue;
        }
        n->is_listed = true;
        arrput(p->order, n);
        for (ptrdiff_t i = arrlen(n->callees) - 1; i >= 0; i--) {
            arrput(waiting, n->callees[i]);
        }
    }
    arrfree(waiting);
}

/* A copied routine counts where it is first called. */
static void cut_list(const partitioner *p, int64_t total) {
    int64_t before = 0;
    for (size_t i = 0; i < arrlenu(p->order); i++) {
        node *n = p->order[i];
        int64_t number = (before + n->weight / 2) * p->program->partition_count / (total + 1);
        n->routine->placement.partitions = is_copied(n) ? 0 : (ir_partitions)1 << number;
        before += n->weight;
    }
}

/* Tells each routine which partitions call it, and gives those a copy if it is copied. */
static void spread_copies(const partitioner *p) {
    node **waiting = NULL;
    for (size_t i = 0; i < arrlenu(p->order); i++) {
        arrput(waiting, p->order[i]);
    }
    while (arrlen(waiting) > 0) {
        const node *caller = arrpop(waiting);
        for (size_t i = 0; i < arrlenu(caller->callees); i++) {
            node *callee = caller->callees[i];
            callee->users |= caller->routine->placement.partitions;
            if (is_copied(callee) && callee->routine->placement.partitions != callee->users) {
                callee->routine->placement.partitions = callee->users;
                arrput(waiting, callee);
            }
        }
    }
    arrfree(waiting);
}

static void note_use(void *context, ir_value *value) {
    partitioner *p = context;
    ir_partitions users = p->in_hand->routine->placement.partitions;
    if (value->kind == IR_CODE) {
        node_of(p, value->routine)->users |= users;
    } else if (value->kind == IR_SLOT && value->slot->kind == IR_STATIC) {
        ((ir_slot *)value->slot)->placement.partitions |= users;
    }
}

/* Until now a slot's `partitions` are those that use it. The first of them defines it. A debugger
 * may ask for a variable that none uses. */
static void place_static(ir_slot *slot) {
    ir_partitions users = slot->placement.partitions != 0 ? slot->placement.partitions : 1;
    ir_partitions first = users & -users;
    bool is_copied = slot->constant != NULL && !slot->has_identity;
    slot->placement =
        is_copied ? (ir_placement){users, false} : (ir_placement){first, users != first};
}

static void decide_linkage(partitioner *p) {
    for (size_t i = 0; i < arrlenu(p->order); i++) {
        p->in_hand = p->order[i];
        ir_walk_steps(&(ir_visitor){NULL, note_use, p}, p->in_hand->routine->steps);
    }
    for (size_t i = 0; i < arrlenu(p->order); i++) {
        ir_placement *placement = &p->order[i]->routine->placement;
        placement->is_external = (p->order[i]->users & ~placement->partitions) != 0;
    }
    FOR_EACH(each, p->program->statics.first) {
        place_static(each);
    }
}

static void divide(partitioner *p, int64_t total) {
    ir_program *program = p->program;
    FOR_EACH(each, program->routines) {
        p->in_hand = node_of(p, each);
        ir_walk_steps(&(ir_visitor){survey_step, survey_value, p}, each->steps);
    }
    survey_constants(p, &program->statics);
    survey_constants(p, &program->description);
    list_from(p, node_of(p, program->body));
    FOR_EACH(each, program->routines) {
        list_from(p, node_of(p, each));
    }
    cut_list(p, total);
    spread_copies(p);
    decide_linkage(p);
}

/* A power of two shares out evenly among the usual numbers of processors. */
static int count_partitions(int64_t total) {
    int count = total > HEAVIEST_WHOLE_PROGRAM ? 2 : 1;
    while (count > 1 && count < IR_MOST_PARTITIONS && total / count > USUAL_PARTITION) {
        count *= 2;
    }
    return count;
}

void ir_partition(ir_program *program) {
    partitioner p = {.program = program};
    int64_t total = 0;
    FOR_EACH(each, program->routines) {
        node *n = NEW(program->memory, node);
        *n = (node){.routine = each, .weight = ir_weigh_routine(each)};
        hmput(p.nodes, each, n);
        total += n->weight;
    }
    program->partition_count = count_partitions(total);
    if (program->partition_count > 1) {
        divide(&p, total);
    }
    for (size_t i = 0; i < arrlenu(p.order); i++) {
        arrfree(p.order[i]->callees);
    }
    arrfree(p.order);
    hmfree(p.nodes);
}

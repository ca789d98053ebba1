/* Outlining, the reverse of inlining: a run of steps becomes a routine, and a call of it.
 *
 * Each of the parent's slots that the run uses becomes a parameter. A scalar that it only reads is
 * passed by value, and any other by address. But a variable whose address is passed can no longer
 * stay in a register, which would slow the parent's loops. So a scalar that the parent still uses
 * is lent as a copy:
 *
 *     i_Lent := i;  Part(address of i_Lent);  i := i_Lent */
#include "pascal/ir/cold.h"

#include "pascal/ir/build.h"
#include "pascal/ir/walk.h"

#include <stb/stb_ds.h>

/* What is known of one of the parent's slots. */
typedef struct slot_use {
    const ir_slot *slot;
    bool is_addressed;  /* somewhere in the parent, so it must stay the one variable that it is */
    bool is_still_used; /* outside every part */
    ir_routine *home;   /* of a temporary: the part that defines it */
    ir_slot *copy;      /* the local in which it is lent */
    /* For the part in hand. */
    ir_routine *user;
    bool is_assigned;
    ir_slot *parameter;
} slot_use;

typedef struct outliner {
    ir_program *program;
    ir_routine *parent, *part;
    slot_use *uses;      /* by number */
    slot_use **borrowed; /* an stb_ds array of those that the part uses */
} outliner;

/* Null unless the value is one of the parent's slots. */
static slot_use *use_of(const outliner *o, const ir_value *value) {
    bool is_own = value->kind == IR_SLOT && value->slot->kind != IR_STATIC;
    return is_own ? &o->uses[value->slot->number] : NULL;
}

static bool may_be_copied(const slot_use *use) {
    return use->slot->type->kind <= IR_TYPE_ADDRESS && !use->is_addressed;
}

static bool is_passed_by_value(const slot_use *use) {
    return may_be_copied(use) && !use->is_assigned;
}

static void note_address(void *context, ir_value *value) {
    slot_use *use = value->kind == IR_ADDRESS ? use_of(context, value->left) : NULL;
    if (use != NULL) {
        use->is_addressed = true;
    }
}

static void note_parents_use(void *context, ir_value *value) {
    slot_use *use = use_of(context, value);
    if (use != NULL) {
        use->is_still_used = true;
    }
}

static void note_parts_use(void *context, ir_value *value) {
    outliner *o = context;
    slot_use *use = use_of(o, value);
    if (use != NULL && use->home != o->part && use->user != o->part) {
        use->user = o->part;
        use->is_assigned = false;
        arrput(o->borrowed, use);
    }
    if (value->kind == IR_FUNCTION) {
        o->program->is_served_cold[value->service] = true;
    }
}

static void note_parts_step(void *context, ir_step *step) {
    outliner *o = context;
    o->part->may_collect |= step->may_collect;
    if (step->result != NULL) {
        o->uses[step->result->number].home = o->part;
    }
    if (step->kind == IR_SERVE) {
        o->program->is_served_cold[step->service] = true;
    } else if (step->kind == IR_ASSIGN && use_of(o, step->target) != NULL) {
        note_parts_use(o, step->target);
        use_of(o, step->target)->is_assigned = true;
    }
}

static void use_parameter(void *context, ir_value *value) {
    const outliner *o = context;
    const slot_use *use = use_of(o, value);
    if (use != NULL && use->home != o->part) {
        ir_value *parameter = ir_slot_place(o->program, use->parameter);
        *value = is_passed_by_value(use) ? *parameter
                                         : *ir_target_place(o->program, value->type, parameter);
    }
}

static void add_parameters(outliner *o) {
    ir_program *p = o->program;
    ir_signature *signature = &o->part->signature;
    signature->count = (int)arrlen(o->borrowed);
    signature->parameters = arena_allocate(p->memory, arrlenu(o->borrowed) * sizeof(ir_type *));
    for (int i = 0; i < signature->count; i++) {
        slot_use *use = o->borrowed[i];
        ir_type *of = use->slot->type;
        of = signature->parameters[i] = is_passed_by_value(use) ? of : ir_address_type(p, of);
        use->parameter =
            ir_add_slot(&o->part->slots, ir_new_slot(p, IR_PARAMETER, use->slot->name, of));
    }
}

static ir_step *new_assignment(const outliner *o, const ir_slot *to, const ir_slot *from,
                               ir_step *next) {
    ir_step *made = NEW(o->program->memory, ir_step);
    *made = (ir_step){.next = next,
                      .kind = IR_ASSIGN,
                      .site = NO_SITE,
                      .location = o->part->start,
                      .target = ir_slot_place(o->program, to),
                      .value = ir_slot_place(o->program, from)};
    return made;
}

/* Puts the copy before the call, and the copy back after it. The first takes over the call's node,
 * so that whatever leads there leads to it. Returns where the call is now. */
static ir_step *lend_copy(outliner *o, slot_use *use, ir_step *call) {
    ir_program *p = o->program;
    if (use->copy == NULL) {
        const char *name = arena_format(p->memory, "%s_Lent", use->slot->name);
        use->copy = ir_add_slot(&o->parent->slots, ir_new_slot(p, IR_LOCAL, name, use->slot->type));
    }
    ir_step *moved = NEW(p->memory, ir_step);
    *moved = *call;
    moved->next = new_assignment(o, use->slot, use->copy, call->next);
    *call = *new_assignment(o, use->copy, use->slot, moved);
    return moved;
}

static void add_arguments(outliner *o, ir_step *call) {
    ir_program *p = o->program;
    call->may_collect = o->part->may_collect;
    call->arguments = ir_keep_values(p, NULL, (int)arrlen(o->borrowed));
    for (int i = 0; i < call->arguments.count; i++) {
        slot_use *use = o->borrowed[i];
        bool is_lent = may_be_copied(use) && use->is_assigned && use->is_still_used;
        call = is_lent ? lend_copy(o, use, call) : call;
        ir_value *place = ir_slot_place(p, is_lent ? use->copy : use->slot);
        call->arguments.items[i] = is_passed_by_value(use) ? place : ir_address(p, place);
    }
}

/* Moves the steps to a new routine, and returns the call that takes their place. */
static ir_step *cut_out(const outliner *o, ir_run run, int number) {
    ir_program *p = o->program;
    ir_step *last = *run.first;
    for (int i = 1; i < run.count; i++) {
        last = last->next;
    }
    ir_routine *part = NEW(p->memory, ir_routine);
    *part = (ir_routine){.name = arena_format(p->memory, "%s_Part%d", o->parent->name, number),
                         .start = (*run.first)->location,
                         .end = last->location,
                         .signature = {.takes_chain = o->parent->signature.takes_chain,
                                       .result = p->body->signature.result},
                         .steps = *run.first,
                         .inlining = IR_COLD};
    ir_add_routine(p, part);
    ir_step *call = *run.first = NEW(p->memory, ir_step);
    *call = (ir_step){.next = last->next,
                      .kind = IR_CALL,
                      .site = NO_SITE,
                      .location = part->start,
                      .value = ir_new_value(p, IR_CODE, ir_address_type(p, part->signature.result)),
                      .signature = &part->signature};
    call->value->routine = part;
    last->next = NULL;
    return call;
}

/* Each temporary goes to the list of the routine that now defines it. */
static void move_temporaries(const outliner *o, int count) {
    ir_slot *next = o->parent->slots.first;
    o->parent->slots = (ir_slots){0};
    for (ir_slot *each = next; each != NULL; each = next) {
        ir_routine *home = each->number < count ? o->uses[each->number].home : NULL;
        next = each->next;
        each->next = NULL;
        ir_add_slot(&(home != NULL ? home : o->parent)->slots, each);
    }
}

/* The runs are cut out backwards, since the link to one may lie in the one before it. */
void ir_outline(ir_program *program, ir_routine *parent, const ir_run *runs) {
    int count = parent->slots.last != NULL ? parent->slots.last->number + 1 : 0;
    outliner o = {.program = program, .parent = parent};
    o.uses = arena_allocate(program->memory, (size_t)count * sizeof *o.uses);
    FOR_EACH(each, parent->slots.first) {
        o.uses[each->number].slot = each;
    }
    ir_walk_steps(&(ir_visitor){NULL, note_address, &o}, parent->steps);

    ir_step **calls = arena_allocate(program->memory, arrlenu(runs) * sizeof(ir_step *));
    for (int i = (int)arrlen(runs) - 1; i >= 0; i--) {
        calls[i] = cut_out(&o, runs[i], i + 1);
    }
    ir_walk_steps(&(ir_visitor){NULL, note_parents_use, &o}, parent->steps);

    for (size_t i = 0; i < arrlenu(runs); i++) {
        o.part = (ir_routine *)calls[i]->value->routine;
        ir_walk_steps(&(ir_visitor){note_parts_step, note_parts_use, &o}, o.part->steps);
        add_parameters(&o);
        ir_walk_steps(&(ir_visitor){NULL, use_parameter, &o}, o.part->steps);
        add_arguments(&o, calls[i]);
        arrfree(o.borrowed);
    }
    move_temporaries(&o, count);
}

/* Steps, as the IR's. */
#include "pascal/lower/export/exporter.h"

#include "pascal/runtime/control/jump.h"

ir_step *add_ir_step(exporter *x, ir_step_kind kind) {
    ir_step *made = NEW(x->ir->memory, ir_step);
    *made = (ir_step){.kind = kind, .site = NO_SITE, .location = x->location};
    *x->next_step = made;
    x->next_step = &made->next;
    return made;
}

void add_service(exporter *x, ir_service service, ir_values arguments) {
    ir_step *made = add_ir_step(x, IR_SERVE);
    made->service = service;
    made->arguments = arguments;
}

void add_assignment(exporter *x, ir_value *target, ir_value *value) {
    ir_step *made = add_ir_step(x, IR_ASSIGN);
    made->target = target;
    made->value = value;
}

static bool models_cache(const exporter *x) {
    return x->job->options->trace || x->job->options->instruments;
}

/* `first` may be null. */
static ir_values export_arguments(exporter *x, ir_value *first, operands rest) {
    int before = first != NULL;
    ir_values made = ir_keep_values(x->ir, NULL, before + rest.count);
    for (int i = 0; i < made.count; i++) {
        made.items[i] = i < before ? first : export_value(x, rest.items[i - before]);
    }
    return made;
}

static void export_service(exporter *x, const step *call, ir_step *made) {
    made->service = call->service;
    made->may_collect = x->plan->is_collected && has_effect(call->service, COLLECTS);
    x->observes = models_cache(x) && !has_effect(call->service, RECORDS);
    made->arguments = export_arguments(x, NULL, call->arguments);
    x->observes = models_cache(x);
}

static ir_value *part_of(exporter *x, const operand *routine_value, const ir_member *part) {
    return ir_member_place(x->ir, export_value(x, routine_value), part);
}

static void export_call(exporter *x, const step *call, ir_step *made) {
    ir_value *link = NULL;
    if (call->callee != NULL) {
        const ir_routine *callee = x->routines[call->callee->number].routine;
        made->value = code_address(x, callee);
        made->signature = &callee->signature;
        made->frame_bytes = plan_of(x->job, call->callee)->frame_bytes;
        link = call->link != NULL ? export_value(x, call->link) : NULL;
    } else {
        made->value = part_of(x, call->value, x->code);
        made->signature = signature_of(x, call->value->type);
        link = part_of(x, call->value, x->access);
    }
    made->arguments = export_arguments(x, link, call->arguments);
    made->checks_stack = call->checks_stack;
    made->may_collect = x->plan->effects[call->node].collects;
}

static void export_steps(exporter *x, const routine *owner, const step *steps, ir_step **list);

static ir_arm *new_arm(exporter *x, ir_case *cases) {
    ir_arm *made = NEW(x->ir->memory, ir_arm);
    made->cases = cases;
    return made;
}

static ir_case *export_cases(exporter *x, const expression *constants) {
    ir_case *first = NULL;
    ir_case **next = &first;
    FOR_EACH(each, constants) {
        bool is_range = each->kind == EXPRESSION_RANGE;
        *next = NEW(x->ir->memory, ir_case);
        **next = (ir_case){NULL, (is_range ? each->left : each)->integer,
                           (is_range ? each->right : each)->integer};
        next = &(*next)->next;
    }
    return first;
}

/* A jump from an inner routine has left the number of its label in the landing. */
static void dispatch_landing(exporter *x, const routine *owner, const step *landing,
                             ir_step *made) {
    ir_program *p = x->ir;
    ir_value *saved = export_place(x, landing->target);
    ir_type *registers = ir_runtime_type(p, "jmp_buf", CLASS_STRUCTURE);
    made->target = ir_member_place(
        p, saved, ir_new_member(p, "registers", registers, offsetof(pas_landing, registers)));
    ir_step **outer = x->next_step;
    for (x->next_step = &made->body; *x->next_step != NULL;) {
        x->next_step = &(*x->next_step)->next;
    }
    ir_step *choice = add_ir_step(x, IR_SWITCH);
    choice->value = ir_member_place(
        p, saved, ir_new_member(p, "label", x->basic.integer, offsetof(pas_landing, label)));
    ir_arm **next = &choice->arms;
    FOR_EACH(each, owner->labels) {
        if (each->is_nonlocal) {
            ir_case *only = NEW(p->memory, ir_case);
            only->low = only->high = each->number;
            ir_arm *added = *next = new_arm(x, only);
            next = &added->next;
            x->next_step = &added->body;
            add_ir_step(x, IR_GOTO)->label = each->number;
        }
    }
    x->next_step = outer;
}

/* With no `address`, the record is a local. */
static void open_frame(exporter *x, const operand *address, ir_step *made) {
    ir_program *p = x->ir;
    exported_routine *own = x->own;
    if (address != NULL) {
        made->value = export_value(x, address);
    } else {
        ir_slot *record =
            ir_add_slot(&own->routine->slots, ir_new_slot(p, IR_LOCAL, "Record", own->record));
        record->location = own->routine->start;
        made->value = ir_address(p, ir_slot_place(p, record));
    }
    own->frame = ir_new_slot(p, IR_TEMPORARY, "Frame", ir_address_type(p, own->record));
    made->result = ir_add_slot(&own->routine->slots, own->frame);
}

static void export_step(exporter *x, const routine *owner, const step *from) {

    x->location = locate(x, from->position);
    ir_step *made = add_ir_step(x, from->kind);
    made->site = from->site;
    made->label = from->label != NULL ? from->label->number : 0;
    made->result = from->result != NULL ? exported(x, from->result)->slot : NULL;
    if (from->kind == IR_SERVE) {
        export_service(x, from, made);
    } else if (from->kind == IR_CALL) {
        export_call(x, from, made);
    } else if (from->kind == IR_DEFINE && from->result == NULL) {
        open_frame(x, from->value, made);
    } else {
        made->target =
            from->kind != IR_LANDING && from->target != NULL ? export_value(x, from->target) : NULL;
        made->value = from->value != NULL ? export_value(x, from->value) : NULL;
    }
    export_steps(x, owner, from->body, &made->body);
    ir_arm **next = &made->arms;
    FOR_EACH(each, from->arms) {
        ir_arm *added = *next = new_arm(x, export_cases(x, each->constants));
        next = &added->next;
        export_steps(x, owner, each->body, &added->body);
    }
    export_steps(x, owner, from->otherwise, &made->otherwise);
    if (from->kind == IR_LANDING) {
        dispatch_landing(x, owner, from, made);
    }
}

static void export_steps(exporter *x, const routine *owner, const step *steps, ir_step **list) {
    ir_step **outer = x->next_step;
    x->next_step = list;
    FOR_EACH(each, steps) {
        export_step(x, owner, each);
    }
    x->next_step = outer;
}

/* A root starts as its argument, or as nil. */
static void start_roots(exporter *x, const routine *owner) {
    ir_program *p = x->ir;
    FOR_EACH(each, plan_of(x->job, owner)->slots) {
        const exported_slot *stored = exported(x, each);
        if (each->home == HOME_ROOT) {
            add_assignment(x, ir_member_place(p, ir_slot_place(p, x->own->roots), stored->member),
                           each->is_parameter ? ir_slot_place(p, stored->slot)
                                              : ir_integer(p, x->basic.pointer, 0));
        }
    }
}

void define_routine(exporter *x, const routine *defined) {
    const lowered_routine *lowered = &x->job->lowered->routines[defined->number];
    x->own = &x->routines[defined->number];
    ir_routine *made = x->own->routine;
    x->next_step = &made->steps;
    x->location = made->start;
    x->observes = models_cache(x);
    start_roots(x, defined);
    FOR_EACH(each, lowered->steps) {
        export_step(x, defined, each);
    }
    if (lowered->returned != NULL) {
        x->location = made->end;
        add_ir_step(x, IR_RETURN)->value =
            ir_slot_place(x->ir, exported(x, lowered->returned)->slot);
    }
    ir_add_routine(x->ir, made);
}

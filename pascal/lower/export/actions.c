/* The routines that are generated for a type. Each takes the address of a value, and goes through
 * its parts: to initialise its pointers and files, to drop what it owns, or to retain what it
 * counts. */
#include "pascal/lower/export/exporter.h"

static ir_routine *new_action(exporter *x, const char *name) {
    ir_routine *made = NEW(x->ir->memory, ir_routine);
    made->name = name;
    made->inlining = IR_SHOULD_INLINE;
    made->signature = (ir_signature){false, x->basic.nothing, NEW(x->ir->memory, ir_type *), 1};
    made->signature.parameters[0] = x->basic.address;
    ir_add_slot(&made->slots, ir_new_slot(x->ir, IR_PARAMETER, "Address", x->basic.address));
    return made;
}

ir_routine *action_of(exporter *x, generated wanted, const type *of) {
    static const char *const names[] = {[GENERATED_INITIALISE] = "Initialise",
                                        [GENERATED_DROP] = "Drop",
                                        [GENERATED_RETAIN] = "Retain",
                                        [GENERATED_ABANDON] = "Abandon"};
    generated_item *known = &x->types[of->number].generated[wanted];
    if (known->code == NULL) {
        known->code =
            new_action(x, arena_format(x->ir->memory, "%s_T%d", names[wanted], of->number));
    }
    return known->code;
}

/* Gives the value that the action works on. */
static ir_value *begin_action(exporter *x, ir_routine *action, ir_type *of) {
    ir_add_routine(x->ir, action);
    x->next_step = &action->steps;
    x->location = (ir_location){NULL, 0};
    return ir_target_place(x->ir, of, ir_slot_place(x->ir, action->slots.first));
}

static void call_action(exporter *x, generated wanted, const type *of, ir_value *place) {
    const ir_routine *action = action_of(x, wanted, of);
    ir_step *call = add_ir_step(x, IR_CALL);
    call->value = code_address(x, action);
    call->signature = &action->signature;
    call->arguments = IR_VALUES(x->ir, ir_address(x->ir, place));
}

static bool needs_action(generated wanted, const type *of) {
    if (wanted == GENERATED_INITIALISE) {
        return of->holds_file || of->holds_pointer;
    }
    return wanted == GENERATED_DROP ? needs_drop(of) : of->holds_counted;
}

static ir_value *number(exporter *x, uint64_t value) {
    return ir_integer(x->ir, x->basic.integer, (int64_t)value);
}

static void act_on_part(exporter *x, generated wanted, const type *of, ir_value *part) {
    if (wanted == GENERATED_INITIALISE && !known_shape(x->job, of)->has_initialise) {
        add_service(x, SERVICE_clear,
                    IR_VALUES(x->ir, ir_address(x->ir, part),
                              number(x, known_shape(x->job, of)->extent.size)));
    } else {
        call_action(x, wanted, of, part);
    }
}

static void act_on_elements(exporter *x, generated wanted, const type *of, ir_value *array) {
    ir_program *p = x->ir;
    ir_slot *counter = ir_new_slot(p, IR_LOCAL, "Index", x->basic.integer);
    ir_value *index = ir_slot_place(p, ir_add_slot(&action_of(x, wanted, of)->slots, counter));
    ir_value *count = number(x, (uint64_t)of->index->high - (uint64_t)of->index->low + 1);
    add_assignment(x, index, number(x, 0));
    x->next_step = &add_ir_step(x, IR_LOOP)->body;
    add_ir_step(x, IR_EXIT)->value =
        ir_binary(p, x->basic.boolean, IR_GREATER_OR_EQUAL, index, count);
    act_on_part(x, wanted, of->element, ir_element_place(p, array, index));
    add_assignment(x, index, ir_binary(p, x->basic.integer, IR_ADD, index, number(x, 1)));
}

static void act_on_pointer(exporter *x, generated wanted, const type *of, ir_value *pointer) {
    ir_program *p = x->ir;
    if (wanted == GENERATED_RETAIN) {
        add_service(x, SERVICE_retain, IR_VALUES(p, pointer));
        return;
    }
    ir_slot *element = type_descriptor(x, GENERATED_TYPE, of->element);
    add_service(x, is_counted(of) ? SERVICE_release : SERVICE_release_owned,
                IR_VALUES(p, pointer, ir_address(p, ir_slot_place(p, element))));
}

static void define_action(exporter *x, generated wanted, const type *of) {
    ir_program *p = x->ir;
    ir_value *whole = begin_action(x, action_of(x, wanted, of), export_type(x, of));
    if (wanted == GENERATED_ABANDON) {
        ir_value *drop = code_address(x, action_of(x, GENERATED_DROP, of));
        add_service(x, SERVICE_abandon, IR_VALUES(p, drop, ir_address(p, whole)));
    } else if (of->kind == TYPE_FILE) {
        add_service(x, SERVICE_close, IR_VALUES(p, ir_address(p, whole)));
    } else if (of->kind == TYPE_POINTER) {
        act_on_pointer(x, wanted, of, whole);
    } else if (of->kind == TYPE_ARRAY) {
        act_on_elements(x, wanted, of, whole);
    } else {
        for (const field *each = of->all_fields; each != NULL; each = each->next_in_record) {
            if (needs_action(wanted, each->type)) {
                act_on_part(x, wanted, each->type,
                            ir_member_place(p, whole, export_field(x, each)));
            }
        }
    }
}

void define_actions(exporter *x, const type *of) {
    if (known_shape(x->job, of)->has_initialise) {
        define_action(x, GENERATED_INITIALISE, of);
    }
    if (needs_drop(of)) {
        define_action(x, GENERATED_DROP, of);
    }
    if (of->holds_counted) {
        define_action(x, GENERATED_RETAIN, of);
    }
    if (x->plan->is_collected && of->holds_file) {
        define_action(x, GENERATED_ABANDON, of);
    }
}

ir_routine *define_reclaim(exporter *x, const routine *owner) {
    ir_routine *made = NULL;
    ir_value *record = NULL;
    for (slot **each = plan_of(x->job, owner)->fields; *each != NULL; each++) {
        if (!(*each)->type->holds_file || (*each)->is_reference) {
            continue;
        }
        if (made == NULL) {
            made = new_action(x, arena_format(x->ir->memory, "Reclaim_R%d", owner->number));
            record = begin_action(x, made, x->routines[owner->number].record);
        }
        call_action(x, GENERATED_ABANDON, (*each)->type,
                    ir_member_place(x->ir, record, exported(x, *each)->member));
    }
    return made;
}

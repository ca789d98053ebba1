/* Calls of the program's own routines and of closures: the caller's half of the calling sequence.
 *
 * Arguments are worked out from left to right. One that comes before an argument with a call in it
 * (`call_follows`) is first made stable, since that call may change its variable or move its
 * object. plan/convention.h gives the order of what is passed, and parameter.c the other half. */
#include "pascal/lower/extent.h"
#include "pascal/lower/stored.h"

#include <stb/stb_ds.h>

static operand *lower_routine_argument(lowering *l, const symbol *formal,
                                       const expression *actual) {
    if (actual->kind == EXPRESSION_VARIABLE) {
        return routine_place(l, actual->symbol, actual->where);
    }
    forget_needed(l, actual->symbol->routine);
    type *of = formal->role == ROLE_NAME ? actual->symbol->type : actual->type;
    return routine_value(l, actual->symbol->routine, of);
}

static operand *lower_variable_argument(lowering *l, const symbol *formal, const expression *actual,
                                        bool call_follows) {
    access purpose = formal->role == ROLE_VAR ? ACCESS_WRITE
                     : formal->is_const       ? ACCESS_READ
                                              : ACCESS_LEND;
    operand *place = locate_place(l, actual, purpose);
    check_argument(l, formal, place, actual->where);
    require_whole(l, place, actual->where);
    note_pointer_conversion(l, formal->type, actual->type, actual->where);
    return call_follows ? stable_place(l, place) : place;
}

/* A value that is passed by address. The callee may change it, unless it is a value parameter. */
static operand *lower_lent_value(lowering *l, const symbol *formal, const expression *actual,
                                 bool call_follows) {
    type *of = formal->type->kind == TYPE_CONFORMANT ? actual->type : formal->type;
    operand *value = lower_stored(l, actual, of);
    if (of->kind == TYPE_CONFORMANT) {
        return call_follows ? stable_place(l, value) : value;
    }
    /* The callee copies what --strict knows of the value, and only a store tells it of a set. */
    bool is_unmarked = l->strict && of->kind == TYPE_SET;
    if (formal->role == ROLE_VALUE && !call_follows && !is_unmarked) {
        return value;
    }
    operand *copy = structured_temporary(l, of);
    store(l, copy, value, actual->where);
    return copy;
}

/* Gives a place for a parameter that is passed by address, and otherwise a value. */
static operand *lower_argument(lowering *l, const symbol *formal, const expression *actual,
                               bool call_follows) {
    if (formal->role == ROLE_ROUTINE || formal->role == ROLE_NAME) {
        return lower_routine_argument(l, formal, actual);
    }
    if (formal->type->is_open) {
        return lower_open_array(l, formal, actual, call_follows);
    }
    if (formal->type == l->program->untyped_type) {
        operand *place = lower_untyped(l, actual, formal->is_const ? ACCESS_READ : ACCESS_WRITE);
        check_extent(l, place, actual->where);
        return call_follows ? stable_place(l, place) : place;
    }
    bool is_lent = formal->role != ROLE_VALUE || (formal->is_const && checks_each_use(l, formal));
    if (is_lent && is_variable_of(actual, formal->type)) {
        return lower_variable_argument(l, formal, actual, call_follows);
    }
    if (is_passed_by_address(formal)) {
        return lower_lent_value(l, formal, actual, call_follows);
    }
    operand *value = lower_converted(l, actual, formal->type);
    if (is_counted(formal->type) && call_follows && value->kind != OPERAND_INTEGER) {
        return retained(l, value, formal->type);
    }
    return formal->type->holds_unique ? value : stable_before(l, value, call_follows);
}

const expression *last_with_call(const expression *arguments) {
    const expression *last = NULL;
    FOR_EACH(each, arguments) {
        last = each->has_call ? each : last;
    }
    return last;
}

static operand **lower_arguments(lowering *l, const expression *node) {
    const expression *last_call = last_with_call(node->list);
    const symbol *formal = node->symbol->type->parameters;
    operand **lowered = NULL;
    arrsetcap(lowered, 1); /* never null, even with no argument */
    FOR_EACH(actual, node->list) {
        last_call = actual == last_call ? NULL : last_call;
        operand *next =
            lower_argument(l, formal, actual, last_call != NULL || l->program->has_unique);
        arrput(lowered, next);
        formal = formal->next;
    }
    return lowered;
}

/* A conformant array's dope vector. */
static void pass_bounds(lowering *l, operand ***passed, const type *schema, const type *array,
                        span where) {
    for (; schema->kind == TYPE_CONFORMANT; schema = schema->element, array = array->element) {
        operand *low = convert(l, low_bound(l, array), array->index, schema->index, where);
        operand *high = convert(l, high_bound(l, array), array->index, schema->index, where);
        arrput(*passed, low);
        arrput(*passed, high);
    }
}

/* Turns places into references, and adds the bounds of conformant arrays. */
static operands pass_arguments(lowering *l, const symbol *called, operand **lowered, span where) {
    bool takes_bases = called->routine != NULL ? plan_of(l->job, called->routine)->takes_bases
                                               : l->plan->is_collected;
    operand **passed = NULL;
    FOR_EACH(formal, called->type->parameters) {
        operand *value = *lowered++;
        const type *given = value->type;
        if (!is_passed_by_address(formal)) {
            value = formal->type->holds_unique ? disown(l, value) : value;
            arrput(passed, value);
        } else {
            note_reference_argument(l, formal, value);
            operand *base = takes_bases ? base_or_nil(l, value) : nil_operand(l);
            operand *offset = offset_of(l, value, base);
            arrput(passed, offset);
            if (takes_bases) {
                arrput(passed, base);
            }
        }
        if (formal->type->is_open) {
            arrput(passed, integer_operand(l, 0));
            arrput(passed, compute(l, TOKEN_MINUS, value->notes->count, integer_operand(l, 1)));
        } else if (formal->starts_section) {
            pass_bounds(l, &passed, formal->type, given, where);
        }
    }
    operands arguments = keep_operands(l, (operands){passed, (int)arrlen(passed)});
    arrfree(passed);
    return arguments;
}

static operand *take_result(lowering *l, operand *result, const effects *done) {
    type *of = result->type;
    if (of->kind == TYPE_POINTER && l->plan->is_counted && done->collects) {
        result = take_returned(l, result);
    }
    if (!of->holds_unique) {
        return result;
    }
    operand *owner = structured_temporary(l, of);
    write_place(l, owner, result);
    return owner;
}

/* Deep binding, under dynamic scope: a routine that was passed runs among the names that were live
 * where it was passed, and not those at its call. A thunk always binds deep. */
static bool binds_deep(const lowering *l, const symbol *called) {
    const pascal_options *options = l->job->options;
    return options->dynamic_scope && called->routine == NULL &&
           (options->binding == BINDING_DEEP || called->kind != SYMBOL_VARIABLE);
}

operand *make_call(lowering *l, const symbol *called, operand *value, operand **arguments,
                   span where) {
    const routine *callee = called->routine;
    const effects *done = effects_of(l->job, called);
    operands passed = pass_arguments(l, called, arguments, where);
    operand *link =
        callee != NULL && plan_of(l->job, callee)->has_link ? link_for(l, callee) : NULL;
    operand *callers_names = binds_deep(l, called)
                                 ? ask(l, SERVICE_bind_deep, NO_SITE,
                                       OPERANDS(address_of(l, value)), l->plan->address_type)
                                 : NULL;
    step *call = add_step(l, IR_CALL);
    lowered_call *noted = NEW(&l->job->memory, lowered_call);
    *noted = (lowered_call){l->lowered->calls, l->routine, call};
    l->lowered->calls = noted;
    call->arguments = passed;
    call->callee = callee;
    call->node = called->node;
    call->value = value;
    call->link = link;
    call->site = l->plan->has_chain ? add_site(l, where, NULL) : NO_SITE;
    operand *result =
        called->type->element != NULL ? result_of(l, call, called->type->element) : NULL;
    if (callers_names != NULL) {
        serve(l, SERVICE_unbind_deep, NO_SITE, OPERANDS(callers_names));
    }
    return result != NULL ? take_result(l, result, done) : NULL;
}

/* The closure is kept until the statement ends, and so are the records that it uses. */
static operand *lower_called(lowering *l, const expression *node) {
    if (node->left == NULL) {
        return node->symbol->routine == NULL
                   ? bound_for_call(l, routine_place(l, node->symbol, node->identifier.where))
                   : NULL;
    }
    operand *closure = kept(l, lower_value(l, node->left));
    check(l, SERVICE_check_closure, node->left->where, NULL, OPERANDS(closure));
    type *signature = node->symbol->type;
    return target_place(l, signature, helper(l, SERVICE_routine_in, signature, OPERANDS(closure)),
                        NULL);
}

/* Holds the objects that the callee might dispose while it has references into them. */
static hold *hold_arguments(lowering *l, const expression *node, operand **lowered) {
    const effects *done = effects_of(l->job, node->symbol);
    bool has_inner_call = last_with_call(node->list) != NULL;
    hold *held = NULL;
    FOR_EACH(formal, node->symbol->type->parameters) {
        operand *place = *lowered++;
        if (formal->role != ROLE_VALUE && is_passed_by_address(formal)) {
            if (has_inner_call) {
                recheck_place(l, place);
            }
            held = hold_place(l, place, may_dispose(done, holding_type(place)), held);
        }
        if (formal->type == l->program->untyped_type) {
            held = lend_object(l, place, node->where, held);
        }
    }
    return held;
}

static bool takes_counted_variable(const symbol *called) {
    FOR_EACH(formal, written_parameters(called->type)) {
        if (formal->role != ROLE_VALUE && formal->type->holds_counted) {
            return true;
        }
    }
    return false;
}

/* Whether only this routine's own statements can change the variable that a value is in. */
static bool is_out_of_reach(const lowering *l, const operand *value) {
    const symbol *variable = value->kind == OPERAND_SLOT ? value->slot->symbol : NULL;
    return variable != NULL && variable->owner == l->routine && !value->slot->is_changed_by_inner;
}

/* See OWNED in turbo.h. The same goes for an array of which an element is passed. */
static void retain_arguments(lowering *l, const symbol *called, operand **lowered) {
    if (!is_turbo(l->job) ||
        !may_dispose(effects_of(l->job, called), l->program->long_string_type)) {
        return;
    }
    bool may_alias = takes_counted_variable(called);
    FOR_EACH(formal, called->type->parameters) {
        operand **argument = lowered++;
        const operand *root = place_root(*argument);
        if (is_passed_by_address(formal) && is_items(root) && !l->plan->is_collected) {
            retained(l, root->left, root->type->counted);
        } else if (formal->role == ROLE_VALUE && is_counted(formal->type) &&
                   (*argument)->kind != OPERAND_INTEGER &&
                   (may_alias || !is_out_of_reach(l, *argument))) {
            *argument = retained(l, *argument, formal->type);
        }
    }
}

/* A structured result is the hidden first argument. */
operand *lower_call(lowering *l, const expression *node) {
    operand *value = lower_called(l, node);
    lend_arguments(l, node);
    operand **lowered = lower_arguments(l, node);
    retain_arguments(l, node->symbol, lowered);
    hold *held = hold_arguments(l, node, lowered);
    operand *result = make_call(l, node->symbol, value, lowered, node->where);
    let_go(l, held);
    take_back_arguments(l, node);
    result = result == NULL && node->type != NULL && lowered != NULL ? lowered[0] : result;
    arrfree(lowered);
    return result;
}

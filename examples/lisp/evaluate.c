/* The evaluator. `frame` is always the record that holds the running procedure's variables. */
#include "code.h"

#include <string.h>

static void evaluate(const node *expression, strata_frame *frame, value *result);

/* ---- Variables and closures ---- */

static value *slot_of(const node *use, strata_frame *frame) {
    if (!use->is_local) {
        return &use->name->global;
    }
    return &variables_of(strata_frame_hop(frame, use->hops))[use->index];
}

static value fetch(const node *use, strata_frame *frame) {
    value found = *slot_of(use, frame);
    if (found == NULL) {
        current_line = use->line;
        fail("%s is not defined", use->name->name);
    }
    return found;
}

static void assign(const node *form, strata_frame *frame, value *result) {
    evaluate(form->first, frame, result);
    if (form->kind == ASSIGNMENT) {
        fetch(form, frame);
    }
    strata_frame *holder = strata_frame_hop(frame, form->hops);
    bool is_on_heap = form->is_local && holder->shape->home == STRATA_FRAME_LASTING;
    void *object = is_on_heap ? strata_frame_object(strata_frame_record(holder)) : NULL;
    strata_gc_store(control.mutator, object, slot_of(form, frame), *result);
    set_root(result, UNSPECIFIED);
}

static void make_closure(const lambda *code, strata_frame *frame, value *result) {
    procedure *closure = new_object(PROCEDURE, result);
    closure->lambda = code;
    closure->access = code->outer->is_captured ? frame : NULL;
    strata_gc_store(control.mutator, closure, &closure->record,
                    strata_frame_reference(&control, closure->access));
}

/* ---- Forms with a tail. Each returns it, or NULL if `result` is the value already. ---- */

/* The children are tests, each followed by its branch, and perhaps a last branch alone. */
static const node *choose_branch(const node *form, strata_frame *frame, value *result) {
    const node *test = form->first;
    for (; test != NULL && test->next != NULL; test = test->next->next) {
        evaluate(test, frame, result);
        if (*result != FALSE) {
            return test->next;
        }
    }
    set_root(result, UNSPECIFIED);
    return test;
}

static const node *run_up_to_last(const node *form, strata_frame *frame, value *result) {
    const node *child = form->first;
    set_root(result, UNSPECIFIED);
    for (; child != NULL && child->next != NULL; child = child->next) {
        evaluate(child, frame, result);
        if (form->kind == (*result == FALSE ? AND : OR)) {
            return NULL;
        }
    }
    return child;
}

/* Evaluates an expression, unless it comes down to a call in tail position, which it returns. */
static const node *reduce(const node *expression, strata_frame *frame, value *result) {
    while (expression != NULL) {
        switch (expression->kind) {
        case LITERAL:
            set_root(result, *expression->literal);
            return NULL;
        case VARIABLE:
            set_root(result, fetch(expression, frame));
            return NULL;
        case ASSIGNMENT:
        case DEFINITION:
            assign(expression, frame, result);
            return NULL;
        case CLOSURE:
            current_line = expression->line;
            make_closure(expression->lambda, frame, result);
            return NULL;
        case IF:
            expression = choose_branch(expression, frame, result);
            break;
        case CALL:
            return expression;
        default:
            expression = run_up_to_last(expression, frame, result);
        }
    }
    return NULL;
}

/* ---- Calls ---- */

static void *reserve(size_t size) {
    void *start = strata_frame_reserve(&control, size);
    if (start == NULL) {
        fail("stack overflow");
    }
    return memset(start, 0, size);
}

static void evaluate_arguments(const node *site, strata_frame *frame, value *arguments) {
    for (const node *argument = site->first->next; argument != NULL; argument = argument->next) {
        evaluate(argument, frame, arguments++);
    }
    current_line = site->line;
}

static void check_count(const char *name, size_t count, size_t fewest, size_t most) {
    if (count < fewest || count > most) {
        fail("%s takes %s%zu argument%s, not %zu", name, fewest == most ? "" : "at least ", fewest,
             fewest == 1 ? "" : "s", count);
    }
}

static void call_primitive(const primitive *callee, const node *site, strata_frame *frame,
                           value *result) {
    size_t count = site->count - 1;
    check_count(callee->name, count, callee->fewest, callee->most);
    value *arguments = reserve(count * sizeof(value));
    strata_gc_frame roots;
    strata_gc_push(control.mutator, &roots, arguments, count);
    evaluate_arguments(site, frame, arguments);
    set_root(result, UNSPECIFIED);
    callee->apply(arguments, count, result);
    strata_gc_pop(control.mutator, &roots);
    strata_frame_release(&control, arguments);
}

static const procedure *procedure_of(const activation *record) {
    return record->procedure;
}

static activation *push_record(value callee, strata_gc_frame *roots) {
    const strata_frame_shape *shape = &((procedure *)callee)->lambda->on_stack.shape;
    activation *record = reserve(shape->size);
    record->procedure = callee;
    strata_frame_push_roots(&control, roots, record, shape);
    return record;
}

/* The caller's part: pushes the callee's record and `roots`, and fills in the arguments. A
 * primitive has no record, so it is called at once and the answer is NULL. */
static activation *prepare_call(const node *site, strata_frame *frame, strata_gc_frame *roots,
                                value *result) {
    evaluate(site->first, frame, result);
    current_line = site->line;
    if (has_tag(*result, PRIMITIVE_TAG)) {
        call_primitive(without_tag(*result), site, frame, result);
        return NULL;
    }
    if (!has_type(*result, PROCEDURE)) {
        fail("only a procedure can be called");
    }
    const lambda *code = ((procedure *)*result)->lambda;
    check_count(code->name, site->count - 1, code->parameters, code->parameters);
    activation *record = push_record(*result, roots);
    evaluate_arguments(site, frame, variables_of(&record->frame));
    return record;
}

/* Moves the variables to the heap, if a closure can reach them. */
static strata_frame *frame_for_variables(activation *record) {
    const lambda *code = procedure_of(record)->lambda;
    if (!code->is_captured) {
        return &record->frame;
    }
    strata_frame *access = record->frame.access;
    strata_frame *moved = or_out_of_memory(strata_frame_new(
        &control, &record->heap_record, &code->on_heap.shape, code->heap_type, access));
    moved->access = access;
    value *arguments = variables_of(&record->frame);
    strata_gc_copy(control.mutator, strata_frame_object(moved), variables_of(moved), arguments,
                   NULL, code->parameters);
    strata_gc_clear(control.mutator, NULL, arguments, NULL, code->parameters);
    return moved;
}

/* Runs the body of an entered record. Returns the record of its tail call, if it makes one. */
static activation *run_body(activation *record, strata_gc_frame *next_roots, value *result) {
    strata_frame *frame = frame_for_variables(record);
    const node *site = reduce(procedure_of(record)->lambda->body, frame, result);
    return site == NULL ? NULL : prepare_call(site, frame, next_roots, result);
}

static void enter(activation *record, size_t line) {
    strata_frame_call(&control, &record->frame, procedure_of(record)->access, line);
    strata_frame_enter(&control, &record->frame, &procedure_of(record)->lambda->on_stack.shape);
}

static void leave(activation *record, strata_gc_frame *roots) {
    strata_frame_pop_roots(&control, roots);
    strata_frame_leave(&control, &record->frame, record->frame.shape);
}

/* Runs a prepared call, and then each tail call in the same place on the stack. */
static void call(activation *record, strata_gc_frame *roots, size_t line, value *result) {
    enter(record, line);
    strata_gc_frame next_roots;
    for (activation *next; (next = run_body(record, &next_roots, result)) != NULL;) {
        const procedure *callee = procedure_of(next);
        record = strata_frame_tail_call(&control, roots, next, &callee->lambda->on_stack.shape,
                                        callee->access);
    }
    leave(record, roots);
}

static void evaluate(const node *expression, strata_frame *frame, value *result) {
    check_stack();
    const node *site = reduce(expression, frame, result);
    strata_gc_frame roots;
    activation *record = site == NULL ? NULL : prepare_call(site, frame, &roots, result);
    if (record != NULL) {
        call(record, &roots, site->line, result);
    }
}

/* The top level makes no tail call, so that it stays at the bottom of the chain of calls. */
void run(const lambda *top_level, value *result) {
    procedure *closure = new_object(PROCEDURE, result);
    closure->lambda = top_level;
    strata_gc_frame roots;
    activation *record = push_record(closure, &roots);
    enter(record, 0);
    evaluate(top_level->body, frame_for_variables(record), result);
    leave(record, &roots);
}

/* Recognises the special forms, places each variable, and finds the records that closures capture.
 *
 * There are no loops but calls, so a `let` runs at most once in an activation, and its variables
 * can lie in that activation's record. */
#include "code.h"

#include <string.h>

/* A variable that is in scope. */
typedef struct local {
    symbol *name;
    lambda *owner;
    size_t index;
    struct local *hidden; /* the outer one of the same name */
    struct local *previous;
} local;

static local *newest_local;

static void resolve_node(node *any, lambda *owner);

static void require(bool is_right, const node *form, const char *usage) {
    if (!is_right) {
        current_line = form->line;
        fail("expected %s", usage);
    }
}

static bool is_named(const node *any, const char *name) {
    return any != NULL && any->kind == NAME && strcmp(any->name->name, name) == 0;
}

static node *take_first(node *list) {
    node *first = list->first;
    list->first = first->next;
    list->count--;
    return first;
}

/* Turns `form` into `other`, in the same place among its siblings. */
static void become(node *form, const node *other) {
    node *next = form->next;
    *form = *other;
    form->next = next;
}

/* ---- Variables ---- */

static void declare(const node *name, lambda *owner) {
    require(name->kind == NAME && !is_named(name, "."), name, "the name of a variable");
    local *made = allocate_static(sizeof *made);
    *made = (local){name->name, owner, owner->variables++, name->name->local, newest_local};
    name->name->local = made;
    newest_local = made;
}

static void end_scope(const local *last_kept) {
    for (; newest_local != last_kept; newest_local = newest_local->previous) {
        newest_local->name->local = newest_local->hidden;
    }
}

/* Every record on the way to an outer variable must outlast its call. */
static void locate(node *use, symbol *name, lambda *user) {
    use->name = name;
    use->is_local = name->local != NULL;
    if (use->is_local) {
        use->index = name->local->index;
        for (; user != name->local->owner && user->outer != NULL; user = user->outer) {
            user->outer->is_captured = true;
            use->hops++;
        }
    }
}

/* ---- Bodies and lambdas ---- */

static void resolve_children(node *form, node_kind kind, lambda *owner) {
    form->kind = kind;
    for (node *child = form->first; child != NULL; child = child->next) {
        resolve_node(child, owner);
    }
}

static bool is_definition(const node *form) {
    return form->kind == LIST && is_named(form->first, "define");
}

static const node *defined_name(const node *form) {
    const node *target = form->first->next;
    require(form->count >= 3 && (target->kind == LIST ? target->count > 0 : form->count == 3), form,
            "(define name value) or (define (name parameter...) body...)");
    const node *name = target->kind == LIST ? target->first : target;
    require(name->kind == NAME, name, "the name of a variable");
    return name;
}

static void resolve_definition(node *form, lambda *owner);

/* A body's definitions are all in scope from its start, so they may call each other. */
static void resolve_body(node *body, lambda *owner) {
    body->kind = SEQUENCE;
    for (node *form = body->first; form != NULL; form = form->next) {
        if (is_definition(form)) {
            declare(defined_name(form), owner);
        }
    }
    for (node *form = body->first; form != NULL; form = form->next) {
        if (is_definition(form)) {
            resolve_definition(form, owner);
        } else {
            resolve_node(form, owner);
        }
    }
}

static void plan_record(record_plan *plan, const char *name, strata_frame_home home, size_t count) {
    bool is_on_stack = home == STRATA_FRAME_STACK;
    size_t header_offset = is_on_stack ? offsetof(activation, frame) : 0;
    size_t variables_offset = header_offset + sizeof(strata_frame);
    size_t size = variables_offset + count * sizeof(value);
    plan->variables = (strata_gc_part){.offset = variables_offset, .count = count};
    plan->layout = (strata_gc_layout){.size = size, .parts = &plan->variables, .part_count = 1};
    if (is_on_stack) {
        plan->layout.slots =
            STRATA_GC_SLOT(activation, procedure) | STRATA_GC_SLOT(activation, heap_record);
    }
    plan->shape = (strata_frame_shape){.name = name,
                                       .home = home,
                                       .size = size,
                                       .header_offset = header_offset,
                                       .layout = &plan->layout};
}

static void plan_records(lambda *made) {
    plan_record(&made->on_stack, made->name, STRATA_FRAME_STACK,
                made->is_captured ? made->parameters : made->variables);
    if (made->is_captured) {
        plan_record(&made->on_heap, made->name, STRATA_FRAME_LASTING, made->variables);
        if (!strata_frame_define(&control, &made->on_heap.shape, &made->heap_type)) {
            fail("too many procedures");
        }
    }
}

static node *closure_of(const char *name, const node *parameters, node *body, lambda *outer) {
    check_stack();
    lambda *made = allocate_static(sizeof *made);
    *made = (lambda){.name = name, .outer = outer, .parameters = parameters->count};
    local *outside = newest_local;
    for (const node *parameter = parameters->first; parameter != NULL;
         parameter = parameter->next) {
        declare(parameter, made);
    }
    node *sequence = new_node(SEQUENCE);
    become(sequence, body);
    resolve_body(sequence, made);
    end_scope(outside);
    made->body = sequence;
    plan_records(made);

    node *closure = new_node(CLOSURE);
    closure->line = body->line;
    closure->lambda = made;
    return closure;
}

/* ---- The special forms. All but `define` have lost their keyword. ---- */

static void resolve_definition(node *form, lambda *owner) {
    symbol *name = defined_name(form)->name;
    take_first(form);
    node *target = take_first(form);
    if (target->kind == LIST) {
        take_first(target);
        form->first = closure_of(name->name, target, form, owner);
    } else {
        resolve_node(form->first, owner);
    }
    form->kind = DEFINITION;
    locate(form, name, owner);
}

static void refuse_definition(node *form, lambda *owner) {
    (void)owner;
    require(false, form, "an expression: define belongs at the top level or directly in a body");
}

static void resolve_lambda(node *form, lambda *owner) {
    require(form->count >= 2 && form->first->kind == LIST, form, "(lambda (parameter...) body...)");
    const node *parameters = take_first(form);
    become(form, closure_of("lambda", parameters, form, owner));
}

/* Becomes a sequence of the definitions and then the body. */
static void resolve_let(node *form, lambda *owner) {
    const char *usage = "(let ((name value)...) body...)";
    require(form->count >= 2 && form->first->kind == LIST, form, usage);
    node *bindings = take_first(form);
    for (node *binding = bindings->first; binding != NULL; binding = binding->next) {
        require(binding->kind == LIST && binding->count == 2, binding, usage);
        resolve_node(binding->first->next, owner);
    }
    local *outside = newest_local;
    for (node *binding = bindings->first; binding != NULL; binding = binding->next) {
        const node *name = take_first(binding);
        declare(name, owner);
        binding->kind = DEFINITION;
        locate(binding, name->name, owner);
    }
    resolve_body(form, owner);
    end_scope(outside);
    bindings->kind = SEQUENCE;
    form->first = bindings; /* its next sibling is still the body's first form */
}

static void resolve_assignment(node *form, lambda *owner) {
    require(form->count == 2 && form->first->kind == NAME, form, "(set! name value)");
    locate(form, take_first(form)->name, owner);
    resolve_children(form, ASSIGNMENT, owner);
}

static void resolve_if(node *form, lambda *owner) {
    require(form->count == 2 || form->count == 3, form, "(if test then [else])");
    resolve_children(form, IF, owner);
}

/* Becomes an IF with a test and a branch for each clause. */
static void resolve_cond(node *form, lambda *owner) {
    node **link = &form->first;
    for (node *clause = form->first; clause != NULL; clause = clause->next) {
        require(clause->kind == LIST && clause->count >= 2, clause, "(cond (test body...)...)");
        node *test = take_first(clause);
        if (is_named(test, "else")) {
            test = new_literal(TRUE);
        }
        resolve_node(test, owner);
        resolve_children(clause, SEQUENCE, owner);
        *link = test;
        test->next = clause;
        link = &clause->next;
    }
    form->kind = IF;
}

static void resolve_begin(node *form, lambda *owner) {
    resolve_children(form, SEQUENCE, owner);
}

static void resolve_and(node *form, lambda *owner) {
    form->first = form->count > 0 ? form->first : new_literal(TRUE);
    resolve_children(form, AND, owner);
}

static void resolve_or(node *form, lambda *owner) {
    form->first = form->count > 0 ? form->first : new_literal(FALSE);
    resolve_children(form, OR, owner);
}

static node *reverse(node *first) {
    node *reversed = NULL;
    while (first != NULL) {
        node *next = first->next;
        first->next = reversed;
        reversed = first;
        first = next;
    }
    return reversed;
}

static void build_datum(node *datum, value *result) {
    check_stack();
    if (datum->kind != LIST) {
        require(!is_named(datum, "."), datum, "one item after the dot, and some before it");
        set_root(result, datum->kind == NAME ? with_tag(datum->name, SYMBOL_TAG) : *datum->literal);
        return;
    }
    node *rest = reverse(datum->first);
    set_root(result, EMPTY_LIST);
    if (datum->count >= 3 && is_named(rest->next, ".")) {
        build_datum(rest, result);
        rest = rest->next->next;
    }
    value item = NULL;
    strata_gc_frame roots;
    strata_gc_push(control.mutator, &roots, &item, 1);
    for (; rest != NULL; rest = rest->next) {
        build_datum(rest, &item);
        prepend(&item, result);
    }
    strata_gc_pop(control.mutator, &roots);
}

static void resolve_quote(node *form, lambda *owner) {
    (void)owner;
    require(form->count == 1, form, "(quote datum)");
    node *literal = new_literal(NULL);
    build_datum(form->first, literal->literal);
    become(form, literal);
}

static void resolve_list(node *form, lambda *owner) {
    static const struct {
        const char *keyword;
        void (*resolve)(node *form, lambda *owner);
    } special_forms[] = {
        {"and", resolve_and},          {"begin", resolve_begin}, {"cond", resolve_cond},
        {"define", refuse_definition}, {"if", resolve_if},       {"lambda", resolve_lambda},
        {"let", resolve_let},          {"or", resolve_or},       {"quote", resolve_quote},
        {"set!", resolve_assignment},
    };
    require(form->count > 0, form, "a call, not (); the empty list is '()");
    for (size_t i = 0; i < sizeof special_forms / sizeof *special_forms; i++) {
        if (is_named(form->first, special_forms[i].keyword)) {
            take_first(form);
            special_forms[i].resolve(form, owner);
            return;
        }
    }
    resolve_children(form, CALL, owner);
}

static void resolve_node(node *any, lambda *owner) {
    current_line = any->line;
    check_stack();
    if (any->kind == NAME) {
        any->kind = VARIABLE;
        locate(any, any->name, owner);
    } else if (any->kind == LIST) {
        resolve_list(any, owner);
    }
}

const lambda *resolve(node *form) {
    end_scope(NULL); /* an error may have left scopes open */
    lambda *top_level = allocate_static(sizeof *top_level);
    *top_level = (lambda){.name = "top level", .body = form};
    if (is_definition(form)) {
        resolve_definition(form, top_level);
    } else {
        resolve_node(form, top_level);
    }
    plan_records(top_level);
    return top_level;
}

/* `for` loops, and bounds-check elimination by loop versioning.
 *
 * A counter's range comes from its two limits. Where that is not enough, a small innermost loop is
 * made twice: once without the checks of its indices `i`, `i + c` and `i - c`, which runs when both
 * limits pass them, and once with, so that a fault still comes at its own iteration.
 *
 * ir/loop_guards.h goes on from there, with other indices and with bounds that are no constants.
 *
 * A loop of a few short iterations is written out. The C compiler would rather load their elements
 * as one vector, which must wait if they were just stored singly. */
#include "pascal/lower/instrument.h"

/* In statements. */
enum { LARGEST_DOUBLED_LOOP = 12, LARGEST_UNROLLED_LOOP = 8, LARGEST_TINY_ROUTINE = 4 };

static counted_loop *loop_over(lowering *l, const expression *node) {
    node = unwrap(node);
    for (counted_loop *loop = l->loops; node->kind == EXPRESSION_VARIABLE && loop != NULL;
         loop = loop->outer) {
        if (loop->node->target->symbol == node->symbol) {
            return loop;
        }
    }
    return NULL;
}

operand *loop_counter(lowering *l, const expression *variable) {
    const counted_loop *loop = loop_over(l, variable);
    return loop != NULL ? loop->counter : NULL;
}

static bool is_bound_of(const expression *limit, const symbol *bound) {
    if (limit->kind == EXPRESSION_REQUIRED) {
        required called = limit->symbol->required;
        return (called == REQUIRED_LOW && limit->list->type->low_bound == bound) ||
               (called == REQUIRED_HIGH && limit->list->type->high_bound == bound);
    }
    if (limit->kind == EXPRESSION_ORDINAL) {
        return bound->role == ROLE_BOUND && bound->constant != NULL && limit->integer >= 0;
    }
    return limit->kind == EXPRESSION_VARIABLE && limit->symbol == bound;
}

bool loop_keeps_within(lowering *l, const expression *index, const type *array) {
    const counted_loop *loop = loop_over(l, index);
    if (loop == NULL) {
        return false;
    }
    const statement *node = loop->node;
    return is_bound_of(node->downward ? node->limit : node->value, array->low_bound) &&
           is_bound_of(node->downward ? node->value : node->limit, array->high_bound);
}

void note_loop_index(lowering *l, const expression *index, range bounds) {
    index = unwrap(index);
    if (index->kind == EXPRESSION_BINARY && index->right->kind == EXPRESSION_ORDINAL &&
        (index->operation == TOKEN_PLUS || index->operation == TOKEN_MINUS)) {
        range shift = {index->right->integer, index->right->integer};
        token_kind inverse = index->operation == TOKEN_PLUS ? TOKEN_MINUS : TOKEN_PLUS;
        range_of_operation(inverse, bounds, shift, &bounds);
        index = index->left;
    }
    counted_loop *loop = loop_over(l, index);
    if (loop != NULL) {
        loop->safe = range_common(loop->safe, bounds);
    }
}

/* Without --strict a loop's variable may be one that other routines can change. */
static bool is_private(const lowering *l, const expression *target) {
    const symbol *control = target->symbol;
    const slot *stored = target->kind == EXPRESSION_VARIABLE ? slot_of(l->job, control) : NULL;
    return stored != NULL && control->owner == l->routine && !stored->is_changed_by_inner &&
           !is_alias(control) && control->role != ROLE_OWN && !control->is_overlaid;
}

static operand *next_count(lowering *l, const statement *node, operand *count) {
    return compute(l, node->downward ? TOKEN_MINUS : TOKEN_PLUS, count, integer_operand(l, 1));
}

/* As in Free Pascal, a Turbo Pascal loop goes on from whatever its body has left in the variable.
 */
static operand *has_reached(lowering *l, const statement *node, operand *counter, operand *last) {
    if (!is_turbo(l->job) || is_private(l, node->target) || node->target->type->is_unsigned) {
        return compare(l, TOKEN_EQUAL, counter, last);
    }
    const deferral *mark = l->deferred;
    assign(l, counter, lower_value(l, node->target));
    end_deferred(l, mark);
    return compare(l, node->downward ? TOKEN_LESS_EQUAL : TOKEN_GREATER_EQUAL, counter, last);
}

/* The test comes last where it can: a C compiler would otherwise copy the top of the body to make
 * it so. An inequality also tells it that the counter never passes the limit. */
static void advance(lowering *l, const statement *node, operand *counter, operand *last,
                    range counts) {
    bool has_room = node->downward ? counts.low > INT64_MIN : counts.high < INT64_MAX;
    if (l->job->options->instruments || !is_private(l, node->target)) {
        operand *is_last = has_reached(l, node, counter, last);
        add_step(l, IR_EXIT)->value = is_last;
        instrument_point(l, node, node->where.start);
        assign(l, counter, next_count(l, node, counter));
    } else if (has_room && !node->target->type->is_unsigned) {
        assign(l, counter, next_count(l, node, counter));
        add_step(l, IR_EXIT)->value =
            compare(l, node->downward ? TOKEN_LESS : TOKEN_GREATER, counter, last);
    } else {
        operand *ended = define_temporary(l, l->program->integer_type, counter);
        token_kind direction = node->downward ? TOKEN_MINUS : TOKEN_PLUS;
        assign(l, counter, wrapping(l, direction, counter, integer_operand(l, 1)));
        add_step(l, IR_EXIT)->value = compare(l, TOKEN_EQUAL, ended, last);
    }
}

/* Returns what was learned of the loop's checks. */
static counted_loop lower_iterations(lowering *l, statement *node, operand *first, operand *last,
                                     range counts) {
    operand *counter = define_temporary(l, l->program->integer_type, first);
    counted_loop loop = {l->loops, node, with_range(l, counter, counts), counts,
                         add_step(l, IR_LOOP)};
    l->loops = is_private(l, node->target) ? &loop : l->loops;

    step **outer = begin_steps(l, &loop.step->body);
    const deferral *mark = l->deferred;
    store(l, lower_place(l, node->target, ACCESS_WRITE), counter, node->target->where);
    end_deferred(l, mark);
    lower_statement(l, node->body);
    add_label(l, node->continue_label);
    l->position = node->where.start;
    advance(l, node, counter, last, counts);
    end_steps(l, outer);
    l->loops = loop.outer;
    return loop;
}

/* Beside any other call the checks cost too little to matter. */
static bool calls_only_tiny_routines(const lowering *l, const statement *body) {
    for (int i = body->first_call; i < body->end_call; i++) {
        const symbol *callee = l->program->calls[i].callee;
        const statement *called =
            callee != NULL && callee->routine != NULL ? callee->routine->body : NULL;
        if (called == NULL || called->holds_loop || called->first_call != called->end_call ||
            called->statements > LARGEST_TINY_ROUTINE) {
            return false;
        }
    }
    return true;
}

/* A loop that is doubled and guarded takes the C compiler twice as long. A program with more
 * innermost `for` loops than this, which is several times what TeX has, keeps the checks in the
 * rest. */
enum { MOST_COPIED_LOOPS = 400 };

static bool is_worth_doubling(const lowering *l, const statement *body) {
    return !l->strict && !l->job->options->instruments && !body->holds_loop && !body->holds_label &&
           body->statements <= LARGEST_DOUBLED_LOOP && calls_only_tiny_routines(l, body);
}

/* Tells the IR what the loop counts, so that it may get a guard. */
static void offer_for_guard(lowering *l, counted_loop loop, operand *last) {
    const pascal_options *options = l->job->options;
    bool is_watched = options->debug || options->instruments || options->trace;
    if (l->checks && !is_watched && is_private(l, loop.node->target) &&
        !loop.node->target->type->is_unsigned) {
        loop.step->target = loop.counter;
        loop.step->value = last;
    }
}

static void lower_versions(lowering *l, statement *node, operand *first, operand *last) {
    operand *low = node->downward ? last : first;
    operand *high = node->downward ? first : last;
    range counts = {low->range.low, high->range.high};
    step *checked = NULL;
    step **outer = begin_steps(l, &checked);
    counted_loop seen = lower_iterations(l, node, first, last, counts);
    range safe = seen.safe;
    step **checked_end = l->next_step;
    end_steps(l, outer);

    bool can_pass =
        safe.low <= safe.high && low->range.high >= safe.low && high->range.low <= safe.high;
    bool may_double = node->continue_label == NULL && is_worth_doubling(l, node->body);
    bool gains = can_pass && !range_within(counts, safe);
    bool may_copy = node->body->holds_loop || ++l->lowered->inner_loops <= MOST_COPIED_LOOPS;
    if (!may_copy || !may_double || !gains) {
        if (may_copy) {
            offer_for_guard(l, seen, last);
        }
        *l->next_step = checked;
        l->next_step = checked_end;
        return;
    }
    operand *limits_pass =
        compare(l, TOKEN_AND, compare(l, TOKEN_GREATER_EQUAL, low, integer_operand(l, safe.low)),
                compare(l, TOKEN_LESS_EQUAL, high, integer_operand(l, safe.high)));
    step *branch = add_step(l, IR_IF);
    branch->value = helper(l, SERVICE_usually, l->program->boolean_type, OPERANDS(limits_pass));
    branch->otherwise = checked;
    outer = begin_steps(l, &branch->body);
    offer_for_guard(l, lower_iterations(l, node, first, last, safe), last);
    end_steps(l, outer);
}

/* Left as a loop, this gets one guard, and its bytes can then move as a word. */
static bool copies_bytes(lowering *l, const statement *body) {
    return body->kind == STATEMENT_ASSIGN && body->target->kind == EXPRESSION_INDEX &&
           body->value->kind == EXPRESSION_INDEX && size_of(l->job, body->target->type) == 1;
}

/* Returns false, having added nothing, unless the loop is one to write out. */
static bool lower_unrolled(lowering *l, statement *node, const operand *first,
                           const operand *last) {
    if (first->kind != OPERAND_INTEGER || last->kind != OPERAND_INTEGER ||
        node->continue_label != NULL || !is_private(l, node->target) || l->job->options->debug ||
        !is_worth_doubling(l, node->body) || copies_bytes(l, node->body)) {
        return false;
    }
    int64_t step = node->downward ? -1 : 1;
    uint64_t later = ((uint64_t)last->integer - (uint64_t)first->integer) * (uint64_t)step;
    bool runs = node->downward ? first->integer >= last->integer : first->integer <= last->integer;
    if (!runs || later >= LARGEST_UNROLLED_LOOP ||
        (later + 1) * (uint64_t)node->body->statements > LARGEST_UNROLLED_LOOP) {
        return false;
    }
    for (int64_t i = 0; i <= (int64_t)later; i++) {
        operand *count = integer_operand(l, first->integer + i * step);
        lower_iterations(l, node, count, count, count->range);
    }
    return true;
}

/* A limit is checked even where its declared type fits, since the counter's range rests on it. */
static const type *limit_type(const lowering *l, const expression *limit) {
    return limit->type->is_unsigned ? limit->type : l->program->integer_type;
}

/* The limits must suit the variable only if the body runs at all. */
void lower_for(lowering *l, statement *node) {
    type *counted = node->target->type;
    const deferral *mark = l->deferred;
    operand *first = stable(l, lower_value(l, node->value));
    operand *last = stable(l, lower_value(l, node->limit));
    if (is_turbo(l->job) && !checks_ranges(l)) {
        first = stable(l, convert(l, first, l->program->integer_type, counted, node->where));
        last = stable(l, convert(l, last, l->program->integer_type, counted, node->where));
    }
    end_deferred(l, mark);
    operand *runs =
        compare(l, node->downward ? TOKEN_GREATER_EQUAL : TOKEN_LESS_EQUAL, first, last);
    step *branch = add_step(l, IR_IF);
    branch->value = runs;

    step **outer = begin_steps(l, &branch->body);
    first = convert(l, first, limit_type(l, node->value), counted, node->value->where);
    last = convert(l, last, limit_type(l, node->limit), counted, node->limit->where);
    if (!lower_unrolled(l, node, first, last)) {
        lower_versions(l, node, first, last);
    }
    end_steps(l, outer);
    if (l->strict) {
        mark_defined(l, variable_place(l, node->target->symbol), false);
    }
}

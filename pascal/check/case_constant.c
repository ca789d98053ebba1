/* The constants of a case statement or a variant part, which must not repeat. */
#include "pascal/check/wide.h"

#include <stdlib.h>

static bool check_one(checker *c, expression *constant, const type *selector) {
    check_constant(c, constant);
    if (constant->kind == EXPRESSION_ERROR || selector->kind == TYPE_ERROR) {
        return false;
    }
    if (is_wide_text(selector) && is_ordinal(selector)) {
        coerce(c, selector->host, constant);
    } else if (is_wide_text(selector)) {
        narrow_for_case(c, constant);
    } else if (!is_ordinal(selector)) {
        narrow_text(c, constant);
    }
    if (!is_ordinal(selector)) {
        require_kind(c, constant, is_text_constant(constant), "a string");
        return false;
    }
    return require_kind(c, constant, are_compatible(selector, constant->type, true),
                        describe_type(c->job, selector->host));
}

void check_case_constants(checker *c, expression *list, const type *selector, case_span **seen) {
    FOR_EACH(constant, list) {
        bool is_range = constant->kind == EXPRESSION_RANGE;
        expression *low = is_range ? constant->left : constant;
        expression *high = is_range ? constant->right : constant;
        bool is_good = check_one(c, low, selector);
        is_good &= !is_range || check_one(c, high, selector);
        if (is_good && low->integer > high->integer) {
            report(c->job, constant->where, "this range is empty");
        } else if (is_good) {
            arrput(*seen, ((case_span){low->integer, high->integer, constant->where}));
        }
    }
}

static int in_order_of_value(const void *left, const void *right) {
    const case_span *one = left;
    const case_span *other = right;
    if (one->low != other->low) {
        return one->low < other->low ? -1 : 1;
    }
    return one->where.start < other->where.start ? -1 : 1;
}

uint64_t finish_case_constants(checker *c, case_span *seen) {
    uint64_t count = 0;
    if (seen != NULL) {
        qsort(seen, arrlenu(seen), sizeof *seen, in_order_of_value);
    }
    for (size_t i = 0; i < arrlenu(seen); i++) {
        if (i > 0 && seen[i].low <= seen[i - 1].high) {
            span later = seen[i - (seen[i - 1].where.start > seen[i].where.start)].where;
            report(c->job, later, "%s is listed twice", spelling(c->job, later));
        }
        count += (uint64_t)seen[i].high - (uint64_t)seen[i].low + 1;
    }
    arrfree(seen);
    return count;
}

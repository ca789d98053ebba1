/* Labels and goto. A goto may leave any statement; statement.c says which it may enter. */
#include "pascal/check/checker.h"

#include "pascal/base/limits.h"

#include <inttypes.h>

typedef struct jump {
    struct jump *next;
    span where;
    int time;
    bool is_nonlocal;
} jump;

/* A label is declared like a name that is spelt as its value. */
static identifier label_identifier(checker *c, const expression *number) {
    if (number->kind == EXPRESSION_NAME) {
        return number->identifier;
    }
    const char *digits = arena_format(&c->job->memory, "%" PRId64, number->integer);
    return (identifier){.name = intern(c->job, digits), .where = number->where};
}

label *declare_label(checker *c, const expression *number) {
    if (number->integer > (c->strict ? LIMIT_LABEL : INT32_MAX)) {
        report(c->job, number->where, "a label must lie between 0 and %d", LIMIT_LABEL);
    }
    identifier id = label_identifier(c, number);
    label *made = NEW(&c->job->memory, label);
    *made = (label){.text = id.name->text, .where = number->where, .owner = c->routine};
    made->number = is_turbo(c->job) ? ++c->labels : (int)number->integer;
    declare(c, &id, SYMBOL_LABEL, c->program->error_type)->label = made;
    return made;
}

label *hidden_label(checker *c, routine *host, statement *enclosing) {
    label *made = NEW(&c->job->memory, label);
    *made = (label){.number = ++c->labels, .owner = host->written, .host = host};
    made->enclosing = enclosing;
    return made;
}

static label *find_label(checker *c, const expression *number) {
    identifier id = label_identifier(c, number);
    if (id.name->meaning == NULL ||
        (id.name->meaning->label == NULL && id.name->meaning->kind != SYMBOL_UNKNOWN)) {
        report(c->job, number->where, "label %s is not declared; list it under 'label'",
               id.name->text);
        return declare(c, &id, SYMBOL_UNKNOWN, c->program->error_type)->label;
    }
    id.name->meaning->last_use = c->clock;
    return id.name->meaning->label;
}

void place_label(checker *c, statement *node, const statement_range *reach, bool is_outermost) {
    label *placed = find_label(c, node->label);
    if (placed == NULL) {
        return;
    }
    if (placed->owner != c->routine->written) {
        report(c->job, node->label->where, "label %s belongs to an outer block", placed->text);
    } else if (placed->reach != NULL) {
        report(c->job, node->label->where, "label %s marks two statements", placed->text);
    } else {
        placed->reach = reach;
        placed->is_outermost = is_outermost;
        placed->host = c->routine;
        placed->enclosing = c->enclosing;
        node->own_label = placed;
    }
}

void check_goto(checker *c, statement *node) {
    label *target = node->destination != NULL ? node->destination : find_label(c, node->value);
    if (target == NULL) {
        return;
    }
    jump *made = NEW(&c->job->memory, jump);
    *made = (jump){target->jumps, node->value != NULL ? node->value->where : node->where, c->clock,
                   target->owner != c->routine->written};
    target->jumps = made;
    target->is_nonlocal |= made->is_nonlocal;
    node->destination = target;
    if (made->is_nonlocal) {
        note_borrowing(c->routine, (borrowing){target->owner->depth, node->where, NULL});
        note_reach(c->routine, target->owner);
        return;
    }
    for (routine *block = c->routine; block->kind == ROUTINE_BLOCK; block = block->parent) {
        goto_fact *fact = NEW(&c->job->memory, goto_fact);
        *fact = (goto_fact){block->gotos, target};
        block->gotos = fact;
    }
}

static bool can_reach(const jump *from, const label *target) {
    if (from->is_nonlocal) {
        return target->is_outermost;
    }
    return from->time >= target->reach->first && from->time < target->reach->end;
}

void finish_labels(checker *c) {
    FOR_EACH(each, c->routine->labels) {
        if (each->reach == NULL) {
            if (c->strict || each->jumps != NULL) {
                report(c->job, each->where, "label %s is declared but marks no statement",
                       each->text);
            }
            continue;
        }
        FOR_EACH(from, each->jumps) {
            if (!can_reach(from, each)) {
                report(c->job, from->where, "goto %s jumps into the middle of another statement",
                       each->text);
            }
        }
    }
}

/* A heading with parameters leaves the dialect open. These warnings say which one was taken, where
 * that changes what the program does. */
#include "pascal/compiler.h"
#include "pascal/warn/warn.h"

#define HOW_TO_SETTLE "start it with {$mode iso} or {$mode fpc} to choose"

static bool has_default_width(const expression *item) {
    return item->kind != EXPRESSION_FORMAT &&
           (is_number(item->type) || item->type->kind == TYPE_BOOLEAN);
}

static void note_default_width(void *context, const expression *node) {
    const expression **first = context;
    bool writes_text =
        node->kind == EXPRESSION_REQUIRED &&
        (node->symbol->required == REQUIRED_WRITE || node->symbol->required == REQUIRED_WRITELN) &&
        node->left->type->is_text;
    FOR_EACH(item, writes_text ? node->list : NULL) {
        if (has_default_width(item) &&
            (*first == NULL || item->where.start < (*first)->where.start)) {
            *first = item;
        }
    }
}

void warn_of_two_readings(compilation *job, bool (*is_turbo_too)(const compilation *job)) {
    const expression *mod = first_negative_mod(job);
    const expression *written = NULL;
    if (job->options->advises_on_widths) {
        walk_program(job,
                     &(tree_visitor){.on_expression = note_default_width, .context = &written});
    }
    if ((mod == NULL && written == NULL) || !is_turbo_too(job)) {
        return;
    }
    if (mod != NULL) {
        warn_briefly(job, mod->where, false,
                     "this takes 'mod' of a value that may be negative: the program is read as ISO "
                     "Pascal, where (-7) mod 2 is 1, but is Free Pascal too, where it is "
                     "-1; " HOW_TO_SETTLE);
    }
    if (written != NULL) {
        warn_briefly(
            job, written->where, true,
            "this is written with a default width: the program is read as ISO Pascal, "
            "which pads it, but is Free Pascal too, which has other widths; " HOW_TO_SETTLE);
    }
}

void warn_of_fallback(compilation *job, span cause, const char *message) {
    warn_briefly(
        job, cause, false,
        arena_format(&job->memory,
                     "the program is read as Free Pascal, with its 'mod', default widths "
                     "and 16-bit integer, since ISO Pascal stops at '%s' (%s); " HOW_TO_SETTLE,
                     spelling(job, cause), message));
}

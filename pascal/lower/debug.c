/* Lets a debugger print a variable by its Pascal name, wherever it is stored.
 *
 * Each routine starts by setting a C pointer, NAME_At, for every variable that it can see. The C
 * ends by defining NAME as (*NAME_At), a macro that only the debugger expands. */
#include "pascal/lower/lowering.h"

#include <stb/stb_ds.h>

typedef struct name_set {
    const char *key;
    bool value;
} name_set;

/* An address that may move, or a link that the routine may not follow, would mislead or crash. */
static bool has_steady_address(const lowering *l, const symbol *variable) {
    const slot *stored = slot_of(l->job, variable);
    if (stored == NULL || stored->base != NULL || variable->role >= ROLE_NAME ||
        variable->type->kind == TYPE_CONFORMANT) {
        return false;
    }
    bool links_hold =
        !l->program->has_closures && !l->program->has_tasks && l->plan->display_depth == 0;
    return variable->owner == l->routine || stored->home == HOME_STATIC ||
           (stored->is_captured && links_hold);
}

static void name_each(lowering *l, const symbol *variables, name_set **seen) {
    FOR_EACH(variable, variables) {
        const char *name = variable->identifier.name != NULL ? variable->identifier.name->text : "";
        if (*name != '\0' && shgeti(*seen, name) < 0 && has_steady_address(l, variable)) {
            operand *address = address_of(l, variable_place(l, variable));
            operand *pointer = define_temporary(l, l->plan->address_type, address);
            as_address(pointer, variable->type)->slot->purpose =
                arena_format(&l->job->memory, "%s_At", name);
            debug_name *added = NEW(&l->job->memory, debug_name);
            *added = (debug_name){l->lowered->debug_names, name};
            l->lowered->debug_names = added;
        }
        shput(*seen, name, true);
    }
}

void name_variables(lowering *l) {
    name_set *seen = NULL;
    for (const routine *each = l->routine; each != NULL; each = each->parent) {
        name_each(l, each->symbol->type->parameters, &seen);
        name_each(l, each->variables, &seen);
    }
    shfree(seen);
}

/* Each name stays once. A field's name goes, since the macro would spoil `record.field`. */
void settle_debug_names(compilation *job) {
    name_set *taken = NULL;
    shput(taken, "defined", true); /* which C forbids as a macro */
    FOR_EACH(each, job->plan->shapes) {
        const field *member = each->type->kind == TYPE_RECORD ? each->type->all_fields : NULL;
        for (; member != NULL; member = member->next_in_record) {
            if (member->identifier.name != NULL) {
                shput(taken, member->identifier.name->text, true);
            }
        }
    }
    for (debug_name **link = &job->lowered->debug_names; *link != NULL;) {
        if (shgeti(taken, (*link)->text) >= 0) {
            *link = (*link)->next;
        } else {
            shput(taken, (*link)->text, true);
            link = &(*link)->next;
        }
    }
    shfree(taken);
}

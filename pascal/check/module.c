/* Units. Their variables and routines belong to the program's own block, and only the scope of
 * their names sets them apart. All interfaces are checked before any implementation, so two units
 * may use each other there. */
#include "pascal/check/checker.h"

#include <string.h>

/* The most dots in the name of a unit that qualifies another name. */
enum { LONGEST_QUALIFIER = 4 };

symbol *export_of(const module *from, const name *wanted) {
    for (size_t i = from->export_count; i > 0; i--) {
        if (from->exports[i - 1]->identifier.name == wanted) {
            return from->exports[i - 1];
        }
    }
    return NULL;
}

static void bind_exports(checker *c, const module *from) {
    for (size_t i = 0; i < from->export_count; i++) {
        if (from->exports[i]->scope != c->scope.opened) {
            bind_symbol(c, from->exports[i]);
        }
    }
}

static void bind_used(checker *c, const unit_use *uses) {
    FOR_EACH(use, uses) {
        symbol *named = new_symbol(c, (symbol){.kind = SYMBOL_UNIT,
                                               .identifier = use->module->identifier,
                                               .type = c->program->error_type,
                                               .module = use->module});
        bind_symbol(c, named);
        bind_exports(c, use->module);
    }
}

/* Opens two scopes: that of the names it uses, and its own. */
static void enter_module(checker *c, module *entered, bool is_private, scope outer[2]) {
    c->module = entered;
    c->job->dialect = entered->dialect;
    outer[0] = open_scope(c);
    if (entered->is_library) {
        declare_library_types(c);
    }
    bind_used(c, entered->uses);
    bind_used(c, is_private ? entered->private_uses : NULL);
    outer[1] = open_scope(c);
}

static void leave_module(checker *c, const scope outer[2]) {
    close_scope(c, outer[1]);
    close_scope(c, outer[0]);
}

static void check_interface(checker *c, module *checked, span where) {
    if (checked->progress == MODULE_IN_INTERFACE) {
        report(c->job, where, "these units use each other; move one 'uses' to its implementation");
    }
    if (checked->progress != MODULE_UNSEEN) {
        return;
    }
    checked->progress = MODULE_IN_INTERFACE;
    FOR_EACH(use, checked->uses) {
        check_interface(c, use->module, use->where);
    }
    scope outer[2];
    enter_module(c, checked, false, outer);
    check_declarations(c, checked->interface);
    checked->export_count = arrlenu(c->visible) - c->scope.first_symbol;
    checked->exports = arena_allocate(&c->job->memory, checked->export_count * sizeof(symbol *));
    memcpy(checked->exports, c->visible + c->scope.first_symbol,
           checked->export_count * sizeof(symbol *));
    leave_module(c, outer);
    checked->progress = MODULE_EXPORTED;
}

/* An `exit` leaves only the section. */
static void check_section(checker *c, statement *section) {
    if (section != NULL) {
        check_body(c, section);
        section->break_label = c->routine->exit_label;
        c->routine->exit_label = NULL;
    }
}

static void check_implementation(checker *c, module *checked) {
    scope outer[2];
    enter_module(c, checked, true, outer);
    bind_exports(c, checked);
    check_declarations(c, checked->implementation);
    check_promises_kept(c);
    check_section(c, checked->initialisation);
    check_section(c, checked->finalisation);
    leave_module(c, outer);
}

/* A unit starts after those that it uses. */
static void order_modules(checker *c, const unit_use *uses) {
    program *whole = c->program;
    FOR_EACH(use, uses) {
        module *used = use->module;
        if (used->progress == MODULE_ORDERED) {
            continue;
        }
        used->progress = MODULE_ORDERED;
        order_modules(c, used->uses);
        order_modules(c, used->private_uses);
        module *last = used->previous_started = whole->last_started;
        used->number = last != NULL ? last->number + 1 : 1;
        *(last != NULL ? &last->next_started : &whole->first_started) = used;
        whole->last_started = used;
    }
}

void check_modules(checker *c) {
    module *own = c->job->main;
    FOR_EACH(each, c->job->modules) {
        check_interface(c, each, each->identifier.where);
    }
    find_signal_unit(c);
    FOR_EACH(each, c->job->modules) {
        check_implementation(c, each);
    }
    order_modules(c, own->uses);
    scope outer[2];
    enter_module(c, own, false, outer);
}

symbol *system_symbol(checker *c, const char *text) {
    name *wanted = intern(c->job, text);
    symbol *found = export_of(c->job->modules, wanted);
    for (size_t i = 0; found == NULL; i++) {
        found = c->visible[i]->identifier.name == wanted ? c->visible[i] : NULL;
    }
    return found;
}

/* The stand-in for a name that is missing, once that is reported. */
static symbol *report_missing(checker *c, const char *kind, const identifier *owner,
                              const identifier *id) {
    report(c->job, id->where, "the %s '%s' has no '%s'", kind, spelling(c->job, owner->where),
           spelling(c->job, id->where));
    symbol *unknown = new_symbol(c, (symbol){0});
    unknown->type = c->program->error_type;
    return unknown;
}

/* The name of the program, or of the unit being checked, hides nothing and is hidden by any
 * variable, so it is no symbol. */
static bool names_own_module(checker *c, const identifier *id, const symbol *meaning) {
    const identifier *own =
        c->module == c->job->main ? &c->job->syntax->identifier : &c->module->identifier;
    return is_turbo(c->job) && id->name == own->name &&
           (meaning == NULL || (meaning->module != c->module && meaning->kind != SYMBOL_VARIABLE));
}

static symbol *own_global(checker *c, const name *wanted) {
    symbol *each = wanted->meaning;
    while (each != NULL && (each->module != c->module || each->owner != c->program->routines)) {
        each = each->hidden;
    }
    return each;
}

static symbol *enumerated_value(const symbol *enumeration, const name *wanted) {
    const type_node *written = enumeration->identifier.written_type;
    FOR_EACH(id,
             written != NULL && written->kind == TYPE_NODE_ENUMERATION ? written->names : NULL) {
        if (id->name == wanted) {
            return id->meaning;
        }
    }
    symbol *plain = wanted->meaning;
    return plain != NULL && plain->kind == SYMBOL_CONSTANT && plain->type == enumeration->type->host
               ? plain
               : NULL;
}

symbol *qualified_meaning(checker *c, const identifier *unit_name, const identifier *id) {
    const symbol *named = meaning_of(unit_name);
    if (names_own_module(c, unit_name, named)) {
        symbol *own = own_global(c, id->name);
        return own != NULL ? own
                           : report_missing(c, c->module == c->job->main ? "program" : "unit",
                                            unit_name, id);
    }
    if (is_turbo(c->job) && named != NULL && named->kind == SYMBOL_TYPE &&
        named->type->kind == TYPE_ENUMERATION) {
        symbol *value = enumerated_value(named, id->name);
        return value != NULL ? value : report_missing(c, "type", unit_name, id);
    }
    const module *from = named != NULL && named->kind == SYMBOL_UNIT ? named->module : NULL;
    if (from == NULL) {
        return NULL;
    }
    symbol *found = export_of(from, id->name);
    for (size_t i = 0; found == NULL && from == c->job->modules && i < c->predeclared; i++) {
        found = c->visible[i]->identifier.name == id->name ? c->visible[i] : NULL;
    }
    return found != NULL ? found : report_missing(c, "unit", unit_name, id);
}

/* Makes one name of `a.b.c`, where a unit has such a name, or of `unit.type`. */
static void resolve_qualifier(checker *c, expression *node) {
    const char *dotted = NULL;
    const expression *part = node;
    for (int count = 0; part->kind == EXPRESSION_FIELD && part->type == NULL; part = part->left) {
        if (++count > LONGEST_QUALIFIER) {
            return;
        }
        dotted = arena_format(&c->job->memory, ".%s%s", part->identifier.name->text,
                              dotted != NULL ? dotted : "");
    }
    if (part->kind != EXPRESSION_NAME || part == node) {
        return;
    }
    name *whole = shget(c->job->names,
                        arena_format(&c->job->memory, "%s%s", part->identifier.name->text, dotted));
    if (whole != NULL && part->identifier.name->meaning == NULL) {
        become(node, &(expression){.kind = EXPRESSION_NAME,
                                   .identifier = {.name = whole, .where = node->where}});
    } else {
        resolve_qualified(c, node);
    }
}

void resolve_qualified(checker *c, expression *node) {
    expression *named = node->kind == EXPRESSION_CALL && node->left != NULL ? node->left : node;
    if (is_turbo(c->job) && named->kind == EXPRESSION_FIELD &&
        named->left->kind == EXPRESSION_FIELD) {
        resolve_qualifier(c, named->left);
    }
    if (named->kind != EXPRESSION_FIELD || named->left->kind != EXPRESSION_NAME ||
        is_opened_field(c, named->left->identifier.name)) {
        return;
    }
    identifier id = named->identifier;
    id.meaning = qualified_meaning(c, &named->left->identifier, &id);
    if (id.meaning != NULL) {
        node->kind = named == node ? EXPRESSION_NAME : EXPRESSION_CALL;
        node->identifier = id;
        node->left = NULL;
    }
}

static bool is_kept(const routine *each) {
    return !each->module->is_library || each->is_reached;
}

void leave_out_unused_library(program *whole) {
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (int i = 0; i < whole->call_count; i++) {
            const call_fact *call = &whole->calls[i];
            routine *callee = call->callee != NULL ? call->callee->routine : NULL;
            if (callee != NULL && !is_kept(callee) && is_kept(call->within)) {
                callee->is_reached = has_changed = true;
            }
        }
    }
    for (routine **link = &whole->routines; *link != NULL;) {
        if (is_kept(*link)) {
            whole->untyped |= (*link)->untyped;
            link = &(*link)->next;
        } else {
            *link = (*link)->next;
        }
    }
}

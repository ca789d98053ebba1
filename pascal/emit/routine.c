/* Routines, as C functions. */
#include "pascal/emit/writer.h"

static void put_arrival(writer *w, const char *separator, const slot *passed) {
    put(w, separator);
    put_declaration(w, passed->arrival != NULL ? passed->arrival : passed);
}

/* Returns the separator for the next. */
static const char *put_parameter(writer *w, const char *separator, const symbol *formal) {
    const slot *passed = formal->slot->source != NULL ? formal->slot->source : formal->slot;
    put_arrival(w, separator, passed);
    if (passed->base != NULL) {
        put_arrival(w, ", ", passed->base);
    }
    return ", ";
}

void emit_heading(writer *w, const routine *declared) {
    const routine_plan *planned = declared->plan;
    if (w->job->options->narrates && is_users_unit(declared->module)) {
        print(w, "__attribute__((section(\"UnitCode%d\"))) ", declared->module->number);
    }
    put(w, planned->is_large ? "__attribute__((noinline)) static " : "static ");
    put(w, planned->is_unrolled && !planned->is_large ? "inline " : "");
    declared->result != NULL ? put_type(w, declared->result->type) : put(w, "void");
    put(w, " ");
    put_routine_name(w, declared);
    const char *separator = "(";
    if (w->job->plan->has_chain || declared->parent == NULL) {
        put(w, "(pas_activation *Chain");
        separator = ", ";
    }
    if (planned->has_link) {
        put(w, separator);
        put(w, "strata_frame *Link");
        separator = ", ";
    }
    FOR_EACH(formal, declared->symbol->type->parameters) {
        separator = put_parameter(w, separator, formal);
        for (const type *schema = formal->type;
             formal->starts_section && schema->kind == TYPE_CONFORMANT; schema = schema->element) {
            put_parameter(w, put_parameter(w, separator, schema->low_bound), schema->high_bound);
        }
    }
    put(w, *separator == '(' ? "(void)" : ")");
}

static void emit_roots(writer *w, const routine *owner, uint32_t position) {
    bool has_roots = false;
    FOR_EACH(each, owner->plan->slots) {
        if (each->home == HOME_ROOT) {
            if (!has_roots) {
                start_line(w, position);
            }
            put(w, has_roots ? ", " : "struct { pas_pointer ");
            put_slot_name(w, each);
            has_roots = true;
        }
    }
    const char *separator = "; } Roots = {";
    FOR_EACH(each, owner->plan->slots) {
        if (each->home == HOME_ROOT) {
            put(w, separator);
            each->is_parameter ? put_slot_name(w, each) : put(w, "NULL");
            separator = ", ";
        }
    }
    put(w, has_roots ? "};" : "");
}

static void emit_locals(writer *w, const routine *owner, uint32_t position) {
    emit_roots(w, owner, position);
    FOR_EACH(each, owner->plan->slots) {
        if (each->home == HOME_NATIVE && !each->is_parameter && !each->is_defined_by_step) {
            start_line(w, each->symbol != NULL ? each->symbol->identifier.where.start : position);
            put_declaration(w, each);
            put(w, ";");
        }
    }
}

void emit_routine(writer *w, const routine *defined) {
    uint32_t position = defined->symbol->identifier.where.start;
    w->routine = defined;
    name_source(w, position);
    emit_heading(w, defined);
    put(w, " {");
    w->indent = 1;
    emit_locals(w, defined, position);
    emit_steps(w, defined->plan->steps);
    if (defined->result != NULL) {
        start_line(w, defined->end.start);
        put(w, "return ");
        put_slot_name(w, defined->plan->returned);
        put(w, ";");
    }
    w->indent = 0;
    start_line(w, defined->end.start);
    put(w, "}\n");
}

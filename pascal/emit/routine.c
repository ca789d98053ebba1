/* Routines and their activation records, as C functions and structs. */
#include "pascal/emit/writer.h"

static void put_link_type(writer *w, const routine *linked) {
    linked->depth > 2 ? put_record_type(w, linked->parent) : put(w, "void");
    put(w, " *");
}

void emit_record(writer *w, const routine *owner) {
    put(w, "\n");
    put_record_type(w, owner);
    put(w, " {\n    ");
    put_link_type(w, owner);
    put(w, "Link;\n");
    FOR_EACH(each, owner->plan->slots) {
        if (each->home == HOME_RECORD) {
            put(w, "    ");
            put_declaration(w, each);
            put(w, ";\n");
        }
    }
    put(w, "};\n");
}

/* Every routine that is passed takes its access link as `void *`, so that one C type calls all. */
void emit_heading(writer *w, const routine *declared) {
    const routine_plan *planned = declared->plan;
    put(w, planned->is_large ? "__attribute__((noinline)) static " : "static ");
    put(w, planned->is_unrolled && !planned->is_large ? "inline " : "");
    declared->result != NULL ? put_type(w, declared->result->type) : put(w, "void");
    put(w, " ");
    put_routine_name(w, declared);
    const char *separator = "(";
    if (w->job->options->checks || declared->parent == NULL) {
        put(w, "(pas_activation *Chain");
        separator = ", ";
    }
    if (planned->has_link) {
        put(w, separator);
        declared->is_passed ? put(w, "void *") : put_link_type(w, declared);
        put(w, declared->is_passed ? "Environment" : "Link");
        separator = ", ";
    }
    FOR_EACH(each, planned->slots) {
        if (each->is_parameter) {
            put(w, separator);
            put_declaration(w, each);
            separator = ", ";
        }
    }
    put(w, *separator == '(' ? "(void)" : ")");
}

static void emit_record_entry(writer *w, const routine *owner, uint32_t position) {
    start_line(w, position);
    put_record_type(w, owner);
    put(w, owner->depth > 2 ? " Frame; Frame.Link = Link;" : " Frame;");
    FOR_EACH(each, owner->plan->slots) {
        if (each->is_parameter && each->home == HOME_RECORD) {
            put(w, " Frame.");
            put_slot_name(w, each);
            put(w, " = ");
            put_slot_name(w, each);
            put(w, ";");
        }
    }
}

static void emit_locals(writer *w, const routine *owner, uint32_t position) {
    if (owner->is_passed) {
        start_line(w, position);
        put_link_type(w, owner);
        put(w, "Link = Environment;");
    }
    if (owner->plan->has_record) {
        emit_record_entry(w, owner, position);
    }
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
        put(w,
            defined->result->slot->home == HOME_RECORD ? "return Frame.Result;" : "return Result;");
    }
    w->indent = 0;
    start_line(w, defined->end.start);
    put(w, "}\n");
}

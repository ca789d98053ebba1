/* Assignments. C's own is a poor way to copy the largest values and some of the smallest. */
#include "pascal/emit/writer.h"

enum { LONGEST_PLAIN_COPY = 256, MOST_FIELDS_COPIED_SINGLY = 5 };

/* A record is often copied just after a field was set. A load of several fields at once must then
 * wait for that store to reach the cache, which takes many times as long as the copy. */
static bool is_copied_by_fields(const ir_type *of) {
    uint64_t bytes = 0;
    int count = 0;
    FOR_EACH(each, of->members) {
        if (each->type->kind > IR_TYPE_POINTER || each->type->extent.size > sizeof(int64_t)) {
            return false;
        }
        bytes += each->type->extent.size;
        count++;
    }
    bool has_padding = bytes != of->extent.size;
    return of->kind == IR_TYPE_STRUCT && !has_padding && bytes > sizeof(int64_t) &&
           count <= MOST_FIELDS_COPIED_SINGLY;
}

/* Both places are found, and the value is read, before anything is stored. */
static void copy_fields(writer *w, const ir_value *target, const ir_value *value) {
    put(w, "{ ");
    put_type(w, target->type);
    put(w, " From = ");
    emit_value(w, value);
    bool is_wrapped = has_any_form(w, target->type);
    put(w, "; ");
    (is_wrapped ? put_any_form : put_type)(w, target->type);
    put(w, " *To = (void *)&");
    emit_value(w, target);
    FOR_EACH(each, target->type->members) {
        put(w, is_wrapped ? "; To->It." : "; To->");
        put_name(w, each->name);
        put(w, " = From.");
        put_name(w, each->name);
    }
    put(w, "; }");
}

/* The C library does this best, for the reason given at pas_bulk_size. */
static void copy_in_bulk(writer *w, const ir_value *target, const ir_value *value) {
    put(w, "pas_assign_bulk(");
    emit_value(w, target);
    put(w, ", ");
    emit_value(w, value);
    put(w, ");");
}

void emit_assignment(writer *w, const ir_value *target, const ir_value *value) {
    bool is_copy = target->type->kind >= IR_TYPE_BYTES && ir_is_place(value) &&
                   !target->is_observed && w->routine->inlining != IR_COLD;
    if (is_copy && target->type->extent.size > LONGEST_PLAIN_COPY) {
        copy_in_bulk(w, target, value);
    } else if (is_copy && is_copied_by_fields(target->type)) {
        copy_fields(w, target, value);
    } else {
        emit_value(w, target);
        put(w, " = ");
        emit_value_as(w, value, target->type);
        put(w, ";");
    }
}

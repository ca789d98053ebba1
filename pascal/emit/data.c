/* Static variables and constants. */
#include "pascal/emit/writer.h"

#include <inttypes.h>
#include <string.h>

/* A text of several lines is written a line at a time. */
static void emit_text(writer *w, const char *text, size_t length) {
    for (const char *end = memchr(text, '\n', length); end != NULL;
         end = memchr(text, '\n', length)) {
        size_t line = (size_t)(end + 1 - text);
        put(w, "\n        ");
        put_string(w, text, line);
        text += line;
        length -= line;
    }
    put_string(w, text, length);
}

static void emit_constant(writer *w, const ir_constant *constant, bool is_outermost);

static void emit_list(writer *w, const ir_constant *list, bool is_outermost) {
    put(w, list->first != NULL ? "{" : "{0");
    FOR_EACH(each, list->first) {
        bool has_line = is_outermost && (each->member != NULL || each->kind == IR_CONSTANT_LIST);
        put(w, has_line ? "\n    " : each != list->first ? " " : "");
        if (each->member != NULL) {
            print(w, ".%s = ", each->member);
        }
        emit_constant(w, each, false);
        put(w, each->next != NULL ? "," : "");
    }
    put(w, "}");
}

static void emit_constant(writer *w, const ir_constant *constant, bool is_outermost) {
    switch (constant->kind) {
    case IR_CONSTANT_NUMBER:
        put_integer(w, constant->number);
        break;
    case IR_CONSTANT_BITS:
        print(w, "%#" PRIx64, (uint64_t)constant->number);
        break;
    case IR_CONSTANT_TEXT:
        emit_text(w, constant->text, constant->length);
        break;
    case IR_CONSTANT_ADDRESS:
        put(w, constant->slot == NULL                        ? "NULL"
               : constant->slot->type->kind == IR_TYPE_TABLE ? ""
                                                             : "&");
        put(w, constant->slot == NULL ? "" : constant->slot->name);
        break;
    case IR_CONSTANT_GLOBAL:
        print(w, "&pas_%s", constant->text);
        break;
    case IR_CONSTANT_CODE:
        print(w, "(void *)%s", constant->routine->name);
        break;
    case IR_CONSTANT_ENTRY:
        print(w, "(intptr_t)%s", constant->routine->name);
        break;
    case IR_CONSTANT_SECTION_START:
        print(w, "(intptr_t)__start_UnitCode%" PRId64, constant->number);
        break;
    case IR_CONSTANT_SECTION_END:
        print(w, "(intptr_t)__stop_UnitCode%" PRId64, constant->number);
        break;
    case IR_CONSTANT_LIST:
        emit_list(w, constant, is_outermost);
        break;
    }
}

static void put_static(writer *w, const ir_slot *slot) {
    put(w, slot->placement.is_external ? "" : "static ");
    put(w, slot->constant != NULL ? "const " : "");
    put_declaration(w, slot->type, slot->name, slot->alignment);
}

/* Constants may name each other in any order, but a table comes before those that name it. */
void declare_static(writer *w, const ir_slot *declared) {
    bool is_external = declared->placement.is_external;
    if (is_external || (declared->constant != NULL && declared->type->kind != IR_TYPE_TABLE)) {
        put(w, is_external ? "extern " : "");
        put_static(w, declared);
        put(w, ";\n");
    }
}

void emit_static(writer *w, const ir_slot *defined) {
    put_static(w, defined);
    if (defined->constant != NULL) {
        put(w, " = ");
        emit_constant(w, defined->constant, true);
    }
    put(w, ";\n");
}

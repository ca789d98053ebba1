/* Routines, as C functions. */
#include "pascal/emit/writer.h"

void emit_heading(writer *w, const ir_routine *declared) {
    static const char *const starts[] = {[IR_MAY_INLINE] = "",
                                         [IR_SHOULD_INLINE] = "inline ",
                                         [IR_NEVER_INLINE] = "__attribute__((noinline)) ",
                                         [IR_LIGHT] = "PAS_LIGHT ",
                                         [IR_COLD] = "PAS_COLD "};
    if (declared->section != 0) {
        print(w, "__attribute__((section(\"UnitCode%d\"))) ", declared->section);
    }
    bool is_external = declared->placement.is_external;
    put(w, is_external ? "" : "static ");
    put(w, is_external && declared->inlining == IR_SHOULD_INLINE ? "" : starts[declared->inlining]);
    put_type(w, declared->signature.result);
    print(w, " %s(", declared->name);
    bool is_first = !declared->signature.takes_chain;
    put(w, is_first ? "" : "pas_activation *Chain");
    for (const ir_slot *each = declared->slots.first; each != NULL && each->kind == IR_PARAMETER;
         each = each->next) {
        put(w, is_first ? "" : ", ");
        put_declaration(w, each->type, each->name, 0);
        is_first = false;
    }
    put(w, is_first ? "void)" : ")");
}

void emit_routine(writer *w, const ir_routine *defined) {
    open_partitions(w, defined->placement.partitions);
    w->location.path = NULL;
    w->routine = defined;
    start_line(w, defined->start);
    emit_heading(w, defined);
    put(w, " {");
    w->indent = 1;
    FOR_EACH(each, defined->slots.first) {
        if (each->kind == IR_LOCAL) {
            start_line(w, each->location);
            put_declaration(w, each->type, each->name, each->alignment);
            put(w, ";");
        }
    }
    emit_steps(w, defined->steps);
    w->indent = 0;
    start_line(w, defined->end);
    put(w, "}\n");
    close_partitions(w);
}

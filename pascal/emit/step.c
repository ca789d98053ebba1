/* Steps, as C statements. */
#include "pascal/emit/writer.h"

#include <inttypes.h>

/* Deeper control flow is written with labels, since C compilers limit the nesting of braces. */
enum { DEEPEST_BRACES = 40 };

static void emit_result(writer *w, const ir_step *giving) {
    if (giving->result != NULL) {
        put_declaration(w, giving->result->type, giving->result->name, 0);
        put(w, " = ");
    }
}

static void emit_arguments(writer *w, const ir_step *call, bool is_first) {
    for (int i = 0; i < call->arguments.count; i++) {
        put(w, is_first && i == 0 ? "" : ", ");
        const ir_value *argument = call->arguments.items[i];
        emit_value_as(w, argument,
                      call->signature != NULL ? call->signature->parameters[i] : argument->type);
    }
    put(w, call->may_collect ? "); /* may collect */" : ");");
}

static void emit_service(writer *w, const ir_step *call) {
    emit_result(w, call);
    put_service(w, call->service, call->is_out_of_line);
    if (call->site != NO_SITE) {
        put(w, "AT(");
        put_integer(w, call->site);
        put(w, ")");
    }
    emit_arguments(w, call, call->site == NO_SITE);
}

static void emit_code_pointer(writer *w, const ir_step *call) {
    const ir_signature *signature = call->signature;
    put(w, "((");
    put_type(w, signature->result);
    put(w, signature->takes_chain ? " (*)(pas_activation *" : " (*)(");
    for (int i = 0; i < signature->count; i++) {
        put(w, i > 0 || signature->takes_chain ? ", " : "");
        put_type(w, signature->parameters[i]);
    }
    put(w, "))");
    emit_value(w, call->value);
    put(w, ")");
}

static void emit_call(writer *w, const ir_step *call) {
    emit_result(w, call);
    call->value->kind == IR_CODE ? put(w, call->value->routine->name) : emit_code_pointer(w, call);
    put(w, "(");
    if (call->site != NO_SITE && call->checks_stack) {
        print(w, "pas_call_needing(AT(%d), %" PRIu64 ")", call->site, call->frame_bytes);
    } else if (call->site != NO_SITE) {
        print(w, "pas_call(AT(%d))", call->site);
    } else if (call->signature->takes_chain) {
        put(w, "Chain");
    }
    emit_arguments(w, call, !call->signature->takes_chain);
}

static void emit_condition(writer *w, const char *before, const ir_value *value,
                           const char *after) {
    put(w, before);
    emit_value(w, value);
    put(w, after);
}

static void emit_in_loop(writer *w, const ir_step *steps, int exit_label);

static void emit_block(writer *w, const ir_step *steps) {
    w->indent++;
    emit_steps(w, steps);
    w->indent--;
}

static void close_block(writer *w, const char *text) {
    put(w, "\n");
    put_indent(w);
    put(w, text);
    w->location.line++;
}

static void emit_if(writer *w, const ir_step *branch) {
    if (w->indent >= DEEPEST_BRACES) {
        int label = ++w->invented;
        emit_condition(w, "if (!(", branch->value, "))");
        print(w, " goto Else%d;", label);
        emit_steps(w, branch->body);
        print(w, " goto End%d; Else%d:;", label, label);
        emit_steps(w, branch->otherwise);
        print(w, " End%d:;", label);
        return;
    }
    emit_condition(w, "if (", branch->value, ") {");
    emit_block(w, branch->body);
    if (branch->otherwise != NULL) {
        close_block(w, "} else {");
        emit_block(w, branch->otherwise);
    }
    close_block(w, "}");
}

static void emit_loop(writer *w, const ir_step *loop) {
    if (w->indent >= DEEPEST_BRACES) {
        int label = ++w->invented;
        print(w, "Again%d:;", label);
        emit_in_loop(w, loop->body, label);
        print(w, " goto Again%d; End%d:;", label, label);
        return;
    }
    put(w, "for (;;) {");
    w->indent++;
    emit_in_loop(w, loop->body, 0);
    w->indent--;
    close_block(w, "}");
}

static void emit_case_labels(writer *w, const ir_arm *branch) {
    FOR_EACH(each, branch->cases) {
        put(w, "case ");
        if (each->low != each->high) {
            put_integer(w, each->low);
            put(w, " ... ");
        }
        put_integer(w, each->high);
        put(w, ": ");
    }
}

static void emit_flat_switch(writer *w, const ir_step *choice) {
    int label = ++w->invented;
    int number = 0;
    FOR_EACH(branch, choice->arms) {
        emit_case_labels(w, branch);
        print(w, "goto Arm%d_%d; ", label, number++);
    }
    put(w, "}");
    emit_steps(w, choice->otherwise);
    number = 0;
    FOR_EACH(branch, choice->arms) {
        print(w, " goto End%d; Arm%d_%d:;", label, label, number++);
        emit_steps(w, branch->body);
    }
    print(w, " End%d:;", label);
}

static void emit_switch(writer *w, const ir_step *choice) {
    emit_condition(w, "switch ((int64_t)(", choice->value, ")) {");
    if (w->indent >= DEEPEST_BRACES) {
        emit_flat_switch(w, choice);
        return;
    }
    FOR_EACH(branch, choice->arms) {
        close_block(w, "");
        emit_case_labels(w, branch);
        put(w, "{");
        emit_block(w, branch->body);
        close_block(w, "} break;");
    }
    close_block(w, "default: {");
    emit_block(w, choice->otherwise);
    close_block(w, "}}");
}

static void put_label(writer *w, int label) {
    label == END_LABEL ? put(w, "LabelEnd") : print(w, "Label%d", label);
}

static void emit_landing(writer *w, const ir_step *landing) {
    emit_condition(w, "if (_setjmp(", landing->target, ")) {");
    emit_block(w, landing->body);
    close_block(w, "}");
}

static void emit_step(writer *w, const ir_step *next) {
    switch (next->kind) {
    case IR_ASSIGN:
        emit_assignment(w, next->target, next->value);
        break;
    case IR_DEFINE:
        emit_result(w, next);
        emit_value_as(w, next->value, next->result->type);
        put(w, ";");
        break;
    case IR_SERVE:
        emit_service(w, next);
        break;
    case IR_CALL:
        emit_call(w, next);
        break;
    case IR_IF:
        emit_if(w, next);
        break;
    case IR_LOOP:
        emit_loop(w, next);
        break;
    case IR_EXIT:
        emit_condition(w, "if (", next->value, ") ");
        break;
    case IR_SWITCH:
        emit_switch(w, next);
        break;
    case IR_LABEL:
        put_label(w, next->label);
        put(w, ":;");
        break;
    case IR_GOTO:
        put(w, "goto ");
        put_label(w, next->label);
        put(w, ";");
        break;
    case IR_LANDING:
        emit_landing(w, next);
        break;
    case IR_RETURN:
        emit_condition(w, "return ", next->value, ";");
        break;
    }
}

/* `exit_label` is 0 in a loop that C's `break` leaves. */
static void emit_in_loop(writer *w, const ir_step *steps, int exit_label) {
    FOR_EACH(next, steps) {
        start_line(w, next->location);
        emit_step(w, next);
        if (next->kind == IR_EXIT) {
            exit_label != 0 ? print(w, "goto End%d;", exit_label) : put(w, "break;");
        }
    }
}

void emit_steps(writer *w, const ir_step *steps) {
    emit_in_loop(w, steps, 0);
}

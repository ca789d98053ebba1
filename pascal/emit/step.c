/* Steps, as C statements. */
#include "pascal/emit/writer.h"

#include <inttypes.h>
#include <string.h>

/* Deeper control flow is written with labels, since C compilers limit the nesting of braces. */
enum { DEEPEST_BRACES = 40 };

static void emit_result(writer *w, const step *giving) {
    if (giving->result != NULL) {
        put_declaration(w, giving->result);
        put(w, " = ");
    }
}

static void emit_arguments(writer *w, const step *call, bool is_first) {
    for (int i = 0; i < call->arguments.count; i++) {
        put(w, is_first && i == 0 ? "" : ", ");
        emit_operand(w, call->arguments.items[i]);
    }
    put(w, call->may_collect ? "); /* may collect */" : ");");
}

static void emit_service(writer *w, const step *call) {
    emit_result(w, call);
    print(w, "pas_%s(", call->service);
    if (call->site != NO_SITE) {
        print(w, "AT(%d)", call->site);
    }
    w->is_telling = strncmp(call->service, "tell_", strlen("tell_")) == 0;
    emit_arguments(w, call, call->site == NO_SITE);
    w->is_telling = false;
}

static void emit_parameter_types(writer *w, const type *signature) {
    FOR_EACH(parameter, signature->parameters) {
        put(w, ", ");
        put_type(w, parameter->role == ROLE_NAME ? signature : parameter->type);
        if (is_passed_by_address(parameter)) {
            put(w, w->job->plan->is_collected ? " *, pas_pointer" : " *");
        }
        for (const type *schema = parameter->type;
             parameter->starts_section && schema->kind == TYPE_CONFORMANT;
             schema = schema->element) {
            for (int bound = 0; bound < 2; bound++) {
                put(w, ", ");
                put_type(w, schema->index);
            }
        }
    }
}

static void emit_code_pointer(writer *w, const step *call) {
    const type *signature = call->value->type;
    put(w, "((");
    signature->element != NULL ? put_type(w, signature->element) : put(w, "void");
    put(w, call->site != NO_SITE ? " (*)(pas_activation *, strata_frame *" : " (*)(strata_frame *");
    emit_parameter_types(w, signature);
    put(w, "))");
    emit_operand(w, call->value);
    put(w, ".code)");
}

static void emit_call(writer *w, const step *call) {
    const routine *callee = call->callee;
    emit_result(w, call);
    callee != NULL ? put_routine_name(w, callee) : emit_code_pointer(w, call);
    put(w, "(");
    if (call->site != NO_SITE && call->checks_stack) {
        print(w, "pas_call_needing(AT(%d), %" PRIu64 ")", call->site,
              callee != NULL ? callee->plan->frame_bytes : 0);
    } else if (call->site != NO_SITE) {
        print(w, "pas_call(AT(%d))", call->site);
    }
    bool has_link = callee == NULL || callee->plan->has_link;
    put(w, has_link && call->site != NO_SITE ? ", " : "");
    if (callee == NULL) {
        emit_operand(w, call->value);
        put(w, ".access");
    } else if (has_link) {
        emit_operand(w, call->link);
    }
    emit_arguments(w, call, !has_link && call->site == NO_SITE);
}

static void emit_condition(writer *w, const char *before, const operand *value, const char *after) {
    put(w, before);
    emit_operand(w, value);
    put(w, after);
}

static void emit_in_loop(writer *w, const step *steps, int exit_label);

static void emit_block(writer *w, const step *steps) {
    w->indent++;
    emit_steps(w, steps);
    w->indent--;
}

static void close_block(writer *w, const char *text) {
    print(w, "\n%*s%s", 4 * w->indent, "", text);
    w->line++;
}

static void emit_if(writer *w, const step *branch) {
    if (w->indent >= DEEPEST_BRACES) {
        int label = ++w->jumps;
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

static void emit_loop(writer *w, const step *loop) {
    if (w->indent >= DEEPEST_BRACES) {
        int label = ++w->jumps;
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

static void emit_case_labels(writer *w, const arm *branch) {
    FOR_EACH(constant, branch->constants) {
        put(w, "case ");
        if (constant->kind == EXPRESSION_RANGE) {
            put_integer(w, constant->left->integer);
            put(w, " ... ");
        }
        put_integer(w, (constant->kind == EXPRESSION_RANGE ? constant->right : constant)->integer);
        put(w, ": ");
    }
}

static void emit_flat_switch(writer *w, const step *choice) {
    int label = ++w->jumps;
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

static void emit_switch(writer *w, const step *choice) {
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

static void put_label(writer *w, const label *placed) {
    placed->number == END_LABEL ? put(w, "LabelEnd") : print(w, "Label%d", placed->number);
}

static void emit_landing(writer *w, const step *landing) {
    emit_condition(w, "if (_setjmp(", landing->target, ".registers)) {");
    emit_block(w, landing->body);
    emit_condition(w, " switch (", landing->target, ".label) {");
    FOR_EACH(each, w->routine->labels) {
        if (each->is_nonlocal) {
            print(w, " case %d: goto Label%d;", each->number, each->number);
        }
    }
    put(w, " }}");
}

static void emit_record_start(writer *w, const operand *address) {
    put(w, "struct ");
    put_record_type(w, w->routine);
    if (address != NULL) {
        emit_condition(w, " *const Frame = ", address, ";");
    } else {
        put(w, " Record, *const Frame = &Record;");
    }
}

static void emit_step(writer *w, const step *next) {
    switch (next->kind) {
    case STEP_ASSIGN:
        emit_operand(w, next->target);
        emit_condition(w, " = ", next->value, ";");
        break;
    case STEP_DEFINE:
        emit_result(w, next);
        emit_condition(w, "", next->value, ";");
        break;
    case STEP_SERVICE:
        emit_service(w, next);
        break;
    case STEP_CALL:
        emit_call(w, next);
        break;
    case STEP_IF:
        emit_if(w, next);
        break;
    case STEP_LOOP:
        emit_loop(w, next);
        break;
    case STEP_EXIT:
        emit_condition(w, "if (", next->value, ") ");
        break;
    case STEP_SWITCH:
        emit_switch(w, next);
        break;
    case STEP_LABEL:
        put_label(w, next->label);
        put(w, ":;");
        break;
    case STEP_GOTO:
        put(w, "goto ");
        put_label(w, next->label);
        put(w, ";");
        break;
    case STEP_LANDING:
        emit_landing(w, next);
        break;
    case STEP_RECORD:
        emit_record_start(w, next->value);
        break;
    }
}

/* `exit_label` is 0 in a loop that C's `break` leaves. */
static void emit_in_loop(writer *w, const step *steps, int exit_label) {
    FOR_EACH(next, steps) {
        start_line(w, next->position);
        emit_step(w, next);
        if (next->kind == STEP_EXIT) {
            exit_label != 0 ? print(w, "goto End%d;", exit_label) : put(w, "break;");
        }
    }
}

void emit_steps(writer *w, const step *steps) {
    emit_in_loop(w, steps, 0);
}

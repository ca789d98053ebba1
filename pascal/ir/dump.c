/* The IR as text, for `strata build --emit=ir`. It leaves out the contents of the description. */
#include "pascal/ir/ir.h"

#include <inttypes.h>

static void dump_type(FILE *out, const ir_type *of) {
    uint64_t bits = 8 * of->extent.size;
    if (of->name != NULL) {
        fputs(of->name, out);
    } else if (of->kind == IR_TYPE_INTEGER) {
        fprintf(out, "%s%" PRIu64, of->is_signed ? "int" : "uint", bits);
    } else if (of->kind == IR_TYPE_REAL) {
        fprintf(out, "real%" PRIu64, bits);
    } else if (of->element != NULL) {
        fputs(of->kind == IR_TYPE_ADDRESS ? "address of " : "table of ", out);
        dump_type(out, of->element);
    } else {
        fputs(of->kind == IR_TYPE_POINTER ? "pointer"
              : of->kind == IR_TYPE_VOID  ? "void"
              : of->kind == IR_TYPE_UNION ? "union"
                                          : "group",
              out);
    }
}

static void dump_members(FILE *out, const ir_type *whole, int depth) {
    FOR_EACH(member, whole->members) {
        fprintf(out, "%*s+%" PRIu64 " %s%s", 2 * depth, "", member->offset,
                member->name != NULL ? member->name : "", member->name != NULL ? ": " : "");
        dump_type(out, member->type);
        fputc('\n', out);
        if (member->name == NULL) {
            dump_members(out, member->type, depth + 1);
        }
    }
}

static void dump_definition(FILE *out, const ir_type *defined) {
    fprintf(out, "type %s, %" PRIu64 " bytes", defined->name, defined->extent.size);
    if (defined->kind == IR_TYPE_ARRAY) {
        fprintf(out, ": %" PRIu64 " of ", defined->count);
        dump_type(out, defined->element);
    }
    fputc('\n', out);
    dump_members(out, defined, 1);
}

static void dump_slots(FILE *out, const ir_slot *slots, const char *indent) {
    static const char *const kinds[] = {
        [IR_PARAMETER] = "parameter", [IR_LOCAL] = "local", [IR_STATIC] = "static"};
    FOR_EACH(slot, slots) {
        if (slot->kind != IR_TEMPORARY) {
            fprintf(out, "%s%s %s: ", indent,
                    slot->constant != NULL ? "constant" : kinds[slot->kind], slot->name);
            dump_type(out, slot->type);
            fputc('\n', out);
        }
    }
}

static void dump_text(FILE *out, const char *text, int64_t length) {
    fputc('"', out);
    for (int64_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)text[i];
        bool is_plain = byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
        fprintf(out, is_plain ? "%c" : "\\%03o", byte);
    }
    fputc('"', out);
}

static void dump_value(FILE *out, const ir_value *value);

static void dump_between(FILE *out, const char *before, const ir_value *value, const char *after) {
    fputs(before, out);
    dump_value(out, value);
    fputs(after, out);
}

static void dump_arguments(FILE *out, ir_values arguments) {
    fputc('(', out);
    for (int i = 0; i < arguments.count; i++) {
        dump_between(out, i > 0 ? ", " : "", arguments.items[i], "");
    }
    fputc(')', out);
}

static void dump_operation(FILE *out, const ir_value *value) {
    static const char *const signs[] = {[IR_ADD] = "+",
                                        [IR_SUBTRACT] = "-",
                                        [IR_MULTIPLY] = "*",
                                        [IR_DIVIDE] = "/",
                                        [IR_REMAINDER] = "rem",
                                        [IR_EQUAL] = "=",
                                        [IR_UNEQUAL] = "<>",
                                        [IR_LESS] = "<",
                                        [IR_LESS_OR_EQUAL] = "<=",
                                        [IR_GREATER] = ">",
                                        [IR_GREATER_OR_EQUAL] = ">=",
                                        [IR_AND] = "and",
                                        [IR_OR] = "or",
                                        [IR_NOT] = "not"};
    fputc('(', out);
    if (value->kind == IR_BINARY) {
        dump_between(out, "", value->left, " ");
    }
    fputs(signs[value->operation], out);
    dump_between(out, " ", value->kind == IR_BINARY ? value->right : value->left, ")");
}

static void dump_value(FILE *out, const ir_value *value) {
    switch (value->kind) {
    case IR_INTEGER:
        value->type->kind == IR_TYPE_POINTER ? fputs("nil", out)
                                             : fprintf(out, "%" PRId64, value->integer);
        break;
    case IR_REAL:
        fprintf(out, "%Lg", value->real);
        break;
    case IR_BYTES:
    case IR_STRING:
        dump_text(out, value->text, value->integer);
        break;
    case IR_CODE:
        fputs(value->routine->name, out);
        break;
    case IR_GLOBAL:
        fprintf(out, "@%s", value->text);
        break;
    case IR_UNARY:
    case IR_BINARY:
        dump_operation(out, value);
        break;
    case IR_TO_REAL:
        dump_type(out, value->type);
        dump_between(out, "(", value->left, ")");
        break;
    case IR_FUNCTION:
        fputs(ir_services[value->service].name, out);
        dump_arguments(out, value->arguments);
        break;
    case IR_ADDRESS:
        dump_between(out, "@", value->left, "");
        break;
    case IR_CONTAINER:
        fputs(value->type->element->name, out);
        dump_between(out, "(around ", value->left, ")");
        break;
    case IR_SLOT:
        fputs(value->slot->name, out);
        break;
    case IR_MEMBER:
        dump_between(out, "", value->left, ".");
        fputs(value->member->name, out);
        break;
    case IR_ELEMENT:
        dump_value(out, value->left);
        dump_between(out, "[", value->right, "]");
        break;
    case IR_TARGET:
        dump_between(out, "", value->left, "^");
        break;
    }
}

static void dump_head(FILE *out, const ir_step *step) {
    static const char *const words[] = {
        [IR_ASSIGN] = "",       [IR_DEFINE] = "",          [IR_SERVE] = "serve ",
        [IR_CALL] = "call ",    [IR_IF] = "if ",           [IR_LOOP] = "loop",
        [IR_EXIT] = "exit if ", [IR_SWITCH] = "switch ",   [IR_LABEL] = "label",
        [IR_GOTO] = "goto",     [IR_LANDING] = "landing ", [IR_RETURN] = "return "};
    if (step->result != NULL) {
        fprintf(out, "%s: ", step->result->name);
        dump_type(out, step->result->type);
        fputs(" := ", out);
    }
    fprintf(out, "%s%s", words[step->kind], ir_services[step->service].name);
    if (step->target != NULL) {
        dump_between(out, "", step->target, step->value != NULL ? " := " : "");
    }
    if (step->value != NULL) {
        dump_value(out, step->value);
    }
    if (step->kind == IR_SERVE || step->kind == IR_CALL) {
        dump_arguments(out, step->arguments);
    } else if (step->kind == IR_LABEL || step->kind == IR_GOTO) {
        step->label == END_LABEL ? fputs(" end", out) : fprintf(out, " %d", step->label);
    }
    fprintf(out, "%s%s\n", step->checks_stack ? ", checks the stack" : "",
            step->may_collect ? ", may collect" : "");
}

/* Each step starts with its line in the source. */
static void dump_steps(FILE *out, const ir_step *steps, int depth) {
    FOR_EACH(step, steps) {
        fprintf(out, "%6.0u%*s", step->location.line, 2 * depth, "");
        dump_head(out, step);
        dump_steps(out, step->body, depth + 1);
        FOR_EACH(arm, step->arms) {
            fprintf(out, "%*scase", 6 + 2 * depth, "");
            FOR_EACH(each, arm->cases) {
                fprintf(out, " %" PRId64, each->low);
                if (each->high != each->low) {
                    fprintf(out, "..%" PRId64, each->high);
                }
            }
            fputc('\n', out);
            dump_steps(out, arm->body, depth + 1);
        }
        if (step->otherwise != NULL) {
            fprintf(out, "%*selse\n", 6 + 2 * depth, "");
            dump_steps(out, step->otherwise, depth + 1);
        }
    }
}

void ir_dump(const ir_program *program, FILE *out) {
    FOR_EACH(each, program->types) {
        dump_definition(out, each);
    }
    dump_slots(out, program->statics.first, "");
    FOR_EACH(routine, program->routines) {
        fprintf(out, "\nroutine %s: ", routine->name);
        dump_type(out, routine->signature.result);
        fputs(routine->may_collect ? ", may collect\n" : "\n", out);
        dump_slots(out, routine->slots.first, "        ");
        dump_steps(out, routine->steps, 1);
    }
    fputc('\n', out);
    dump_slots(out, program->description.first, "");
}

/* Checks the invariants that ir.h states. A failure is the compiler's fault, never the program's.
 */
#include "pascal/ir/ir.h"

#include <stdarg.h>

/* Steps are counted as they are passed, and that count is the time. */
typedef struct verifier {
    const ir_program *program;
    FILE *messages;
    bool is_sound;
    const ir_routine *routine;
    const ir_step *step;
    int64_t now;
    int64_t collected_at; /* the last step on the way here that may collect, or 0 */
    int64_t *set_at;      /* by slot; NOT_DEFINED for a temporary that is out of scope */
} verifier;

enum { NOT_DEFINED = -1 };

__attribute__((format(printf, 2, 3))) static void fail(verifier *v, const char *format, ...) {
    ir_location at = v->step != NULL ? v->step->location : v->routine->start;
    fprintf(v->messages, "%s:%u: error: the IR of %s is unsound: ",
            at.path != NULL ? at.path : v->program->source_path, at.line, v->routine->name);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(v->messages, format, arguments);
    va_end(arguments);
    fputc('\n', v->messages);
    v->is_sound = false;
}

static bool is_word(ir_class of) {
    return of == CLASS_POINTER || of == CLASS_ADDRESS;
}

/* An integer becomes a real by itself. A pointer with no tag is its object's address. */
static bool fits(ir_class given, ir_class wanted) {
    return given == wanted || (given == CLASS_INT && wanted == CLASS_REAL) ||
           (is_word(given) && is_word(wanted));
}

static void verify_value(verifier *v, const ir_value *value);

static void verify_as(verifier *v, const ir_value *value, ir_class wanted, const char *user) {
    verify_value(v, value);
    if (!fits(value->type->value_class, wanted)) {
        fail(v, "%s is given a value of the wrong class", user);
    }
}

static void verify_service(verifier *v, ir_service service, bool has_site, ir_values arguments) {
    const ir_service_entry *entry = &ir_services[service];
    const ir_class *wanted = entry->parameters;
    if (service == NO_SERVICE || has_site != (*wanted == CLASS_SITE)) {
        fail(v, "the service '%s' is unknown, lacks its site or takes none", entry->name);
        return;
    }
    wanted += has_site;
    int count = 0;
    for (; count < arguments.count && wanted[count] != CLASS_NONE; count++) {
        verify_as(v, arguments.items[count], wanted[count], entry->name);
    }
    if (count != arguments.count || wanted[count] != CLASS_NONE) {
        fail(v, "%s is given %d arguments", entry->name, arguments.count);
    }
}

static void verify_slot(verifier *v, const ir_slot *slot) {
    if (slot->kind == IR_STATIC) {
        return;
    }
    int64_t set_at = v->set_at[slot->number];
    bool may_move = slot->type->kind == IR_TYPE_POINTER && !slot->type->is_fixed &&
                    !v->program->runtime.is_counted;
    if (set_at == NOT_DEFINED) {
        fail(v, "%s is used outside the scope of its definition", slot->name);
    } else if (may_move && set_at < v->collected_at) {
        fail(v, "%s is no root, and is used after a step that may collect", slot->name);
    }
}

static void verify_value(verifier *v, const ir_value *value) {
    if (value->kind == IR_SLOT) {
        verify_slot(v, value->slot);
    } else if (value->kind == IR_FUNCTION) {
        verify_service(v, value->service, false, value->arguments);
        if (!has_effect(value->service, PURE)) {
            fail(v, "%s is part of a value, but is not pure", ir_services[value->service].name);
        }
    } else if (value->kind == IR_TARGET || value->kind == IR_CONTAINER) {
        verify_as(v, value->left, CLASS_ADDRESS, "a place");
    } else if (ir_has_operands(value)) {
        verify_value(v, value->left);
        if (value->right != NULL) {
            verify_value(v, value->right);
        }
    }
    bool needs_place =
        value->kind == IR_ADDRESS || value->kind == IR_MEMBER || value->kind == IR_ELEMENT;
    if (needs_place && !ir_is_place(value->left)) {
        fail(v, "a mere value is used as a place");
    }
}

static void verify_call(verifier *v, const ir_step *call) {
    const ir_signature *signature = call->signature;
    const ir_routine *callee = call->value->kind == IR_CODE ? call->value->routine : NULL;
    const char *name = callee != NULL ? callee->name : "a routine";
    verify_value(v, call->value);
    if (call->arguments.count != signature->count ||
        signature->takes_chain != (call->site != NO_SITE)) {
        fail(v, "the call of %s does not match its signature", name);
        return;
    }
    for (int i = 0; i < signature->count; i++) {
        verify_as(v, call->arguments.items[i], signature->parameters[i]->value_class, name);
    }
    if (callee != NULL && callee->may_collect && !call->may_collect) {
        fail(v, "%s may collect, but its call does not say so", name);
    }
}

static bool may_collect(const ir_step *steps) {
    FOR_EACH(each, steps) {
        bool may = each->may_collect || may_collect(each->body) || may_collect(each->otherwise);
        FOR_EACH(arm, each->arms) {
            may = may || may_collect(arm->body);
        }
        if (may) {
            return true;
        }
    }
    return false;
}

static void verify_operands(verifier *v, const ir_step *step) {
    if (step->kind == IR_SERVE) {
        verify_service(v, step->service, step->site != NO_SITE, step->arguments);
        const ir_service_entry *entry = &ir_services[step->service];
        if (step->result != NULL && !fits(entry->result, step->result->type->value_class)) {
            fail(v, "%s gives no value of the class of %s", entry->name, step->result->name);
        }
    } else if (step->kind == IR_CALL) {
        verify_call(v, step);
    } else if (step->kind == IR_DEFINE) {
        verify_as(v, step->value, step->result->type->value_class, step->result->name);
    } else if (step->kind == IR_ASSIGN) {
        verify_as(v, step->value, step->target->type->value_class, "an assignment");
        if (step->target->kind == IR_SLOT && step->target->slot->kind != IR_STATIC) {
            int64_t *set_at = &v->set_at[step->target->slot->number];
            *set_at = *set_at != NOT_DEFINED ? v->now : NOT_DEFINED;
        }
        verify_value(v, step->target);
    } else if (step->value != NULL) {
        verify_value(v, step->value);
    }
}

static void verify_steps(verifier *v, const ir_step *steps, bool is_loop);

/* Each branch starts from what was so before it. Returns the later of two times of collection. */
static int64_t verify_branch(verifier *v, const ir_step *steps, int64_t before, int64_t latest) {
    v->collected_at = before;
    verify_steps(v, steps, false);
    return v->collected_at > latest ? v->collected_at : latest;
}

static void verify_inner_steps(verifier *v, const ir_step *step) {
    if (step->kind == IR_LOOP) {
        v->collected_at = may_collect(step->body) ? v->now : v->collected_at;
        verify_steps(v, step->body, true);
        return;
    }
    int64_t before = v->collected_at;
    int64_t latest = verify_branch(v, step->body, before, before);
    latest = verify_branch(v, step->otherwise, before, latest);
    FOR_EACH(arm, step->arms) {
        latest = verify_branch(v, arm->body, before, latest);
    }
    v->collected_at = latest;
}

static void verify_steps(verifier *v, const ir_step *steps, bool is_loop) {
    FOR_EACH(step, steps) {
        v->step = step;
        v->now++;
        verify_operands(v, step);
        if (step->kind == IR_EXIT && !is_loop) {
            fail(v, "an exit is not directly in a loop");
        }
        if (step->may_collect && !v->routine->may_collect) {
            fail(v, "a step may collect, but the routine was planned as one that does not");
        }
        v->collected_at = step->may_collect ? v->now : v->collected_at;
        if (step->result != NULL) {
            v->set_at[step->result->number] = v->now;
        }
        verify_inner_steps(v, step);
    }
    FOR_EACH(step, steps) {
        if (step->result != NULL) {
            v->set_at[step->result->number] = NOT_DEFINED;
        }
    }
}

bool ir_verify(const ir_program *program, FILE *messages) {
    verifier v = {.program = program, .messages = messages, .is_sound = true};
    FOR_EACH(routine, program->routines) {
        v.routine = routine;
        v.now = v.collected_at = 0;
        int last = routine->slots.last != NULL ? routine->slots.last->number : 0;
        v.set_at = arena_allocate(program->memory, ((size_t)last + 1) * sizeof *v.set_at);
        FOR_EACH(slot, routine->slots.first) {
            v.set_at[slot->number] = slot->kind == IR_TEMPORARY ? NOT_DEFINED : 0;
        }
        verify_steps(&v, routine->steps, false);
    }
    return v.is_sound;
}

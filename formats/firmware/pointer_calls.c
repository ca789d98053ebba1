/* The targets of each call through a pointer: those that were traced to it, and, if the pointer may
 * also come from elsewhere, the narrowest set that is known to hold the rest. */
#include "formats/firmware/analysis.h"

#include "formats/firmware/system/libraries.h"

#include <string.h>

typedef struct resolver {
    analysis *state;
    libraries shipped;
    size_t *candidates;      /* the functions that are in any of the flow's sets */
    const char **signatures; /* of each candidate; null if it is not known */
    struct {
        const char *key;
        size_t value;
    } * sets;
    text_pool pool;
    call_type *types; /* of the calls of one function */
    size_t typed_function;
} resolver;

/* Functions that were merged for having the same code may have had different types. */
static const char *signature_at(resolver *resolving, size_t index) {
    program *read = &resolving->state->read;
    const function *each = &read->functions[index];
    debug_function *described = debug_function_at(&read->debug, each->address);
    return described != NULL && each->symbol_count == 1
               ? debug_signature(&described->die, &resolving->pool)
               : NULL;
}

static void list_candidates(resolver *resolving) {
    for (size_t index = 0; index < arrlenu(resolving->state->read.functions); index++) {
        if (resolving->state->flow.sets[index] != 0) {
            arrput(resolving->candidates, index);
            arrput(resolving->signatures, signature_at(resolving, index));
        }
    }
}

static ptrdiff_t add_set(resolver *resolving, const char *key, size_t *members) {
    routine_table *table = resolving->state->table;
    shput(resolving->sets, key, arrlenu(table->sets));
    arrput(table->sets, ((routine_set){members, NO_SUCH_ROUTINE}));
    return arrlen(table->sets) - 1;
}

static bool fits(const char *signature, const char **wanted) {
    bool is_fit = signature == NULL || wanted == NULL;
    for (size_t index = 0; !is_fit && index < arrlenu(wanted); index++) {
        is_fit = strcmp(signature, wanted[index]) == 0;
    }
    return is_fit;
}

/* `owners` are the libraries whose private functions the call may reach. */
static ptrdiff_t set_of(resolver *resolving, unsigned others, unsigned owners,
                        const char **wanted) {
    const char *key = pool_format(&resolving->pool, "%u %u", others, owners);
    for (size_t index = 0; index < arrlenu(wanted); index++) {
        key = pool_format(&resolving->pool, "%s %s", key, wanted[index]);
    }
    ptrdiff_t known = shgeti(resolving->sets, key);
    if (known >= 0) {
        return (ptrdiff_t)resolving->sets[known].value;
    }
    size_t *members = NULL;
    for (size_t index = 0; index < arrlenu(resolving->candidates); index++) {
        size_t candidate = resolving->candidates[index];
        unsigned owner = resolving->shipped.owners[candidate];
        if ((resolving->state->flow.sets[candidate] & others) != 0 &&
            (owner == 0 || (owner & owners) != 0) && fits(resolving->signatures[index], wanted)) {
            arrput(members, candidate);
        }
    }
    return add_set(resolving, key, members);
}

static ptrdiff_t virtual_set(resolver *resolving, const call_type *type) {
    const char *key =
        pool_format(&resolving->pool, "virtual %s %u", type->virtual_in, (unsigned)type->offset);
    ptrdiff_t known = shgeti(resolving->sets, key);
    return known >= 0
               ? (ptrdiff_t)resolving->sets[known].value
               : add_set(resolving, key,
                         virtual_targets(&resolving->state->read, type->virtual_in, type->offset));
}

/* One instruction may be reached at several depths, and is untyped if it is on any path. */
static call_type type_at(resolver *resolving, size_t caller, uint32_t address) {
    call_type found = {0};
    if (resolving->typed_function != caller) {
        release_call_types(resolving->types);
        resolving->types = find_call_types(&resolving->state->read, caller, &resolving->pool);
        resolving->typed_function = caller;
    }
    for (size_t index = 0; index < arrlenu(resolving->types); index++) {
        const call_type *type = &resolving->types[index];
        if (type->address == address && type->signatures == NULL && type->virtual_in == NULL) {
            return *type;
        }
        found = type->address == address ? *type : found;
    }
    return found;
}

static void add_others(resolver *resolving, const call_targets *traced, pointer_call *call) {
    analysis *state = resolving->state;
    unsigned others = traced->others & (ANY_ESCAPED | ANY_IN_TABLES);
    call_type type = type_at(resolving, traced->caller, call->place.address);
    unsigned owners = library_of_call(&resolving->shipped, call->place.address, &type);
    size_t *shipped = NULL;
    if (type.virtual_in != NULL) {
        call->how = RESOLVED_BY_CLASS;
        call->others = call->fitting = virtual_set(resolving, &type);
    } else if (find_library_targets(&resolving->shipped, call->place.address, &type, &shipped)) {
        call->how = RESOLVED_BY_LIBRARY;
        call->others = call->fitting = add_set(resolving, "", shipped);
    } else {
        bool is_typed = state->options->matches_types && type.signatures != NULL;
        call->how = is_typed ? RESOLVED_BY_TYPE : RESOLVED_BY_ADDRESSES;
        call->fitting = set_of(resolving, others, owners, type.signatures);
        call->others = is_typed ? call->fitting : set_of(resolving, others, owners, NULL);
    }
}

/* A structure's pointer may be traced to structures of several types, as a device's table of
 * operations is. A call that reads a variable or a table by its own name keeps all that is there.
 */
static void drop_misfits(resolver *resolving, const call_targets *traced, pointer_call *call) {
    program *read = &resolving->state->read;
    const frame *walked = &read->functions[traced->caller].walked;
    const node *loaded = &walked->nodes[walked->calls[traced->call].destination.node];
    const node *base = &walked->nodes[loaded->left.node];
    bool is_by_name = loaded->kind != NODE_LOAD || is_constant(loaded->left) ||
                      (base->kind == NODE_SUM && is_constant(base->left));
    if (call->targets == NULL || is_by_name) {
        return;
    }
    call_type type = type_at(resolving, traced->caller, call->place.address);
    for (size_t index = arrlenu(call->targets); index-- > 0;) {
        if (!fits(signature_at(resolving, call->targets[index]), type.signatures)) {
            arrdel(call->targets, index);
            call->how = RESOLVED_BY_TYPE;
        }
    }
}

/* Whether the value is, on some path, a member of a structure that a pointer leads to. */
static bool is_member(const frame *walked, value known, int *budget) {
    const node *source = &walked->nodes[known.node];
    if (--*budget < 0 || source->kind == NODE_LOAD) {
        return *budget >= 0 && !is_constant(source->left);
    }
    bool is_any = source->kind == NODE_RELOAD && is_member(walked, source->left, budget);
    uint32_t next = source->kind == NODE_PHI ? source->last_input : 0;
    for (; next != 0 && !is_any && *budget > 0; next = walked->inputs[next - 1].earlier) {
        is_any = is_member(walked, walked->inputs[next - 1].input, budget);
    }
    return is_any;
}

/* A pointer that may lead anywhere is also traced to objects of other types, whose numbers then
 * look like addresses. So the less else is known of a call, the more a stray constant counts. */
static bool leaves_image(const frame *walked, const call_targets *traced, const frame_call *made) {
    int budget = 32;
    bool is_closed = (traced->others & ANY_ESCAPED) == 0;
    return traced->is_untraceable || (is_closed && traced->is_read_outside) ||
           ((traced->others & ANY_OUTSIDE) != 0 &&
            (is_closed || !is_member(walked, made->destination, &budget))) ||
           (traced->meets_constant && traced->traced == NULL && traced->others == 0 &&
            !traced->reads_table);
}

/* A call that must happen, of a pointer that the image never fills, goes somewhere else. */
static const char *find_obstacle(const analysis *state, const call_targets *traced,
                                 const frame_call *made, const pointer_call *call) {
    if (leaves_image(&state->read.functions[traced->caller].walked, traced, made)) {
        return "it calls an address that is no function of the image";
    }
    const function *caller = &state->read.functions[traced->caller];
    if (caller->walked.nodes[made->destination.node].kind == NODE_PARAMETER &&
        caller->callers == NULL && !caller->is_address_taken) {
        return "it calls its parameter, and nothing in the image calls it";
    }
    bool is_empty = call->targets == NULL &&
                    (call->others == NO_SET || state->table->sets[call->others].members == NULL);
    bool is_narrowed = call->how != RESOLVED_BY_FLOW && call->how != RESOLVED_BY_ADDRESSES;
    return is_empty && !is_narrowed && made->is_certain && !traced->reads_table &&
                   !is_constant(made->destination)
               ? "it calls through a pointer that nothing in the image sets"
               : NULL;
}

/* Each task gets its own copy of the wrapper, which calls only that task. */
static bool is_kernel_call(const analysis *state, size_t caller, pointer_call *call) {
    const kernel *running = &state->running;
    for (size_t index = 0; (ptrdiff_t)caller == running->handler_wrapper &&
                           index < arrlenu(running->wrapped_handlers);
         index++) {
        arrput(call->targets, running->wrapped_handlers[index]);
    }
    return (ptrdiff_t)caller == running->task_wrapper ||
           (ptrdiff_t)caller == running->handler_wrapper;
}

static void resolve(resolver *resolving, const call_targets *traced) {
    analysis *state = resolving->state;
    const function *caller = &state->read.functions[traced->caller];
    const frame_call *made = &caller->walked.calls[traced->call];
    routine_code *code = state->table->routines[traced->caller].code;
    pointer_call call = {code_place_at(state, traced->caller, made->address),
                         made->depth,
                         RESOLVED_BY_FLOW,
                         NULL,
                         NO_SET,
                         NO_SET};
    bool leaves = made->is_jump && (is_switch_helper(caller) ||
                                    ((traced->traced == NULL || traced->others != 0) &&
                                     is_switching(state, traced->caller, made->address)));
    if (leaves) {
        return;
    }
    if (!made->is_jump && is_kernel_call(state, traced->caller, &call)) {
        call.how = RESOLVED_BY_LIBRARY;
        arrput(code->pointer_calls, call);
        return;
    }
    for (size_t index = 0; index < arrlenu(traced->traced); index++) {
        arrput(call.targets, traced->traced[index]);
    }
    if ((traced->others & (ANY_ESCAPED | ANY_IN_TABLES)) != 0) {
        add_others(resolving, traced, &call);
    }
    if (state->options->matches_types) {
        drop_misfits(resolving, traced, &call);
    }
    const char *reason = find_obstacle(state, traced, made, &call);
    if (reason != NULL) {
        call.how = UNRESOLVED;
        arrput(code->obstacles, ((obstacle){UNBOUNDED_INDIRECT_CALL, call.place, reason}));
    }
    arrput(code->pointer_calls, call);
}

void resolve_pointer_calls(analysis *state) {
    resolver resolving = {.state = state, .typed_function = SIZE_MAX};
    find_libraries(&state->read, &resolving.shipped);
    list_candidates(&resolving);
    for (size_t index = 0; index < arrlenu(state->flow.calls); index++) {
        resolve(&resolving, &state->flow.calls[index]);
    }
    libraries_release(&resolving.shipped);
    arrfree(resolving.candidates);
    arrfree(resolving.signatures);
    shfree(resolving.sets);
    release_call_types(resolving.types);
    pool_release(&resolving.pool);
}

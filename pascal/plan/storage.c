/* Storage classes: where each variable lives.
 *
 *     class         its size is known   it lives in               for example
 *     static        when compiling      the static area           a global, or an `own` variable
 *     semistatic    when compiling      the activation record     a local, or a parameter
 *     semidynamic   on entry            above the record          array[1..n]
 *     dynamic       when it is made     the heap                  what `new` makes
 *
 * Each variable of the first three gets a slot, and choose_home places it. With native frames a
 * semistatic variable stays a C local, which the C compiler may keep in a register, unless another
 * routine or a collector has to find it. plan_variables, at the end, is the place to start. */
#include "pascal/plan/planner.h"
#include "pascal/plan/survey.h"

enum {
    /* The executable's own data must lie within 2 GiB of its code; past this, a static variable is
     * mapped when the program starts. */
    LINKED_STATIC_BYTES = 1 << 30,
    SMALL_STATIC_BYTES = 4096,
};

/* It starts as a C local, among the temporaries. */
slot *add_slot(compilation *job, const routine *owner, type *of) {
    slot *made = NEW(&job->memory, slot);
    made->type = of;
    made->owner = owner;
    routine_plan *planned = made->owner_plan = plan_of(job, owner);
    made->number = ++planned->slot_count;
    made->section = SECTION_TEMPORARIES;
    shape_of(job, of);
    *planned->next_slot = made;
    planned->next_slot = &made->next;
    return made;
}

static void place_in_static_area(compilation *job, slot *placed) {
    uint64_t bytes = slot_extent(job, placed).size;
    placed->home = HOME_STATIC;
    if (bytes > SMALL_STATIC_BYTES && job->plan->static_bytes + bytes > LINKED_STATIC_BYTES) {
        placed->is_reference = placed->is_constant = true;
    }
    job->plan->static_bytes += bytes;
}

/* The program's own record is the static area. */
static void place_in_record(compilation *job, slot *placed) {
    routine_plan *planned = placed->owner_plan;
    if (placed->owner->parent == NULL) {
        place_in_static_area(job, placed);
        return;
    }
    placed->home = HOME_RECORD;
    if (planned->record_home == RECORD_NONE) {
        planned->record_home = RECORD_NATIVE;
    }
}

/* With native frames, only what inner routines or a collector must find needs a place in memory. A
 * non-local goto restores registers to older values, so its target keeps nothing in them. */
static void choose_home(compilation *job, slot *placed, bool is_captured) {
    const routine_plan *planned = placed->owner_plan;
    bool is_scalar = placed->is_reference || is_simple(placed->type);
    bool is_root = planned->has_roots && holds_pointer(placed);
    bool is_global = placed->owner->parent == NULL && placed->symbol != NULL;
    bool is_root_at_exit = is_global && is_root && (job->options->stats || job->options->leaks);
    bool is_in_unit = is_global && is_users_unit(placed->symbol->module);
    if (is_captured || planned->landing != NULL || job->options->frames != FRAMES_NATIVE ||
        (!is_scalar && (is_root || is_global)) || is_root_at_exit || is_in_unit) {
        place_in_record(job, placed);
    } else if (is_root) {
        placed->home = HOME_ROOT;
    }
}

slot *add_temporary(compilation *job, const routine *owner, type *of) {
    slot *made = add_slot(job, owner, of);
    if (of->kind == TYPE_POINTER) {
        made->home = plan_of(job, owner)->has_roots ? HOME_ROOT : HOME_NATIVE;
    } else {
        choose_home(job, made, false);
    }
    return made;
}

/* A slot that the compiler needs, and the program has no name for. */
static slot *add_own(compilation *job, const routine *owner, type *of, const char *purpose,
                     section part) {
    slot *placed = add_slot(job, owner, of);
    placed->purpose = purpose;
    placed->section = part;
    return placed;
}

/* A further slot that serves the same variable as `main`. */
static slot *add_companion(compilation *job, const slot *main, type *of, const char *purpose) {
    const char *before = main->purpose != NULL ? main->purpose : "";
    slot *made = add_own(job, main->owner, of, arena_format(&job->memory, "%s_%s", before, purpose),
                         main->section);
    made->symbol = main->symbol;
    made->block = main->block;
    made->serves_copy = main->serves_copy;
    made->is_captured = main->is_captured;
    made->is_changed_by_inner = main->is_changed_by_inner;
    made->is_constant = true;
    return made;
}

void add_tag(compilation *job, slot *variable) {
    variable->tag = add_slot(job, variable->owner, job->plan->tag_type);
    if (variable->home == HOME_STATIC) {
        place_in_static_area(job, variable->tag);
    } else {
        choose_home(job, variable->tag, variable->is_captured);
    }
}

void add_local_object(compilation *job, slot *pointer) {
    pointer->object = add_companion(job, pointer, pointer->type->element, "Object");
    pointer->object->is_constant = false;
    pointer->owner_plan->local_object_bytes += size_of(job, pointer->object->type);
}

/* The slot will hold an address. If that may lead into a collected object it is an offset, and a
 * second slot holds the object. */
static void make_reference(compilation *job, slot *placed, bool has_base, bool is_captured) {
    placed->is_reference = placed->is_constant = true;
    choose_home(job, placed, is_captured);
    if (has_base) {
        placed->base = add_companion(job, placed, job->program->nil_type, "Base");
        choose_home(job, placed->base, is_captured);
    }
}

/* Under dynamic scope any routine may use or change a variable whose name is looked for. */
static slot *add_variable_slot(compilation *job, const routine *owner, symbol *variable,
                               section part) {
    bool is_looked_for = dynamic_number(variable) != 0;
    bool is_changed_unseen = is_looked_for && !is_bound(variable);
    type *of = variable->role == ROLE_NAME ? thunk_type(job, variable->type) : variable->type;
    slot *placed = add_own(job, owner, of, NULL, part);
    placed->symbol = variable;
    placed->is_captured = variable->is_used_by_inner || is_looked_for;
    placed->is_changed = variable->is_changed || is_changed_unseen;
    placed->is_changed_by_inner = variable->is_changed_by_inner || is_changed_unseen;
    set_slot(job, variable, placed);
    return placed;
}

/* The address in a dope vector: lower/dope_vector.c draws one. */
static void make_array_reference(compilation *job, slot *placed) {
    placed->section = SECTION_DOPE;
    job->plan->has_control_stack |= !outlives_call(placed);
    make_reference(job, placed, job->plan->is_collected && outlives_call(placed),
                   placed->is_captured);
}

/* A pointer that waits while its routine's record is allocated must be a root. */
static void add_arrival(compilation *job, slot *placed) {
    const routine_plan *planned = placed->owner_plan;
    if (placed->home <= HOME_ROOT && placed->type->pointer != POINTER_WEAK) {
        placed->is_parameter = true;
        return;
    }
    slot *arrival = placed->arrival = add_companion(job, placed, placed->type, "In");
    arrival->is_reference = placed->is_reference;
    arrival->is_parameter = true;
    if (holds_pointer(placed) && planned->has_roots && lies_on_heap(planned)) {
        arrival->home = HOME_ROOT;
    }
}

/* The callee shares a structured value only if nothing can change either while it runs. */
static bool is_copied(const compilation *job, const slot *placed) {
    const symbol *formal = placed->symbol;
    if (formal->role != ROLE_VALUE) {
        return formal->role == ROLE_INOUT;
    }
    if (formal->is_const) {
        return !is_simple(formal->type) && outlives_call(placed);
    }
    bool lives_in_record =
        job->options->frames != FRAMES_NATIVE && formal->type->kind != TYPE_CONFORMANT;
    return !is_simple(formal->type) &&
           (placed->is_changed || placed->owner_plan->effects.changes_outside ||
            outlives_call(placed) || lives_in_record || job->options->strict);
}

/* The reference that a value is copied from is needed after entry only to copy it back. */
static slot *add_source(compilation *job, slot *placed) {
    const routine_plan *planned = placed->owner_plan;
    slot *source = placed->source = add_companion(job, placed, placed->type, "From");
    source->serves_copy = true;
    if (placed->symbol->role == ROLE_INOUT) {
        make_reference(job, source, planned->takes_bases, false);
        return source;
    }
    source->is_reference = true;
    if (planned->takes_bases) {
        source->base = add_companion(job, source, job->program->nil_type, "Base");
        source->base->home = planned->has_roots && lies_on_heap(planned) ? HOME_ROOT : HOME_NATIVE;
    }
    return source;
}

/* A parameter may need several slots: the variable, the reference that it is copied from, the base
 * of that, and for each the C parameter that it arrives in. */
static void add_parameter(compilation *job, const routine *owner, symbol *formal) {
    slot *placed = add_variable_slot(job, owner, formal, SECTION_PARAMETERS);
    slot *passed = placed;
    if (is_copied(job, placed)) {
        passed = add_source(job, placed);
    }
    if (passed == placed && is_passed_by_address(formal)) {
        make_reference(job, placed, plan_of(job, owner)->takes_bases, placed->is_captured);
    } else if (formal->type->kind == TYPE_CONFORMANT) {
        make_array_reference(job, placed);
    } else {
        placed->is_constant = !placed->is_changed && placed->type->kind <= TYPE_POINTER;
        choose_home(job, placed, placed->is_captured);
    }
    add_arrival(job, passed);
    if (passed->base != NULL) {
        add_arrival(job, passed->base);
    }
}

/* A conformant array's bounds follow the first array that has them. */
static void add_parameters(compilation *job, const routine *owner) {
    FOR_EACH(parameter, owner->symbol->type->parameters) {
        add_parameter(job, owner, parameter);
        for (type *schema = parameter->type;
             parameter->starts_section && schema->kind == TYPE_CONFORMANT;
             schema = schema->element) {
            add_parameter(job, owner, schema->low_bound);
            add_parameter(job, owner, schema->high_bound);
        }
    }
}

static void add_bound(compilation *job, const slot *array, symbol *bound) {
    slot *placed = add_variable_slot(job, array->owner, bound, SECTION_DOPE);
    placed->is_constant = true;
    choose_home(job, placed, placed->is_captured);
}

/* A semidynamic local. */
static void add_array(compilation *job, slot *placed) {
    const symbol *array = placed->symbol;
    if (job->options->frames == FRAMES_STATIC || job->options->frames == FRAMES_SEQUENTIAL) {
        report(job, array->identifier.where,
               "static frames have fixed sizes, but the bounds of '%s' are known only on entry",
               spelling(job, array->identifier.where));
    }
    make_array_reference(job, placed);
    for (type *each = array->type; array->starts_section && each->kind == TYPE_CONFORMANT;
         each = each->element) {
        add_bound(job, placed, each->low_bound);
        add_bound(job, placed, each->high_bound);
    }
}

static void check_overlay(compilation *job, symbol *variable) {
    uint64_t own = size_of(job, variable->type);
    uint64_t under = size_of(job, variable->overlays->type);
    if (own > under && !variable->overlays->type->is_untyped) {
        report(job, variable->identifier.where, "'%s' takes %ju bytes, but '%s' has only %ju",
               spelling(job, variable->identifier.where), (uintmax_t)own,
               spelling(job, variable->overlays->identifier.where), (uintmax_t)under);
    }
    slot *shared = slot_of(job, variable->overlays);
    if (shared != NULL) {
        shared->is_captured |= dynamic_number(variable) != 0;
    }
}

/* As in a variant record, pointers and files have storage of their own. */
static void add_variable(compilation *job, const routine *owner, symbol *variable,
                         statement *block) {
    if (is_holder(variable) && dynamic_number(variable) == 0) {
        return;
    }
    if (variable->overlays != NULL) {
        check_overlay(job, variable);
        return;
    }
    slot *placed = add_variable_slot(job, owner, variable, SECTION_LOCALS);
    placed->block = block;
    /* A debugger must find the program's variables from every routine. */
    placed->is_captured |= job->options->debug && owner->parent == NULL && block == NULL;
    if (variable->role == ROLE_OWN) {
        place_in_static_area(job, placed);
    } else if (variable->role == ROLE_WITH) {
        placed->section = SECTION_TEMPORARIES;
        make_reference(job, placed, job->plan->is_collected, true);
    } else if (variable->type->kind == TYPE_CONFORMANT) {
        add_array(job, placed);
    } else {
        if (block != NULL && !variable->type->holds_pointer && !variable->type->holds_file) {
            placed->section = SECTION_BLOCKS;
        }
        choose_home(job, placed, placed->is_captured);
    }
}

/* A routine that a goto can come back to keeps the machine's registers in its record. */
static void add_landing(compilation *job, const routine *owner) {
    bool is_needed = plan_of(job, owner)->sets_jump;
    FOR_EACH(each, owner->labels) {
        is_needed |= each->is_nonlocal;
    }
    if (is_needed) {
        plan_of(job, owner)->landing =
            add_own(job, owner, job->plan->landing_type, "Landing", SECTION_TEMPORARIES);
        place_in_record(job, plan_of(job, owner)->landing);
        job->plan->has_nonlocal_goto = true;
    }
}

/* A checked function also keeps whether its result has been set. */
static void add_result(compilation *job, const routine *owner) {
    bool is_captured = owner->result->is_used_by_inner;
    choose_home(job, add_variable_slot(job, owner, owner->result, SECTION_RESULT), is_captured);
    if (owner->kind == ROUTINE_DECLARED && job->options->checks && !owner->is_discarded &&
        !owner->result->is_overlaid) {
        plan_of(job, owner)->result_is_set =
            add_own(job, owner, job->program->boolean_type, "HasResult", SECTION_TEMPORARIES);
        if (is_captured || plan_of(job, owner)->landing != NULL) {
            place_in_record(job, plan_of(job, owner)->result_is_set);
        }
    }
}

/* A routine of depth 2 reaches the program's variables by their addresses, so it needs no access
 * link, unless it is passed and must take what any routine might. */
void plan_variables(compilation *job, const routine *owner) {
    const program *whole = job->program;
    routine_plan *planned = plan_of(job, owner);
    bool is_collected = job->plan->is_collected;
    planned->next_slot = &planned->slots;
    planned->has_link = owner->depth > 2 || owner->is_passed;
    planned->has_roots = planned->effects.collects;
    planned->takes_bases = is_collected && (planned->effects.collects ||
                                            planned->effects.stores_pointer || owner->is_passed);
    add_landing(job, owner);
    add_parameters(job, owner);
    if (owner->result != NULL) {
        add_result(job, owner);
    }
    if (owner->parent == NULL && whole->input != NULL) {
        add_variable(job, owner, whole->input, NULL);
    }
    if (owner->parent == NULL && whole->output != NULL) {
        add_variable(job, owner, whole->output, NULL);
    }
    FOR_EACH(variable, owner->variables) {
        add_variable(job, owner, variable, NULL);
    }
    for (statement *block = owner->blocks; block != NULL; block = block->next_block) {
        FOR_EACH(variable, block->variables) {
            add_variable(job, owner, variable, block);
        }
    }
    add_book_slots(job, owner);
    planned->header = add_own(job, owner, job->plan->header_type, "Header", SECTION_HEADER);
    planned->header->home = HOME_RECORD;
}

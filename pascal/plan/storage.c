/* Where each variable lives: the static area, the activation record, or a C local. */
#include "pascal/plan/planner.h"

#include "pascal/base/limits.h"

enum {
    /* The executable's own data must lie within 2 GiB of its code; past this, a static variable is
     * mapped when the program starts. */
    LINKED_STATIC_BYTES = 1 << 30,
    LARGE_FRAME_BYTES = 4096,
    FRAME_OVERHEAD_BYTES = 128,
};

slot *add_slot(unit *job, const routine *owner, type *of) {
    slot *made = NEW(&job->memory, slot);
    made->type = of;
    made->owner = owner;
    made->number = ++owner->plan->temporaries;
    shape_of(job, of);
    *owner->plan->next_slot = made;
    owner->plan->next_slot = &made->next;
    return made;
}

static strata_extent slot_extent(const slot *placed) {
    return placed->is_reference ? (strata_extent){8, 8} : placed->type->shape->extent;
}

/* Only what inner routines use needs an address that they can find. A non-local goto restores
 * registers to older values, so its target keeps nothing in them. */
static void choose_home(unit *job, slot *placed, bool is_used_by_inner) {
    const routine *owner = placed->owner;
    bool is_captured = is_used_by_inner || owner->plan->landing != NULL;
    if (owner->parent != NULL && is_captured) {
        placed->home = HOME_RECORD;
        strata_layout_append(&owner->plan->record, slot_extent(placed), &placed->offset);
    } else if (owner->parent == NULL) {
        uint64_t bytes = placed->type->shape->extent.size;
        placed->home = is_captured || !is_simple(placed->type) ? HOME_STATIC : HOME_NATIVE;
        placed->is_reference =
            bytes > LARGE_FRAME_BYTES && job->plan->static_bytes + bytes > LINKED_STATIC_BYTES;
        job->plan->static_bytes += bytes;
    }
}

static void add_variable(unit *job, const routine *owner, symbol *variable) {
    slot *placed = variable->slot = add_slot(job, owner, variable->type);
    placed->symbol = variable;
    placed->is_parameter = variable->role != ROLE_DECLARED && variable->role != ROLE_RESULT;
    placed->is_reference = is_passed_by_address(variable);
    choose_home(job, placed, variable->is_used_by_inner);
}

static slot *add_own(unit *job, const routine *owner, type *of, const char *purpose) {
    slot *placed = add_slot(job, owner, of);
    placed->purpose = purpose;
    return placed;
}

static void add_landing(unit *job, const routine *owner) {
    FOR_EACH(each, owner->labels) {
        if (each->is_nonlocal && owner->plan->landing == NULL) {
            owner->plan->landing = add_own(job, owner, job->plan->landing_type, "Landing");
            choose_home(job, owner->plan->landing, true);
            job->plan->has_nonlocal_goto = true;
        }
    }
}

/* A conformant array's bounds follow the first array that has them. */
static void add_parameters(unit *job, const routine *owner) {
    FOR_EACH(parameter, owner->symbol->type->parameters) {
        add_variable(job, owner, parameter);
        for (type *schema = parameter->type;
             parameter->starts_section && schema->kind == TYPE_CONFORMANT;
             schema = schema->element) {
            add_variable(job, owner, schema->low_bound);
            add_variable(job, owner, schema->high_bound);
        }
    }
}

void plan_variables(unit *job, const routine *owner) {
    routine_plan *planned = owner->plan;
    planned->next_slot = &planned->slots;
    planned->has_link = owner->depth > 2 || owner->is_passed;
    planned->has_record = owner->has_inner && owner->parent != NULL;
    planned->record = (strata_extent){sizeof(void *), sizeof(void *)}; /* the access link */
    add_landing(job, owner);
    add_parameters(job, owner);
    if (owner->result != NULL) {
        add_variable(job, owner, owner->result);
        planned->result_is_set = add_own(job, owner, job->program->boolean_type, "HasResult");
        choose_home(job, planned->result_is_set, owner->result->is_used_by_inner);
    }
    if (owner->parent == NULL && job->program->input != NULL) {
        add_variable(job, owner, job->program->input);
    }
    if (owner->parent == NULL && job->program->output != NULL) {
        add_variable(job, owner, job->program->output);
    }
    FOR_EACH(variable, owner->variables) {
        add_variable(job, owner, variable);
    }
    planned->temporaries = 0;
}

void plan_frame(unit *job, const routine *owner) {
    uint64_t total = 0;
    uint64_t in_memory = 0;
    FOR_EACH(each, owner->plan->slots) {
        if (each->home != HOME_STATIC && total <= LIMIT_STORAGE_BYTES) {
            total += slot_extent(each).size;
            in_memory += each->is_defined_by_step ? 0 : slot_extent(each).size;
        }
    }
    if (total > LIMIT_STORAGE_BYTES) {
        report(job, owner->symbol->identifier.where, "its variables pass the limit of 1 TiB");
    }
    owner->plan->frame_bytes = total + FRAME_OVERHEAD_BYTES;
    owner->plan->is_large = in_memory > LARGE_FRAME_BYTES;
}

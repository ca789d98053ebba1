#include "pascal/plan/convention.h"

#include "pascal/plan/planner.h"

static machine_parameter **add(compilation *job, machine_parameter **next,
                               machine_parameter added) {
    *next = NEW(&job->memory, machine_parameter);
    **next = added;
    return &(*next)->next;
}

machine_parameter *machine_parameters(compilation *job, const type *signature, bool takes_bases) {
    machine_parameter *first = NULL;
    machine_parameter **next = &first;
    FOR_EACH(formal, signature->parameters) {
        bool is_address = is_passed_by_address(formal);
        next = add(job, next,
                   (machine_parameter){NULL, formal, is_address ? PASSES_ADDRESS : PASSES_VALUE});
        if (is_address && takes_bases) {
            next = add(job, next, (machine_parameter){NULL, formal, PASSES_BASE});
        }
        for (const type *schema = formal->type;
             formal->starts_section && schema->kind == TYPE_CONFORMANT; schema = schema->element) {
            next = add(job, next, (machine_parameter){NULL, schema->low_bound, PASSES_VALUE});
            next = add(job, next, (machine_parameter){NULL, schema->high_bound, PASSES_VALUE});
        }
    }
    return first;
}

slot *arrival_slot(const compilation *job, const machine_parameter *parameter) {
    slot *own = slot_of(job, parameter->formal);
    slot *passed = own->source != NULL ? own->source : own;
    passed = parameter->passes == PASSES_BASE ? passed->base : passed;
    return passed->arrival != NULL ? passed->arrival : passed;
}

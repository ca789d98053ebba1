/* The calling convention. A routine takes its entry in the chain of activations and its access
 * link, if it needs them, and then for each of its parameters:
 *
 *   | value, or address | base, if it takes those | bounds of each dimension, once for a section |
 */
#ifndef PASCAL_PLAN_CONVENTION_H
#define PASCAL_PLAN_CONVENTION_H

#include "pascal/plan/plan.h"

typedef struct machine_parameter {
    struct machine_parameter *next;
    const symbol *formal; /* a parameter, or a bound of one */
    enum { PASSES_VALUE, PASSES_ADDRESS, PASSES_BASE } passes;
} machine_parameter;

machine_parameter *machine_parameters(compilation *job, const type *signature, bool takes_bases);

/* Where one arrives in the routine that declares it. */
slot *arrival_slot(const compilation *job, const machine_parameter *parameter);

#endif

/* The plan's answers to the checker's questions about sizes. */
#include "pascal/check/target.h"

#include "pascal/plan/planner.h"

uint64_t type_bytes(compilation *job, const type *of) {
    return size_of(job, of);
}

uint64_t field_offset(compilation *job, const type *record, const field *member) {
    shape_of(job, record);
    return field_shape_of(job, member)->offset;
}

bool has_packed_bits(compilation *job, const type *of) {
    return of->is_bitpacked && shape_of(job, of)->element_bits != 0;
}

uint64_t access_bits(compilation *job, const expression *access) {
    uint64_t whole = 8 * size_of(job, access->type);
    if (access->kind != EXPRESSION_FIELD && access->kind != EXPRESSION_INDEX) {
        return whole;
    }
    const shape *container = shape_of(job, access->left->type);
    int bits = access->kind == EXPRESSION_FIELD ? field_shape_of(job, access->field)->bits
                                                : container->element_bits;
    return bits != 0 ? (uint64_t)bits : whole;
}

int64_t wrapped_value(compilation *job, const type *ordinal, int64_t value) {
    const shape *stored = shape_of(job, ordinal);
    uint64_t spare_bits = 64 - 8 * stored->extent.size;
    uint64_t raised = (uint64_t)value << spare_bits;
    return stored->representable.low < 0 ? (int64_t)raised >> spare_bits
                                         : (int64_t)(raised >> spare_bits);
}

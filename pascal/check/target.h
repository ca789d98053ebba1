/* What the checker asks about the target machine. In Turbo Pascal `sizeof` is a constant, and a
 * cast is legal only between types of one size, so a program's meaning depends on its layouts.
 * Only plan/ knows those, and it answers in plan/target.c. */
#ifndef PASCAL_CHECK_TARGET_H
#define PASCAL_CHECK_TARGET_H

#include "pascal/check/type.h"

uint64_t type_bytes(compilation *job, const type *of);

/* From the start of `record`. */
uint64_t field_offset(compilation *job, const type *record, const field *member);

/* Whether it is an array whose elements have no addresses. */
bool has_packed_bits(compilation *job, const type *of);

/* What a variable access takes; less than its type does, if it is bitpacked. */
uint64_t access_bits(compilation *job, const expression *access);

/* What a variable of an ordinal type holds after the bits of `value` are stored in it. */
int64_t wrapped_value(compilation *job, const type *ordinal, int64_t value);

#endif

/* For a program whose values may lie at any address: simple types with no alignment. Those called
 * Any_ may also alias every other type, for the places that lower/aliasing.c calls PUNNED. */
#ifndef PASCAL_RUNTIME_VALUES_ANY_TYPE_H
#define PASCAL_RUNTIME_VALUES_ANY_TYPE_H

#include "pascal/runtime/values/stored.h"

#define PAS_ANY __attribute__((may_alias))
#define PAS_PACKED __attribute__((packed))

#define PAS_UNALIGNED(type)                                                                        \
    typedef type __attribute__((aligned(1))) Loose_##type;                                         \
    typedef type __attribute__((aligned(1), may_alias)) Any_##type

PAS_UNALIGNED(int8_t);
PAS_UNALIGNED(uint8_t);
PAS_UNALIGNED(int16_t);
PAS_UNALIGNED(uint16_t);
PAS_UNALIGNED(int32_t);
PAS_UNALIGNED(uint32_t);
PAS_UNALIGNED(int64_t);
PAS_UNALIGNED(float);
PAS_UNALIGNED(double);
PAS_UNALIGNED(pas_extended);
PAS_UNALIGNED(pas_pointer);

#endif

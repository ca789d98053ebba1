/* For a program that may see one variable as two types: simple types that C lets alias any. */
#ifndef PASCAL_RUNTIME_ANY_TYPE_H
#define PASCAL_RUNTIME_ANY_TYPE_H

#include "pascal/runtime/core.h"

#define PAS_ANY __attribute__((may_alias))

typedef int8_t PAS_ANY Any_int8_t;
typedef uint8_t PAS_ANY Any_uint8_t;
typedef int16_t PAS_ANY Any_int16_t;
typedef uint16_t PAS_ANY Any_uint16_t;
typedef int32_t PAS_ANY Any_int32_t;
typedef uint32_t PAS_ANY Any_uint32_t;
typedef int64_t PAS_ANY Any_int64_t;
typedef float PAS_ANY Any_float;
typedef double PAS_ANY Any_double;
typedef pas_extended PAS_ANY Any_pas_extended;
typedef pas_pointer PAS_ANY Any_pas_pointer;

#endif

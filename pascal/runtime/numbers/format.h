/* `format`, of the unit sysutils. */
#ifndef PASCAL_RUNTIME_NUMBERS_FORMAT_H
#define PASCAL_RUNTIME_NUMBERS_FORMAT_H

#include "pascal/runtime/values/untyped.h"

typedef enum {
    PAS_VALUE_INTEGER, /* of 32 bits or fewer */
    PAS_VALUE_INT64,
    PAS_VALUE_QWORD,
    PAS_VALUE_REAL,
    PAS_VALUE_CURRENCY,
    PAS_VALUE_TEXT,
    PAS_VALUE_ADDRESS,
    PAS_VALUE_UNPRINTABLE,
} pas_value_kind;

typedef struct pas_value {
    pas_value_kind kind;
    int64_t integer;
    pas_extended real;
    pas_text text;
} __attribute__((may_alias)) pas_value;

pas_text pas_format(pas_at at, pas_text pattern, const void *values, int64_t count);
pas_text pas_format_with(pas_at at, pas_text pattern, const void *values, int64_t count,
                         pas_span settings);

/* The values of an `array of const` are copied one by one, and then formatted and forgotten. */
void pas_gather_values(pas_at at, const void *values, int64_t count);
void pas_gather_address(pas_at at, pas_pointer address);
void pas_gather_unprintable(pas_at at);
pas_text pas_format_gathered(pas_at at, pas_text pattern, pas_span settings);

PAS_INLINE void pas_give_integer(void *values, int64_t index, int64_t value, int64_t kind) {
    ((pas_value *)values)[index] = (pas_value){.kind = (pas_value_kind)kind, .integer = value};
}

PAS_INLINE void pas_give_real(void *values, int64_t index, pas_extended value, int64_t kind) {
    ((pas_value *)values)[index] = (pas_value){.kind = (pas_value_kind)kind, .real = value};
}

PAS_INLINE void pas_give_text(void *values, int64_t index, pas_text value, int64_t kind) {
    ((pas_value *)values)[index] = (pas_value){.kind = (pas_value_kind)kind, .text = value};
}

#endif

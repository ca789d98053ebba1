/* Rewrites one value from the layout of strata 0.1.0 in today's. */
#ifndef PASCAL_UPGRADE_CONVERT_H
#define PASCAL_UPGRADE_CONVERT_H

#include "pascal/upgrade/first_layout.h"

typedef struct converter {
    first_layout first;
    char **variants;  /* an stb_ds array of the fields whose variants to take where no tag says */
    uint64_t inexact; /* counts the values that today's form could not hold exactly */
    const variant_part *undecided; /* the first with no tag and no such field, or null */
} converter;

/* `to` holds zeros. */
void convert_value(converter *c, type *of, const uint8_t *from, uint8_t *to);

#endif

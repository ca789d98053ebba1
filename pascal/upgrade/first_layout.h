/* How strata 0.1.0 laid types out, and so what its typed files hold.
 *
 * It followed C's rules, whatever `packed` and the directives said. An empty record or variant took
 * a byte, and pointers lay before the variants' shared area. A set took the 64-bit words that its
 * range touches. `extended` and `comp` were C's `long double`, aligned to 8, and `real48` was
 * `real`. An enumeration had the size that its mode gives by default. */
#ifndef PASCAL_UPGRADE_FIRST_LAYOUT_H
#define PASCAL_UPGRADE_FIRST_LAYOUT_H

#include "pascal/plan/planner.h"

typedef struct first_layout {
    compilation *job;
    /* stb_ds hash tables. The second is by field or variant part, from the start of the record. */
    struct first_type {
        const type *key;
        strata_extent extent;
        bool is_unchanged;
    } * types;
    struct first_place {
        const void *key;
        uint64_t offset, size;
    } * places;
} first_layout;

strata_extent first_extent(first_layout *first, type *of);
/* Whether a value of this type has the same bytes today. */
bool is_unchanged(first_layout *first, type *of);
/* The same for the area that the variants share, wherever that now starts. */
bool is_area_unchanged(first_layout *first, const variant_part *part);
/* Of a field or a variant part, once its record has been measured. */
struct first_place first_place_of(first_layout *first, const void *member);
window first_window(const type *set);
void release_first_layout(first_layout *first);

#endif

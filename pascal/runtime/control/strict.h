/* The costly checks of --strict: undefined values and inactive variants.
 *
 * A shadow byte beside each byte of the program's variables says whether it is undefined. Each
 * variant part has a hidden selector, undefined until a variant becomes active. */
#ifndef PASCAL_RUNTIME_CONTROL_STRICT_H
#define PASCAL_RUNTIME_CONTROL_STRICT_H

#include "pascal/runtime/core.h"

void pas_define(const void *object, int64_t bytes);
void pas_undefine(const void *object, int64_t bytes);
void pas_copy_definedness(const void *target, const void *source, int64_t bytes);
bool pas_is_defined(const void *object, int64_t bytes);
void pas_check_defined(pas_at at, const void *object, int64_t bytes);

/* The active variant's number, negated where `new` fixed it for the object's life. */
typedef int32_t pas_selector;

/* Makes `variant` active, as a store to the tag does. The shared area lies `distance` bytes from
 * the selector. Returns whether the variant changed, which leaves that area undefined. */
bool pas_select_variant(pas_at at, pas_selector *selector, int64_t variant, int64_t distance,
                        int64_t bytes);
void pas_fix_variant(pas_selector *selector, int64_t variant);
bool pas_has_variant(const pas_selector *selector);
void pas_check_variant(pas_at at, const pas_selector *selector, int64_t variant);

/* Keeps a variant active while a var parameter or a `with` refers to one of its fields. */
typedef struct pas_variant_hold {
    strata_cleanup entry;
    const pas_selector *selector;
    int64_t variant;
} pas_variant_hold;

void pas_hold_variant(pas_variant_hold *hold, const pas_selector *selector);
/* Faults if an assignment to a whole record has changed the variant meanwhile. */
void pas_let_variant_go(pas_at at, pas_variant_hold *hold);

/* For a tag of dispose: faults unless `new` fixed this variant, or fixed none and this one is
 * active. 0 stands for no tag. */
void pas_check_fixed_variant(pas_at at, const pas_selector *selector, int64_t variant);
void pas_check_whole_use(pas_at at, const pas_selector *selector);

#endif

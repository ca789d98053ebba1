#include "pascal/runtime/control/strict.h"

#include "pascal/runtime/state.h"

#include <stdlib.h>
#include <string.h>

/* The shadow is a three-level table over a 48-bit address. Memory with no shadow is defined. */
enum { LEVEL_BITS = 16, LEVEL_SIZE = 1 << LEVEL_BITS, DEFINED = 0, UNDEFINED = 1 };

static unsigned char **shadow_tables[LEVEL_SIZE];

static void *zeroed(size_t item_bytes) {
    void *level = calloc(LEVEL_SIZE, item_bytes);
    if (level == NULL) {
        pas_fail("out of memory for the checks of --strict");
    }
    return level;
}

static unsigned char *shadow_of(uintptr_t address) {
    unsigned char ***table = &shadow_tables[address >> (2 * LEVEL_BITS) & (LEVEL_SIZE - 1)];
    if (*table == NULL) {
        *table = zeroed(sizeof **table);
    }
    unsigned char **bytes = &(*table)[address >> LEVEL_BITS & (LEVEL_SIZE - 1)];
    if (*bytes == NULL) {
        *bytes = zeroed(1);
    }
    return *bytes + address % LEVEL_SIZE;
}

/* How many of `bytes` from `address` on have their shadows side by side. */
static size_t run_length(uintptr_t address, size_t bytes) {
    size_t available = LEVEL_SIZE - address % LEVEL_SIZE;
    return bytes < available ? bytes : available;
}

static void mark(uintptr_t address, size_t bytes, int state) {
    while (bytes > 0) {
        size_t run = run_length(address, bytes);
        memset(shadow_of(address), state, run);
        address += run;
        bytes -= run;
    }
}

void pas_define(const void *object, int64_t bytes) {
    mark((uintptr_t)object, (size_t)bytes, DEFINED);
}

void pas_undefine(const void *object, int64_t bytes) {
    mark((uintptr_t)object, (size_t)bytes, UNDEFINED);
}

void pas_copy_definedness(const void *target, const void *source, int64_t bytes) {
    for (size_t done = 0; done < (size_t)bytes;) {
        uintptr_t to = (uintptr_t)target + done;
        uintptr_t from = (uintptr_t)source + done;
        size_t run = run_length(to, run_length(from, (size_t)bytes - done));
        memmove(shadow_of(to), shadow_of(from), run);
        done += run;
    }
}

bool pas_is_defined(const void *object, int64_t bytes) {
    for (size_t done = 0; done < (size_t)bytes;) {
        uintptr_t address = (uintptr_t)object + done;
        size_t run = run_length(address, (size_t)bytes - done);
        if (memchr(shadow_of(address), UNDEFINED, run) != NULL) {
            return false;
        }
        done += run;
    }
    return true;
}

void pas_check_defined(pas_at at, const void *object, int64_t bytes) {
    if (!pas_is_defined(object, bytes)) {
        pas_fault(at, "'%s' is used while its value is undefined", pas_subject(at).text);
    }
}

bool pas_has_variant(const pas_selector *selector) {
    return pas_is_defined(selector, sizeof *selector);
}

static int64_t fixed_variant(const pas_selector *selector) {
    return pas_has_variant(selector) && *selector < 0 ? -*selector : 0;
}

/* How many holds there are on selectors with each hash, which spares most changes a search. */
static uint32_t hold_counts[1 << 16];

static uint32_t *hold_count(const pas_selector *selector) {
    return &hold_counts[(uint16_t)((uintptr_t)selector / sizeof *selector)];
}

static void end_hold(void *hold) {
    --*hold_count(((pas_variant_hold *)hold)->selector);
}

static bool is_held(const pas_selector *selector) {
    const strata_cleanup *each = *hold_count(selector) != 0 ? pas_control.cleanups : NULL;
    for (; each != NULL; each = each->previous) {
        if (each->drop == end_hold && ((const pas_variant_hold *)each)->selector == selector) {
            return true;
        }
    }
    return false;
}

void pas_hold_variant(pas_variant_hold *hold, const pas_selector *selector) {
    hold->selector = selector;
    hold->variant = abs(*selector);
    ++*hold_count(selector);
    strata_cleanup_push(&pas_control, &hold->entry, end_hold, end_hold, hold);
}

void pas_let_variant_go(pas_at at, pas_variant_hold *hold) {
    strata_cleanup_pop(&pas_control, &hold->entry);
    end_hold(hold);
    if (!pas_has_variant(hold->selector) || abs(*hold->selector) != hold->variant) {
        pas_fault(at, "a variant stopped being active while a var parameter or a 'with' of this "
                      "statement still used its field");
    }
}

bool pas_select_variant(pas_at at, pas_selector *selector, int64_t variant, int64_t distance,
                        int64_t bytes) {
    if (pas_has_variant(selector) && abs(*selector) == variant) {
        return false;
    }
    if (fixed_variant(selector) != 0) {
        pas_fault(at, "'%s' changes the variant that 'new' chose for this object",
                  pas_subject(at).text);
    }
    if (is_held(selector)) {
        pas_fault(at,
                  "'%s' changes the variant while a var parameter or a 'with' still uses a field "
                  "of the old one",
                  pas_subject(at).text);
    }
    *selector = (pas_selector)variant;
    pas_define(selector, sizeof *selector);
    pas_undefine((char *)selector + distance, bytes);
    return true;
}

void pas_fix_variant(pas_selector *selector, int64_t variant) {
    *selector = (pas_selector)-variant;
    pas_define(selector, sizeof *selector);
}

void pas_check_variant(pas_at at, const pas_selector *selector, int64_t variant) {
    if (!pas_has_variant(selector) || abs(*selector) != variant) {
        pas_fault(at, "'%s' belongs to a variant that is not active", pas_subject(at).text);
    }
}

void pas_check_fixed_variant(pas_at at, const pas_selector *selector, int64_t variant) {
    bool is_active = pas_has_variant(selector) && *selector == variant;
    if (fixed_variant(selector) != variant && !is_active) {
        pas_fault(at, "this dispose must name the same variants as the 'new' that made the object");
    }
}

void pas_check_whole_use(pas_at at, const pas_selector *selector) {
    if (fixed_variant(selector) != 0) {
        pas_fault(at, "'%s' was made by 'new' with tags, so it can be used only field by field",
                  pas_subject(at).text);
    }
}

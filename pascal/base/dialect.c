#include "pascal/base/dialect.h"

#include <string.h>

static const dialect dialects[] = {
    {.mode = "iso", .description = "ISO 7185", .sign_takes_term = true, .has_iso_numbers = true},
    {.mode = "fpc",
     .description = "Turbo Pascal, in Free Pascal's default mode",
     .is_turbo = true,
     .nests_comments = true,
     .name_is_result = true,
     .packing = {.enumeration_bytes = 4}},
    {.mode = "objfpc",
     .description = "Turbo Pascal, in mode objfpc",
     .is_turbo = true,
     .extra_unit = "objpas",
     .symbol = "fpc_objfpc",
     .nests_comments = true,
     .has_result = true,
     .name_is_result = true,
     .packing = {.enumeration_bytes = 4}},
    {.mode = "delphi",
     .description = "Turbo Pascal, in mode delphi",
     .is_turbo = true,
     .extra_unit = "objpas",
     .symbol = "fpc_delphi",
     .switches = SWITCH_LONG_STRINGS | SWITCH_EXACT_STRINGS,
     .implies_call = true,
     .implies_arrow = true,
     .casts_bits = true,
     .has_result = true,
     .packing = {.enumeration_bytes = 1, .set_bytes = 1}},
    {.mode = "tp",
     .description = "Turbo Pascal, in mode tp",
     .is_turbo = true,
     .symbol = "fpc_tp",
     .switches = SWITCH_EXACT_STRINGS,
     .implies_call = true,
     .has_free_loops = true,
     .packing = {.enumeration_bytes = 1, .set_bytes = 1}},
};

/* Free Pascal takes no `uses` in this mode, so programs such as TeX get these from its options. */
static const char *const iso_units[] = {"sysutils", "baseunix", "unix", "iso7185", NULL};

static const dialect wider_iso = {.mode = "iso",
                                  .description = "Turbo Pascal, in mode iso",
                                  .is_turbo = true,
                                  .extra_unit = "objpas",
                                  .further_units = iso_units,
                                  .symbol = "fpc_iso",
                                  .implies_call = true,
                                  .sign_takes_term = true,
                                  .switches = SWITCH_BIT_PACKING,
                                  .has_iso_numbers = true,
                                  .packing = {.enumeration_bytes = 4}};

const dialect *const ISO_DIALECT = &dialects[0], *const TURBO_DIALECT = &dialects[1];
const dialect *const WIDER_ISO_DIALECT = &wider_iso;

const dialect *dialect_of_mode(const char *mode) {
    for (size_t i = 0; i < sizeof dialects / sizeof *dialects; i++) {
        if (strcmp(mode, dialects[i].mode) == 0) {
            return &dialects[i];
        }
    }
    return strcmp(mode, "default") == 0 ? TURBO_DIALECT : NULL;
}

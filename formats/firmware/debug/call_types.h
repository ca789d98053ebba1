/* The declared type of the pointer that a call goes through. DWARF does not give it, so it is
 * inferred: from the variables that hold each value, through the members that are loaded. */
#ifndef FORMATS_FIRMWARE_DEBUG_CALL_TYPES_H
#define FORMATS_FIRMWARE_DEBUG_CALL_TYPES_H

#include "formats/firmware/code/program.h"

typedef struct call_type {
    uint32_t address;
    const char **signatures; /* an stb_ds array, since a compiler merges calls; null if unknown */
    const char *record;      /* the structure that the pointer is a member of, or null */
    const char *virtual_in;  /* for a virtual call, the class that has the table's pointer */
    uint32_t offset;         /* of the member, or in the table */
} call_type;

/* One for each call of the function that goes through a pointer; none without DWARF. */
call_type *find_call_types(program *read, size_t index, text_pool *pool);
void release_call_types(call_type *types);

/* virtual_calls.c. The functions at that offset in the tables of the class and of all derived from
 * it. An stb_ds array, in which one may repeat. */
size_t *virtual_targets(program *read, const char *base, uint32_t offset);

#endif

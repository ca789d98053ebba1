/* What strata knows of newlib, picolibc, libgcc and its own heaps that their code does not show. */
#ifndef FORMATS_FIRMWARE_SYSTEM_LIBRARIES_H
#define FORMATS_FIRMWARE_SYSTEM_LIBRARIES_H

#include "formats/firmware/debug/call_types.h"
#include "formats/firmware/firmware.h"
#include "formats/firmware/flow/flow.h"

enum { MOST_OWNERS = 8, HEAP_HOOKS = 4 };

/* A library may keep the addresses of some of its functions to itself, and is then their owner. A
 * set of owners has a bit for each. The arrays are stb_ds's. */
typedef struct libraries {
    program *read;
    uint8_t *owners;                     /* of each function; 0 if any code may call it */
    address_range *callers[MOST_OWNERS]; /* the code that may call each owner's functions */
    const image_symbol **heap_policies;
    size_t *heap_hooks[HEAP_HOOKS];
    bool are_hooks_known;
    bool has_unwinding_callbacks; /* else the unwinder calls only personality routines */
} libraries;

void find_libraries(program *read, libraries *found);
void libraries_release(libraries *found);

/* The owners whose functions the call may reach. */
unsigned library_of_call(const libraries *found, uint32_t address, const call_type *type);

/* Returns false unless all the call's targets are known. */
bool find_library_targets(const libraries *found, uint32_t address, const call_type *type,
                          size_t **targets);

void add_library_hints(program *read, flow_hints *hints, address_range **start_up,
                       address_range **unwinding);
void add_library_depths(known_depth **depths);

#endif

/* Call frame information: how to get from a function's frame to its caller's, with no frame
 * pointer. */
#ifndef LIB_OS_CFI_H
#define LIB_OS_CFI_H

#include <stdbool.h>
#include <stdint.h>

/* The CFA (canonical frame address) is the stack pointer's value in the caller. */
typedef struct unwind_rule {
    bool is_known; /* false for the outermost frame, and for code that has no simple rule */
    bool uses_frame_pointer; /* the CFA is an offset from it, and not from the stack pointer */
    int32_t cfa_offset;
    int32_t return_address; /* where it is saved, from the CFA */
    int32_t frame_pointer;  /* the same; 0 if the function leaves it alone */
} unwind_rule;

/* The rule of the function that is waiting for a call to return to `pc`. */
unwind_rule strata_os_unwind_rule_at(uintptr_t pc);

#endif

/* Explains what a process noticed, from the records of the blocks around the address. */
#ifndef CLI_CHECK_HEAP_MISUSE_H
#define CLI_CHECK_HEAP_MISUSE_H

#include "cli/check/process/target.h"

/* Each returns an entry for a report's "errors", or NULL if it is none. */

json_t *explain_bad_free(const target *process, const checker_request *request);
json_t *explain_mismatch(const target *process, const checker_request *request);

/* `noticed` is the stack of the release that found it, or 0. */
json_t *explain_damage(const target *process, uintptr_t address, stack_id noticed);

/* A fault at a guard page, or one that ends the process. The caller sets its "stack". */
json_t *explain_fault(const target *process, const checker_request *request);

#endif

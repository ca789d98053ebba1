/* A checked process, seen from outside through /proc for the length of one request. */
#ifndef CLI_CHECK_PROCESS_TARGET_H
#define CLI_CHECK_PROCESS_TARGET_H

#include "checker/protocol.h"
#include "cli/check/process/mappings.h"
#include "cli/check/symbols/frames.h"

/* The modules that were loaded while the stacks before `end` were stored. Both are stb_ds's, as
 * are the arrays of a target. */
typedef struct code_epoch {
    stack_id end;
    const loaded_module *modules;
} code_epoch;

typedef struct target {
    pid_t id;
    pid_t live_thread; /* the first thread may have ended, and /proc then shows no memory for it */
    int memory;
    checker_state state;
    heap_layout heap;
    stack_depot depot;
    mapping *mappings;
    const loaded_module *modules;
    const code_epoch *epochs; /* those that ended with a dlclose */
} target;

/* An stb_ds array. */
pid_t *threads_of(pid_t process);

/* Fails, with errno set, if the process may not be read or no longer has this run's checker. */
bool target_open(target *process, pid_t id, const checker_state *state, uint64_t secret);
void target_close(target *process);

/* What cannot be read is zeros. */
bool target_read(const target *process, uintptr_t address, void *bytes, size_t size);

/* An stb_ds array of the places in a stack of the depot. */
const code_place **places_of_stack(const target *process, stack_id id);

/* The same as a report's stack. */
json_t *named_stack(const target *process, stack_id id);

/* The process's arguments, as an array. */
json_t *command_of(pid_t process);

#endif

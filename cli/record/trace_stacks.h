/* The call stacks that a trace describes, gathered as it is read. */
#ifndef CLI_RECORD_TRACE_STACKS_H
#define CLI_RECORD_TRACE_STACKS_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

/* The arrays and tables are stb_ds's. */
typedef struct trace_stacks {
    char *text; /* of the place that is being described */
    struct {
        uint64_t key;
        json_t *value;
    } * places; /* the frames at each return address */
    struct {
        uint64_t key;
        json_t *value;
    } * stacks; /* by id, a list of places */
} trace_stacks;

/* Returns false if the event is not about stacks. A malformed one only leaves a stack short. */
bool read_stack_event(trace_stacks *known, const uint8_t *event);

/* As in the reports of `strata check`. It is empty if the trace does not describe it. */
json_t *stack_of_trace(trace_stacks *known, uint64_t id);

void free_trace_stacks(trace_stacks *known);

#endif

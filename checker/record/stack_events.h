/* The call stacks in a trace. Each is described once, and a heap call carries only its id. */
#ifndef CHECKER_RECORD_STACK_EVENTS_H
#define CHECKER_RECORD_STACK_EVENTS_H

#include "checker/stacks/depot.h"

/* Call it once the trace has started. */
void start_recording_stacks(void);

/* The id of the call's stack, which the trace then describes; 0 if stacks are not recorded. */
stack_id record_stack(const call_site *call);

#endif

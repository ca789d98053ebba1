/* The process's side of protocol.h. Each call is safe in a signal handler and keeps errno. */
#ifndef CHECKER_CLIENT_H
#define CHECKER_CLIENT_H

#include "checker/protocol.h"

extern checker_state checker;

/* Reads the settings from the environment, unless it has already. */
void read_settings(void);

/* Returns the answer, which is ANSWER_STOP if the command has gone. */
int ask_command(checker_request request);

/* Asks, unless the same misuse of a block from the stack `allocated` has been reported. */
void report_misuse(checker_request request, stack_id allocated);

#endif

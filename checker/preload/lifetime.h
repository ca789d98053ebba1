/* The events of a process's life that the command must hear of. */
#ifndef CHECKER_PRELOAD_LIFETIME_H
#define CHECKER_PRELOAD_LIFETIME_H

#include "checker/protocol.h"

/* False in a child of vfork, whose memory is its parent's, and once the end is announced. */
bool is_own_process(void);

/* Sends the request that ends the process, if it is the first from its own process. */
void announce_end(checker_request request);

#endif

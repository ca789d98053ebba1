/* Threads that help to mark, in a client that has threads or asks for them. They start when there
 * is enough to mark, and end when they have been idle for a while. Between collections they fetch
 * the memory that a growing heap is about to use. */
#ifndef LIB_LIBGC_MARKING_PARALLEL_H
#define LIB_LIBGC_MARKING_PARALLEL_H

#include "lib/os/thread.h"

extern STRATA_THREAD_LOCAL bool boehm_is_helper;

/* Starts those that the coming collection can use. The world is still running. */
void boehm_summon_helpers(void);

/* Drains boehm_main_marker, with their help. */
void boehm_drain_with_helpers(void);

bool boehm_has_helpers(void);

/* Has an idle helper, if there is one, make the FRAME_BYTES bytes at `start` resident. Their
 * contents stay as they are. A later request replaces one that no helper has taken up. */
void boehm_request_page(char *start);

/* In the child of a fork. */
void boehm_forget_helpers(void);

#endif

#ifndef LIB_LIBGC_COLLECT_H
#define LIB_LIBGC_COLLECT_H

#include "lib/libgc/sizing.h"

/* Collects, unless that is disabled or `should_stop` says so meanwhile, and returns whether it did.
 * The calling thread is registered. */
bool boehm_collect(GC_stop_func should_stop, boehm_shrinking shrinking);

/* Stops a client whose hook allocates between the start of marking and the end of sweeping. */
void boehm_refuse_while_marking(void);

#endif

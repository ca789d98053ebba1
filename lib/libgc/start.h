/* Starting the collector, on GC_init or on the first call that needs it. */
#ifndef LIB_LIBGC_START_H
#define LIB_LIBGC_START_H

#include <stdbool.h>

bool boehm_has_started(void);

#endif

/* The allocator's environment variables: STRATA_MALLOC_HUGE_PAGES and STRATA_MALLOC_STATS. */
#ifndef LIB_MALLOC_ENVIRONMENT_H
#define LIB_MALLOC_ENVIRONMENT_H

#include <stdbool.h>

extern _Atomic bool strata_huge_pages_refused;

#endif

/* The live samples, by the address of their block. Each adds to its site's totals while it is here.
 * The caller holds the lock. */
#ifndef LIB_MALLOC_PROFILE_SAMPLES_H
#define LIB_MALLOC_PROFILE_SAMPLES_H

#include "lib/malloc/profile/sites.h"

/* The sample is dropped if memory is short. */
void strata_samples_add(const void *block, size_t size, double weight, site *origin);

/* These do nothing for a block that is not here. */
void strata_samples_resize(const void *block, size_t size);
void strata_samples_remove(const void *block);

#endif

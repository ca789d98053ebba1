/* When unused memory goes back to the system, and which. The caller holds the arena's lock. */
#ifndef LIB_MALLOC_ARENA_PURGE_H
#define LIB_MALLOC_ARENA_PURGE_H

#include <stddef.h>

/* Returns memory until at most `keep` unused bytes are resident, as far as the system allows. */
void strata_purge_down_to(size_t keep);

/* Holds what is kept below the larger of STRATA_MALLOC_KEEP_BYTES and a fifth of the bytes in use,
 * or up to four times the bytes in use while the program keeps asking for returned memory again. */
void strata_purge_after_release(void);

/* Records the peak footprint, but first trades unused memory for the new, to keep the peak low. */
void strata_purge_after_growth(void);

#endif

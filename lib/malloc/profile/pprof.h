/* Writing the sites as a heap profile, in the text format that pprof reads:
 *
 *     heap profile: LIVE_BLOCKS: LIVE_BYTES [ALLOCATED_BLOCKS: ALLOCATED_BYTES] @ heapprofile
 *     # milliseconds: SINCE_THE_START
 *     LIVE_BLOCKS: LIVE_BYTES [ALLOCATED_BLOCKS: ALLOCATED_BYTES] @ 0xADDRESS 0xADDRESS ...
 *
 *     MAPPED_LIBRARIES:
 *     the lines of /proc/self/maps
 *
 * The word "heapprofile" tells pprof that the figures are estimates already, and need no scaling.
 */
#ifndef LIB_MALLOC_PROFILE_PPROF_H
#define LIB_MALLOC_PROFILE_PPROF_H

#include "lib/os/dump_file.h"

/* Takes no lock, so a signal handler may call it. */
void strata_pprof_write(dump_file *file, uint64_t milliseconds);

#endif

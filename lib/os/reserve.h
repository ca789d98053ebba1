/* Reservations: stretches of address space for things that grow in place.
 *
 * Only the committed front of one can be touched. The rest is in no core file, is not made resident
 * by mlockall, and is not charged under strict overcommit. No call here changes errno. */
#ifndef LIB_OS_RESERVE_H
#define LIB_OS_RESERVE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    char *start;
    size_t size;
    size_t committed;
    bool holds_code; /* what is committed may be executed */
} strata_os_reservation;

/* `alignment` is as for strata_os_map. It fails rather than leave the rest of the program short of
 * addresses or of mappings. */
bool strata_os_reserve(strata_os_reservation *reservation, size_t size, size_t alignment);

/* Makes at least the first `size` bytes usable. They start as zero, and without huge pages. */
bool strata_os_commit(strata_os_reservation *reservation, size_t size);

/* Unmaps all but the first `keep` bytes, which become the caller's own mapping, and zeroes the
 * record. Does nothing with a zeroed one. */
void strata_os_unreserve(strata_os_reservation *reservation, size_t keep);

/* Divides a reservation of which nothing is committed, and returns its part from `offset` on. */
strata_os_reservation strata_os_split(strata_os_reservation *reservation, size_t offset);

/* The most that a reservation should take if nobody has asked for a size. It falls as the process
 * makes more, so that thousands fit. */
size_t strata_os_fair_reservation(void);

/* As strata_os_map, but the system sets no memory aside for it unless overcommit is strict. */
void *strata_os_map_stacks(size_t size);

#endif

/* Address space. No call here changes errno, prints, or allocates from a heap. */
#ifndef LIB_OS_MEMORY_H
#define LIB_OS_MEMORY_H

#include <stdbool.h>
#include <stddef.h>

/* The unit in which the system maps memory: a power of two. */
size_t strata_os_page_size(void);

/* The most address space that the process may hold; SIZE_MAX when there is no limit. */
size_t strata_os_address_limit(void);

/* Zeroed memory without huge pages, which is resident only once it is touched; NULL on failure.
 * `alignment` is a power of two, or 0 for that of a page; with one above that, `size` is a whole
 * number of pages. */
void *strata_os_map(size_t size, size_t alignment);

/* Gives up whole pages. On failure they stay mapped. */
bool strata_os_unmap(void *start, size_t size);

/* Resizes a mapping without copying it, and returns where it now lies. On failure returns NULL and
 * leaves it as it was. */
void *strata_os_remap(void *start, size_t size, size_t new_size);

/* Returns the memory behind whole pages, which stay mapped and then read as zero. On failure, as
 * for locked pages, their contents may remain. */
bool strata_os_discard(void *start, size_t size);

/* Lets the system take whole pages if it runs short before they are next written. */
void strata_os_abandon(void *start, size_t size);

/* Leaves whole pages out of core files. */
void strata_os_omit_from_cores(void *start, size_t size);

/* Makes whole pages resident, as writing to each would. The system may ignore it. */
void strata_os_populate(void *start, size_t size);

/* Says whether huge pages should back a range. The system may ignore it. See huge_pages.h. */
void strata_os_advise_huge(void *start, size_t size, bool wanted);

#endif

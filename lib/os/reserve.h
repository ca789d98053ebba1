/* Large stretches of address space, for heaps that grow in place. */
#ifndef LIB_OS_RESERVE_H
#define LIB_OS_RESERVE_H

#include <stddef.h>

/* The machine's memory and swap space together. */
size_t strata_os_memory_bytes(void);

/* As strata_os_map, but the system sets no memory aside for it. */
void *strata_os_reserve(size_t size, size_t alignment);

#endif

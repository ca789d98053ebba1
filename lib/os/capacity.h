/* How much memory the process can have. No call here changes errno or allocates from a heap. */
#ifndef LIB_OS_CAPACITY_H
#define LIB_OS_CAPACITY_H

#include <stddef.h>

/* The machine's memory and swap space together. */
size_t strata_os_memory_bytes(void);

/* The lowest memory limit on the process's control group and those above it, in version 1 or 2;
 * SIZE_MAX when there is none. `root` is the folder that holds proc and sys, "" but in tests. */
size_t strata_os_container_limit(const char *root);

/* What a heap can fill before the system kills the process for passing that limit; SIZE_MAX when
 * there is none. The rest is for the heap's own tables, and for the program's code and stacks. */
size_t strata_os_container_room(void);

#endif

/* Which memory the program has touched. */
#ifndef LIB_OS_RESIDENT_H
#define LIB_OS_RESIDENT_H

#include <stddef.h>

/* How many bytes of a range of whole pages are in memory. Leaves errno alone. */
size_t strata_os_resident_bytes(char *start, size_t size);

#endif

/* Static roots: the data of the program and its libraries, and the ranges that the client adds. */
#ifndef LIB_LIBGC_MARKING_ROOTS_H
#define LIB_LIBGC_MARKING_ROOTS_H

#include <stddef.h>

/* Before the world stops. */
void boehm_prepare_roots(void);

/* With the world stopped and the libraries held. Returns the bytes scanned. */
size_t boehm_mark_static_roots(void);

void boehm_dump_roots(void);

#endif

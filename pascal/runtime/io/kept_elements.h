/* Files of pointers, under a collector. The buffer variable is a root, and so is a copy of each
 * element that the program has put. Reading takes the pointers from that copy, since their objects
 * may have moved; an element that this run did not write has nil in its pointers. */
#ifndef PASCAL_RUNTIME_IO_KEPT_ELEMENTS_H
#define PASCAL_RUNTIME_IO_KEPT_ELEMENTS_H

#include "pascal/runtime/core.h"

typedef struct pas_kept pas_kept;

void pas_kept_append(pas_at at, pas_kept *kept);
void pas_kept_rewind(pas_kept *kept);
void pas_kept_forget(pas_kept *kept);

/* Where to read an element's bytes to, before pas_kept_load fills the buffer variable. */
unsigned char *pas_kept_arrival(pas_kept *kept);
void pas_kept_load(pas_kept *kept);

/* Also frees the stream, in which the buffer variable lies. */
void pas_kept_close(pas_kept *kept);

#endif

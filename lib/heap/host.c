#include "lib/heap/host.h"

#include <stdio.h>
#include <stdlib.h>

void strata_host_stop(strata_heap_misuse misuse, const void *address) {
    const char *kind = misuse == STRATA_HEAP_DOUBLE_RELEASE ? "double" : "wild";
    fprintf(stderr, "strata: %s release of %p\n", kind, address);
    abort();
}

#include "lib/heap/host.h"

#include "lib/trace/allocators.h"

#include <stdio.h>
#include <stdlib.h>

void strata_host_stop(strata_heap_misuse misuse, const void *address) {
    const char *kind = misuse == STRATA_HEAP_DOUBLE_RELEASE ? "double" : "wild";
    fprintf(stderr, "strata: %s release of %p\n", kind, address);
    abort();
}

bool strata_host_is_traced(void) {
    return strata_trace_wants_allocators();
}

void strata_host_trace(const void *before, const void *after, size_t size, size_t alignment) {
    if (strata_trace_wants_allocators()) {
        strata_trace_writer_report(before, after, size, alignment > HEAP_ALIGNMENT ? alignment : 0);
    }
}

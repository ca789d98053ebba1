/* Linked with a workload, this starts libgc's parallel marking, which a program with one thread
 * does not get by default. */
#define GC_THREADS
#include <gc.h>

__attribute__((constructor)) static void start_markers(void) {
    GC_INIT();
    GC_start_mark_threads();
}

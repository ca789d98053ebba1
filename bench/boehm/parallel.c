/* Preloaded, this starts parallel marking, which a program with one thread does not get by
 * default. It waits for GC_init, since clients choose their settings before that. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#define GC_THREADS
#include <dlfcn.h>
#include <gc.h>

void GC_init(void) {
    int was_started = GC_is_init_called();
    ((void (*)(void))dlsym(RTLD_NEXT, "GC_init"))();
    if (!was_started) {
        GC_start_mark_threads();
    }
}

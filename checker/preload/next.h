/* The definitions that the checker's own hide. */
#ifndef CHECKER_PRELOAD_NEXT_H
#define CHECKER_PRELOAD_NEXT_H

#include <dlfcn.h>

/* dlsym is not safe in a signal handler or after vfork, so a file whose functions must be looks
 * them up in a constructor. Other libraries' constructors may call them even earlier. */
#define DECLARE_NEXT(name)                                                                         \
    static __typeof__(name) *next_##name(void) {                                                   \
        static __typeof__(name) *found;                                                            \
        if (found == NULL) {                                                                       \
            found = (__typeof__(name) *)dlsym(RTLD_NEXT, #name);                                   \
        }                                                                                          \
        return found;                                                                              \
    }                                                                                              \
    __attribute__((constructor)) static void find_##name(void) {                                   \
        next_##name();                                                                             \
    }

#endif

/* C++'s operator new and operator delete, under their names in the Itanium ABI.
 *
 * A program may replace some operators, and the standard has the others call those. If it replaces
 * any, all of ours therefore pass the call to the C++ run time's, which end in malloc and free.
 * So does a request that fails, since only the run time can call the new-handler and throw. */
#include "checker/heap/heap.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <strata/api.h>

#define ALIGNED "St11align_val_t"
#define NOTHROW "RKSt9nothrow_t"

/* Every operator takes one to three arguments, each in a register. So one type serves for all,
 * and `second` is the alignment in the forms of new that have one. */
typedef void *any_new(size_t size, size_t second, size_t third);
typedef void any_delete(void *block, size_t second, size_t third);

static bool is_ours(const void *function) {
    Dl_info its;
    Dl_info ours;
    return dladdr(function, &its) && dladdr((void *)is_ours, &ours) &&
           its.dli_fbase == ours.dli_fbase;
}

static bool program_replaces_operators(void) {
    static const char *const basic[] = {
        "_Znwm",         "_Znam",         "_ZdlPv",         "_ZdaPv",         "_ZdlPvm",
        "_Znwm" ALIGNED, "_Znam" ALIGNED, "_ZdlPv" ALIGNED, "_ZdaPv" ALIGNED, "_ZdaPvm"};
    static _Atomic enum { UNKNOWN, NO, YES } answer;
    if (answer == UNKNOWN) {
        bool is_any_replaced = false;
        for (size_t index = 0; index < sizeof basic / sizeof *basic; index++) {
            is_any_replaced |= !is_ours(dlsym(RTLD_DEFAULT, basic[index]));
        }
        answer = is_any_replaced ? YES : NO;
    }
    return answer == YES;
}

/* The run time may belong to a plug-in, and then is not in the global scope. */
static void *runtime_operator(const char *name, void *_Atomic *cached) {
    if (*cached == NULL) {
        *cached = dlsym(RTLD_NEXT, name);
    }
    void *runtime = *cached == NULL ? dlopen("libstdc++.so.6", RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (runtime != NULL) {
        *cached = dlsym(runtime, name);
    }
    return *cached;
}

static inline void *checked_new(const block_request *request, const call_site *call) {
    return program_replaces_operators() ? NULL : heap_allocate(request, call);
}

#define DEFINE_NEW(function, symbol, its_family, is_aligned)                                       \
    STRATA_API any_new function __asm__(symbol);                                                   \
    void *function(size_t size, size_t second, size_t third) {                                     \
        static void *_Atomic cached;                                                               \
        block_request request = {size, (is_aligned) ? second : 0, its_family, false};              \
        void *block = checked_new(&request, &THIS_CALL());                                         \
        if (block != NULL) {                                                                       \
            return block;                                                                          \
        }                                                                                          \
        any_new *runtime = (any_new *)runtime_operator(symbol, &cached);                           \
        return runtime != NULL ? runtime(size, second, third)                                      \
                               : heap_allocate(&request, &THIS_CALL());                            \
    }

#define DEFINE_DELETE(function, symbol, family)                                                    \
    STRATA_API any_delete function __asm__(symbol);                                                \
    void function(void *block, size_t second, size_t third) {                                      \
        static void *_Atomic cached;                                                               \
        any_delete *runtime =                                                                      \
            program_replaces_operators() ? (any_delete *)runtime_operator(symbol, &cached) : NULL; \
        if (runtime != NULL) {                                                                     \
            runtime(block, second, third);                                                         \
        } else if (block != NULL) {                                                                \
            heap_release(block, family, &THIS_CALL());                                             \
        }                                                                                          \
    }

#define DEFINE_FAMILY(name, new, delete, family)                                                   \
    DEFINE_NEW(new_##name, new, family, false)                                                     \
    DEFINE_NEW(new_##name##_nothrow, new NOTHROW, family, false)                                   \
    DEFINE_NEW(new_##name##_aligned, new ALIGNED, family, true)                                    \
    DEFINE_NEW(new_##name##_aligned_nothrow, new ALIGNED NOTHROW, family, true)                    \
    DEFINE_DELETE(delete_##name, delete, family)                                                   \
    DEFINE_DELETE(delete_##name##_sized, delete "m", family)                                       \
    DEFINE_DELETE(delete_##name##_nothrow, delete NOTHROW, family)                                 \
    DEFINE_DELETE(delete_##name##_aligned, delete ALIGNED, family)                                 \
    DEFINE_DELETE(delete_##name##_sized_aligned, delete "m" ALIGNED, family)                       \
    DEFINE_DELETE(delete_##name##_aligned_nothrow, delete ALIGNED NOTHROW, family)

DEFINE_FAMILY(one, "_Znwm", "_ZdlPv", FAMILY_NEW)
DEFINE_FAMILY(array, "_Znam", "_ZdaPv", FAMILY_NEW_ARRAY)

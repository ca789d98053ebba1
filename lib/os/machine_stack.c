#include "lib/os/machine_stack.h"

#include <pthread.h>
#include <stddef.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/* glibc reads the bounds of the first thread's stack from /proc, which need not be mounted. The
 * system puts the program's name at the base of that stack. */
static bool find_first_stack(strata_os_machine_stack *stack) {
    const char *name = (const char *)getauxval(AT_EXECFN);
    struct rlimit limit;
    if (name == NULL || syscall(SYS_gettid) != getpid() || getrlimit(RLIMIT_STACK, &limit) != 0) {
        return false;
    }
    uintptr_t base = (uintptr_t)name & -sizeof(uintptr_t);
    stack->lowest = (const char *)(limit.rlim_cur < base ? base - limit.rlim_cur : 0);
    stack->base = (const char *)base;
    stack->top = stack->base;
    const char *here = __builtin_frame_address(0);
    return stack->lowest <= here && here < stack->base;
}

bool strata_os_find_stack(strata_os_machine_stack *stack) {
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) {
        return find_first_stack(stack);
    }
    void *lowest = NULL;
    size_t size = 0;
    bool is_found = pthread_attr_getstack(&attributes, &lowest, &size) == 0;
    pthread_attr_destroy(&attributes);
    stack->lowest = lowest;
    stack->base = stack->lowest + size;
    stack->top = stack->base;
    return is_found;
}

/* It reads other functions' frames, which the sanitizers would take for a fault. */
__attribute__((noinline, no_sanitize("address", "thread"))) static bool
copy_newest(strata_os_machine_stack *stack) {
    const char *top = __builtin_frame_address(0);
    if (top < stack->lowest || top >= stack->base) {
        return false;
    }
    const volatile uintptr_t *words = (const volatile void *)top;
    size_t count = (size_t)(stack->base - top) / sizeof *words;
    for (size_t i = 0; i < STRATA_OS_NOTED_WORDS; i++) {
        stack->newest[i] = i < count ? words[i] : 0;
    }
    stack->top = top;
    return true;
}

bool strata_os_note_stack(strata_os_machine_stack *stack) {
    __builtin_unwind_init(); /* saves the callers' registers in this frame */
    bool is_noted = copy_newest(stack);
    __asm__ volatile("" ::: "memory"); /* or a tail call would restore them first */
    return is_noted;
}

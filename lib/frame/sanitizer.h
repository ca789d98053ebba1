/* Tells AddressSanitizer which machine stack is running. In other builds it does nothing. */
#ifndef LIB_FRAME_SANITIZER_H
#define LIB_FRAME_SANITIZER_H

#include <stddef.h>

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define STRATA_ADDRESS_SANITIZER
#endif
#endif

/* A stack that is not running. */
typedef struct {
    const void *lowest;
    size_t bytes;
    void *fake_stack; /* where the sanitizer keeps that stack's variables, if it moves them */
} sanitizer_stack;

#if defined(__SANITIZE_ADDRESS__) || defined(STRATA_ADDRESS_SANITIZER)

#include <sanitizer/asan_interface.h>
#include <sanitizer/common_interface_defs.h>
#include <sanitizer/lsan_interface.h>

/* These two go around a switch, and exchange the running stack with `other`. */
static inline void sanitizer_depart(sanitizer_stack *other, void **in_transit) {
    *in_transit = other->fake_stack;
    __sanitizer_start_switch_fiber(&other->fake_stack, other->lowest, other->bytes);
}

static inline void sanitizer_arrive(sanitizer_stack *other, void *in_transit) {
    __sanitizer_finish_switch_fiber(in_transit, &other->lowest, &other->bytes);
}

/* The search for leaks reads only the running stack. In case the program exits inside a task, it is
 * told of the resumer's. */
static inline void sanitizer_search(const sanitizer_stack *stack) {
    __lsan_register_root_region(stack->lowest, stack->bytes);
}

static inline void sanitizer_stop_searching(const sanitizer_stack *stack) {
    __lsan_unregister_root_region(stack->lowest, stack->bytes);
}

/* Forgets a stack that will not run again, whose calls lie from `context` up. The sanitizer frees a
 * fake stack only as it is left for good, so this pretends to go there and back. */
__attribute__((no_sanitize_address)) static inline void sanitizer_forget(sanitizer_stack *stack,
                                                                         void *context) {
    const char *top = (const char *)stack->lowest + stack->bytes;
    __asan_unpoison_memory_region(context, (size_t)(top - (const char *)context));
    if (stack->fake_stack != NULL) {
        sanitizer_stack running;
        __sanitizer_start_switch_fiber(&running.fake_stack, stack->lowest, stack->bytes);
        __sanitizer_finish_switch_fiber(stack->fake_stack, &running.lowest, &running.bytes);
        __sanitizer_start_switch_fiber(NULL, running.lowest, running.bytes);
        __sanitizer_finish_switch_fiber(running.fake_stack, NULL, NULL);
    }
}

/* The marks around variables would outlast the mapping, and trouble its next user. */
static inline void sanitizer_clear(void *start, size_t size) {
    __asan_unpoison_memory_region(start, size);
}

#else

#define sanitizer_depart(other, in_transit) ((void)0)
#define sanitizer_arrive(other, in_transit) ((void)0)
#define sanitizer_search(stack) ((void)0)
#define sanitizer_stop_searching(stack) ((void)0)
#define sanitizer_clear(start, size) ((void)0)
#define sanitizer_forget(stack, context) ((void)0)

#endif

#endif

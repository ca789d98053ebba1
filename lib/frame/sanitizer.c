#include "lib/frame/sanitizer.h"

/* Null unless the program has AddressSanitizer. */
// NOLINTBEGIN(bugprone-reserved-identifier)
__attribute__((weak)) void __sanitizer_start_switch_fiber(void **fake_stack, const void *lowest,
                                                          size_t size);
__attribute__((weak)) void __sanitizer_finish_switch_fiber(void *fake_stack, const void **lowest,
                                                           size_t *size);
__attribute__((weak)) void __asan_unpoison_memory_region(const volatile void *start, size_t size);
__attribute__((weak)) void __lsan_register_root_region(const void *start, size_t size);
__attribute__((weak)) void __lsan_unregister_root_region(const void *start, size_t size);
// NOLINTEND(bugprone-reserved-identifier)

bool strata_sanitizer_is_present(void) {
    return __sanitizer_start_switch_fiber != NULL;
}

/* The search for leaks reads only the running stack. In case the program exits inside a task, it is
 * told of the resumer's. */
void strata_sanitizer_depart(sanitizer_stack *other, bool to_resumer) {
    if (to_resumer) {
        __lsan_unregister_root_region(other->lowest, other->bytes);
    }
    other->in_transit = other->fake_stack;
    __sanitizer_start_switch_fiber(&other->fake_stack, other->lowest, other->bytes);
}

void strata_sanitizer_arrive(sanitizer_stack *other, bool from_resumer) {
    __sanitizer_finish_switch_fiber(other->in_transit, &other->lowest, &other->bytes);
    if (from_resumer) {
        __lsan_register_root_region(other->lowest, other->bytes);
    }
}

/* The sanitizer frees a fake stack only as it is left for good, so this pretends to go there and
 * back. */
__attribute__((no_sanitize_address)) void strata_sanitizer_forget(sanitizer_stack *stack,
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

void strata_sanitizer_clear(void *start, size_t size) {
    __asan_unpoison_memory_region(start, size);
}

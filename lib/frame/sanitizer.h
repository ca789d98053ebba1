/* Tells AddressSanitizer, if the program has it, which machine stack is running. */
#ifndef LIB_FRAME_SANITIZER_H
#define LIB_FRAME_SANITIZER_H

#include <stdbool.h>
#include <stddef.h>

/* A stack that is not running. */
typedef struct {
    const void *lowest;
    size_t bytes;
    void *fake_stack; /* where the sanitizer keeps that stack's variables, if it moves them */
    void *in_transit;
} sanitizer_stack;

/* The calls below are for when this is true. */
bool strata_sanitizer_is_present(void);

/* These two go around a switch, and exchange the running stack with `other`. */
void strata_sanitizer_depart(sanitizer_stack *other, bool to_resumer);
void strata_sanitizer_arrive(sanitizer_stack *other, bool from_resumer);

/* Forgets a stack that will not run again, whose calls lie from `context` up. */
void strata_sanitizer_forget(sanitizer_stack *stack, void *context);

/* The marks around variables would outlast the mapping, and trouble its next user. */
void strata_sanitizer_clear(void *start, size_t size);

#endif

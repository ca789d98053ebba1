/* The interpreter's heap, stacks and symbols, and its way out of an error. */
#ifndef LISP_MACHINE_H
#define LISP_MACHINE_H

#include "value.h"

#include <setjmp.h>

extern strata_control control;

/* For messages: the file being run, and the line being read or evaluated. */
extern const char *current_file;
extern size_t current_line;

bool start_machine(strata_gc_options options);
void end_machine(void);

/* Calls `body` on a large stack whose end is known, which check_stack needs. */
bool run_on_large_stack(void (*body)(void *argument), void *argument);

/* Calls `body`. If it fails, releases all that it holds and returns false. */
bool attempt(void (*body)(void *argument), void *argument);

__attribute__((format(printf, 1, 2))) _Noreturn void fail(const char *format, ...);

static inline void check_stack(void) {
    enum { RESERVE_BYTES = 128 << 10 };
    extern const char *stack_end;
    if ((const char *)__builtin_frame_address(0) - stack_end < RESERVE_BYTES) {
        fail("stack overflow");
    }
}

static inline void *or_out_of_memory(void *block) {
    if (block == NULL) {
        fail("out of memory");
    }
    return block;
}

static inline void set_root(value *root, value any) {
    strata_gc_set(control.mutator, root, any);
}

/* Zeroed memory outside the heap, for code. It lasts as long as the machine. */
void *allocate_static(size_t size);

symbol *intern(const char *name);

void *new_object(object_type type, value *result);
string *new_string(size_t length, value *result);

/* Puts `*item` in front of `*list`. */
void prepend(const value *item, value *list);

#endif

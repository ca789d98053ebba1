/* Warnings and fatal errors, through the client's hooks. */
#ifndef LIB_LIBGC_REPORT_H
#define LIB_LIBGC_REPORT_H

#include "lib/libgc/libgc.h"

/* `format` takes one word. */
void boehm_warn(const char *format, GC_word argument);

_Noreturn void boehm_abort(const char *message);

/* The hooks' first values. */
void boehm_print_warning(char *format, GC_word argument);
void boehm_print_last_words(const char *message);

#endif

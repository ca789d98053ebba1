/* An error that belongs to no line of any file. */
#ifndef SUPPORT_MESSAGE_H
#define SUPPORT_MESSAGE_H

#include <stdarg.h>

/* Prints "strata: error: ..." and a newline on standard error. */
void print_error(const char *format, ...) __attribute__((format(printf, 1, 2)));
void print_error_list(const char *format, va_list arguments);

#endif

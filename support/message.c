#include "support/message.h"

#include <stdio.h>

void print_error_list(const char *format, va_list arguments) {
    fputs("strata: error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

void print_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_error_list(format, arguments);
    va_end(arguments);
}

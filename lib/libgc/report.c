#include "lib/libgc/report.h"

#include "lib/libgc/settings.h"
#include "lib/os/log_file.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { LONGEST_MESSAGE = 1024 };

/* It avoids streams, whose locks a stopped thread may hold. */
static void print(int descriptor, const char *format, va_list arguments) {
    char text[LONGEST_MESSAGE + 1];
    vsnprintf(text, sizeof text, format, arguments);
    strata_os_write_text(descriptor, text);
}

void GC_printf(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print(STDOUT_FILENO, format, arguments);
    va_end(arguments);
}

void GC_err_printf(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print(STDERR_FILENO, format, arguments);
    va_end(arguments);
}

void GC_log_printf(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print(boehm_settings.log_descriptor, format, arguments);
    va_end(arguments);
}

void boehm_print_warning(char *format, GC_word argument) {
    GC_err_printf(format, argument);
}

STRATA_API void GC_ignore_warn_proc(char *format, GC_word argument) {
    if (boehm_settings.prints_statistics) {
        boehm_print_warning(format, argument);
    }
}

void boehm_warn(const char *format, GC_word argument) {
    boehm_settings.warn((char *)format, argument);
}

void boehm_print_last_words(const char *message) {
    if (message != NULL) {
        GC_err_printf("%s\n", message);
    }
}

void boehm_abort(const char *message) {
    GC_find_leak = 0;
    GC_on_abort(message);
    abort();
}

STRATA_API void GC_abort_on_oom(void) {
    GC_err_printf("strata libgc: out of memory\n");
    GC_find_leak = 0;
    GC_on_abort(NULL);
    exit(EXIT_FAILURE);
}

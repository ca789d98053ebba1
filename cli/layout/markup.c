#include "cli/layout/markup.h"

#include "cli/page/page.h"

#include <inttypes.h>
#include <stdarg.h>

void put_markup(FILE *out, const char *markup, ...) {
    va_list arguments;
    va_start(arguments, markup);
    for (; *markup != '\0'; markup++) {
        if (*markup != '%') {
            putc(*markup, out);
        } else if (*++markup == 's') {
            page_put_text(out, va_arg(arguments, const char *));
        } else if (*markup == 'u') {
            fprintf(out, "%" PRIu64, va_arg(arguments, uint64_t));
        } else {
            fprintf(out, "%.3f%%", 100 * va_arg(arguments, double));
        }
    }
    va_end(arguments);
}

void put_left_out(FILE *out, size_t count, const char *things) {
    if (count > 0) {
        put_markup(out,
                   "<p class=\"quiet\">Left off this page: %u more %s. The text and the JSON "
                   "hold them all.</p>\n",
                   (uint64_t)count, things);
    }
}

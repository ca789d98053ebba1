#include "support/buffer.h"

enum { WORTH_WRITING = 1 << 16, USUAL_BYTES = 128 };

void buffer_add_number(char **buffer, uint64_t number) {
    char digits[sizeof "18446744073709551615"];
    size_t start = sizeof digits;
    do {
        digits[--start] = (char)('0' + number % 10);
        number /= 10;
    } while (number != 0);
    buffer_add_part(buffer, digits + start, sizeof digits - start);
}

void buffer_add_formatted(char **buffer, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    size_t start = arrlenu(*buffer);
    size_t length =
        (size_t)vsnprintf(arraddnptr(*buffer, USUAL_BYTES), USUAL_BYTES, format, arguments);
    if (length >= USUAL_BYTES) {
        arrsetlen(*buffer, start + length + 1);
        vsnprintf(*buffer + start, length + 1, format, again);
    }
    arrsetlen(*buffer, start + length);
    va_end(again);
}

void buffer_drain(char **buffer, FILE *out) {
    if (arrlenu(*buffer) >= WORTH_WRITING) {
        fwrite(*buffer, 1, arrlenu(*buffer), out);
        arrsetlen(*buffer, 0);
    }
}

void buffer_finish(char **buffer, FILE *out) {
    if (*buffer != NULL) {
        fwrite(*buffer, 1, arrlenu(*buffer), out);
    }
    arrfree(*buffer);
}

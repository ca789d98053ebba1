#include "support/buffer.h"

enum { WORTH_WRITING = 1 << 16 };

void buffer_add_number(char **buffer, uint64_t number) {
    char digits[sizeof "18446744073709551615"];
    size_t start = sizeof digits;
    do {
        digits[--start] = (char)('0' + number % 10);
        number /= 10;
    } while (number != 0);
    buffer_add_part(buffer, digits + start, sizeof digits - start);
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

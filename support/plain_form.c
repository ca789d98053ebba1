#include "support/plain_form.h"

#include <string.h>

/* The ASCII character that `text` starts with the full-width form of, or 0. */
static char narrow_form(const unsigned char *text) {
    if (text[0] != 0xEF || (text[1] & 0xC0) != 0x80 || (text[2] & 0xC0) != 0x80) {
        return 0;
    }
    unsigned code = 0xF000U | (text[1] & 0x3FU) << 6 | (text[2] & 0x3FU);
    return (char)(code >= 0xFF01 && code <= 0xFF5E ? code - 0xFF01 + '!' : 0);
}

/* Adds the plain form of the first character of `text`, and returns how many bytes that took. */
static size_t add_plain_form(char **end, const char *text) {
    static const struct {
        const char *typed, *plain;
    } forms[] = {{"\u00A0", " "}, {"\u3000", " "},  {"\u3001", " "},  {"\u200B", ""},
                 {"\uFEFF", ""},  {"\u2192", "->"}, {"\u2014>", "->"}};
    for (size_t index = 0; index < sizeof forms / sizeof *forms; index++) {
        if (strncmp(text, forms[index].typed, strlen(forms[index].typed)) == 0) {
            *end = mempcpy(*end, forms[index].plain, strlen(forms[index].plain));
            return strlen(forms[index].typed);
        }
    }
    char narrow = narrow_form((const unsigned char *)text);
    *(*end)++ = (char)(narrow != 0 ? narrow : *text);
    return narrow != 0 ? 3 : 1;
}

void make_plain(char *text) {
    char *end = text;
    while (*text != '\0') {
        if ((unsigned char)*text < 0x80) {
            *end++ = *text++;
        } else {
            text += add_plain_form(&end, text);
        }
    }
    *end = '\0';
}

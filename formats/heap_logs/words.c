#include "formats/heap_logs/words.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *skip_space(const char *text) {
    while (isspace((unsigned char)*text)) {
        text++;
    }
    return text;
}

static bool end_word(const char **text, const char *end) {
    if (*end != '\0' && !isspace((unsigned char)*end)) {
        return false;
    }
    *text = end;
    return true;
}

bool take_word(const char **text, const char *word) {
    const char *start = skip_space(*text);
    return strncasecmp(start, word, strlen(word)) == 0 && end_word(text, start + strlen(word));
}

static bool take_digits(const char **text, int base, uint64_t *number) {
    const char *start = skip_space(*text);
    char *end = NULL;
    errno = 0;
    *number = strtoull(start, &end, base);
    return isxdigit((unsigned char)*start) && errno == 0 && end_word(text, end);
}

bool take_number(const char **text, uint64_t *number) {
    return take_digits(text, strncasecmp(skip_space(*text), "0x", 2) == 0 ? 16 : 10, number);
}

bool take_hexadecimal(const char **text, uint64_t *number) {
    if (take_digits(text, 16, number)) {
        return true;
    }
    *number = 0;
    return take_word(text, "(nil)") || take_word(text, "(null)") || take_word(text, "null");
}

bool is_blank(const char *text) {
    return *skip_space(text) == '\0';
}

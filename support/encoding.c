#include "support/encoding.h"

#include <ctype.h>
#include <errno.h>
#include <iconv.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>

#define NO_CONVERTER ((iconv_t)-1) // NOLINT(performance-no-int-to-ptr)

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "code points are read as UTF-32LE");

/* Opening a converter costs far more than a character does, so the last one is kept. */
static iconv_t converter_from(const char *encoding) {
    static char opened_for[ENCODING_NAME_BYTES];
    static iconv_t converter = NO_CONVERTER;
    if (strcmp(opened_for, encoding) != 0) {
        if (converter != NO_CONVERTER) {
            iconv_close(converter);
        }
        converter = iconv_open("UTF-32LE", encoding);
        snprintf(opened_for, sizeof opened_for, "%s", encoding);
    }
    return converter;
}

size_t decode(const char *encoding, const char *bytes, size_t length, uint32_t *codes,
              size_t *count) {
    iconv_t converter = converter_from(encoding);
    char *in = (char *)bytes;
    char *out = (char *)codes;
    size_t capacity = *count * sizeof *codes;
    if (converter != NO_CONVERTER) {
        iconv(converter, NULL, NULL, NULL, NULL);
        iconv(converter, &in, &length, &out, &capacity);
        iconv(converter, NULL, NULL, &out, &capacity); /* a letter that awaited an accent */
    }
    *count -= capacity / sizeof *codes;
    return (size_t)(in - bytes);
}

size_t valid_length(const char *encoding, const char *bytes, size_t length) {
    uint32_t codes[1024];
    size_t valid = 0;
    for (size_t taken = 1; taken > 0 && valid < length; valid += taken) {
        size_t count = sizeof codes / sizeof *codes;
        size_t piece = length - valid < count ? length - valid : count;
        taken = decode(encoding, bytes + valid, piece, codes, &count);
    }
    return valid;
}

bool has_single_bytes(const char *encoding) {
    for (int byte = 0x80; byte <= UINT8_MAX; byte++) {
        char text = (char)byte;
        uint32_t codes[LONGEST_CHARACTER_BYTES];
        char *in = &text;
        char *out = (char *)codes;
        errno = 0;
        iconv(converter_from(encoding), &in, &(size_t){1}, &out, &(size_t){sizeof codes});
        if (errno == EINVAL) { /* it starts a longer character */
            return false;
        }
    }
    return true;
}

/* The readers find their signs among the bytes, which rules out UTF-16 and EBCDIC, and encodings
 * such as UTF-7 and ISO 2022 whose escapes give ASCII bytes other meanings. */
static bool extends_ascii(const char *encoding) {
    static const char sample[] = "Az09{}(*')+-\n\x1B$B";
    uint32_t codes[sizeof sample] = {0};
    size_t count = sizeof sample;
    decode(encoding, sample, strlen(sample), codes, &count);
    for (size_t i = 0; i < strlen(sample); i++) {
        if (codes[i] != (unsigned char)sample[i]) {
            return false;
        }
    }
    return true;
}

static bool is_plain_name(const char *spelling) {
    size_t length = 0;
    while (isalnum((unsigned char)spelling[length]) || spelling[length] == '-' ||
           spelling[length] == '_') {
        length++;
    }
    return length > 0 && spelling[length] == '\0' && length + sizeof "ISO-" <= ENCODING_NAME_BYTES;
}

bool find_encoding(const char *spelling, char name[ENCODING_NAME_BYTES]) {
    if (!is_plain_name(spelling)) {
        return false;
    }
    const char *prefix = strncmp(spelling, "8859-", strlen("8859-")) == 0   ? "ISO-"
                         : spelling[strspn(spelling, "0123456789")] == '\0' ? "CP"
                                                                            : "";
    stpcpy(stpcpy(name, prefix), spelling);
    for (char *each = name; *each != '\0'; each++) {
        *each = (char)toupper((unsigned char)*each);
    }
    if (strcmp(name, "UTF8") == 0 || strcmp(name, "CP65001") == 0) {
        stpcpy(name, DEFAULT_ENCODING);
    } else if (strcmp(name, "LATIN-1") == 0) {
        stpcpy(name, "ISO-8859-1");
    }
    return extends_ascii(name);
}

/* Takes one character that is not ASCII, and returns its width. */
static size_t take_wide_character(const char **text, const char *end) {
    static locale_t utf8;
    if (utf8 == NULL) {
        utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    }
    locale_t previous = uselocale(utf8);
    wchar_t character = 0;
    size_t bytes = mbrtowc(&character, *text, (size_t)(end - *text), &(mbstate_t){0});
    bool is_valid = bytes <= (size_t)(end - *text);
    int width = is_valid ? wcwidth(character) : -1;
    uselocale(previous);
    *text += is_valid ? bytes : 1;
    return width < 0 ? 1 : (size_t)width;
}

size_t terminal_width(const char *text, size_t length) {
    size_t width = 0;
    for (const char *end = text + length; text < end;) {
        if ((unsigned char)*text < 0x80) {
            text++;
            width++;
        } else {
            width += take_wide_character(&text, end);
        }
    }
    return width;
}

/* The routines on strings that are too slow, or cannot be said, in Pascal. */
#include "pascal/runtime/system/system.h"
#include "pascal/runtime/values/scratch.h"

#include <string.h>

int64_t pas_delete_short(void *string, int64_t first, int64_t count) {
    pas_text text = pas_short_text(string);
    if (first < 1 || first > text.length || count <= 0) {
        return text.length;
    }
    count = pas_clamp(count, text.length - first + 1);
    char *gap = (char *)string + first;
    memmove(gap, gap + count, (size_t)(text.length - first + 1 - count));
    return text.length - count;
}

void pas_pad_array(void *array, pas_text text, int64_t length) {
    size_t kept = (size_t)pas_clamp(text.length, length);
    memset((char *)memmove(array, text.at, kept) + kept, 0, (size_t)length - kept);
}

/* memmem takes linear time on any text, but is slow to start. So the first few places that have
 * the right first character are simply tried. */
static const char *find_text(pas_text wanted, const char *from, const char *end) {
    enum { PLAIN_TRIES = 8 };
    for (int tries = 0; tries < PLAIN_TRIES && end - from >= wanted.length; tries++, from++) {
        from = memchr(from, *wanted.at, (size_t)(end - from - wanted.length + 1));
        if (from == NULL || wanted.length == 1 ||
            memcmp(from, wanted.at, (size_t)wanted.length) == 0) {
            return from;
        }
    }
    return memmem(from, (size_t)(end - from), wanted.at, (size_t)wanted.length);
}

int64_t pas_position_in(pas_at at, pas_text wanted, pas_text text, int64_t from) {
    (void)at;
    if (from < 1 || from > text.length || wanted.length == 0) {
        return 0;
    }
    const char *found = find_text(wanted, text.at + from - 1, text.at + text.length);
    return found != NULL ? found - text.at + 1 : 0;
}

pas_text pas_repeated(pas_at at, int64_t character, int64_t count) {
    (void)at;
    pas_scratch_start();
    pas_scratch_repeat((char)character, count);
    return pas_scratch_text();
}

pas_text pas_padded(pas_text text, int64_t width) {
    if (width <= text.length) {
        return text;
    }
    static char padded[UINT8_MAX];
    int64_t length = pas_clamp(text.length, sizeof padded);
    int64_t whole = pas_clamp(width, sizeof padded);
    /* Backwards, in case the text is an earlier result. Its bytes have just been stored one by one,
     * and a wider load would wait for them. */
    for (int64_t i = 1; i <= whole; i++) {
        padded[whole - i] = (char)(i <= length ? text.at[length - i] : ' ');
    }
    return (pas_text){padded, whole};
}

/* The first and the last `width` bytes, which may overlap. */
PAS_INLINE void move_ends(char *to, const char *from, uint64_t length, size_t width) {
    uint64_t first = 0;
    uint64_t last = 0;
    memcpy(&first, from, width);
    memcpy(&last, from + length - width, width);
    memcpy(to, &first, width);
    memcpy(to + length - width, &last, width);
}

/* The C library may move a few bytes as one masked vector, which waits for every store before it.
 */
void pas_move_text_bytes(char *to, const char *from, uint64_t length) {
    if (length > 16) {
        memmove(to, from, length);
    } else if (length >= 8) {
        move_ends(to, from, length, 8);
    } else if (length >= 4) {
        move_ends(to, from, length, 4);
    } else if (length >= 2) {
        move_ends(to, from, length, 2);
    } else if (length == 1) {
        *to = *from;
    }
}

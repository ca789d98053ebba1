/* Texts: the characters of any string, where they lie. A short string is a length byte and then
 * its characters. Positions count from 1 and are brought within the ends, as in Turbo Pascal. */
#ifndef PASCAL_RUNTIME_VALUES_TEXT_H
#define PASCAL_RUNTIME_VALUES_TEXT_H

#include "pascal/runtime/values/counted.h"

typedef struct pas_text {
    const char *at;
    int64_t length;
} pas_text;

/* To 0..most. */
PAS_INLINE int64_t pas_clamp(int64_t value, int64_t most) {
    return value < 0 ? 0 : value > most ? most : value;
}

PAS_INLINE pas_text pas_text_at(const void *characters, int64_t length) {
    return (pas_text){characters, length};
}

PAS_INLINE pas_text pas_short_text(const void *string) {
    return (pas_text){(const char *)string + 1, *(const unsigned char *)string};
}

PAS_INLINE pas_text pas_long_text(pas_pointer string) {
    return (pas_text){pas_items(string), pas_length(string)};
}

PAS_INLINE pas_text pas_wide_bytes(pas_pointer string) {
    return (pas_text){pas_items(string), 2 * pas_length(string)};
}

/* Up to the first null. */
PAS_INLINE pas_text pas_array_text(const void *characters, int64_t most) {
    const char *end = __builtin_memchr(characters, 0, (size_t)most);
    return (pas_text){characters, end != NULL ? end - (const char *)characters : most};
}

PAS_INLINE int64_t pas_text_length(pas_text text) {
    return text.length;
}

PAS_INLINE pas_text pas_slice(pas_text text, int64_t first, int64_t count) {
    int64_t skipped = first < 1 ? 0 : pas_clamp(first - 1, text.length);
    return (pas_text){text.at + skipped, pas_clamp(count, text.length - skipped)};
}

PAS_INLINE int64_t pas_texts_differ(pas_text left, pas_text right) {
    if (left.length != right.length || left.length == 0) {
        return left.length != right.length;
    }
    return *left.at != *right.at || __builtin_memcmp(left.at, right.at, (size_t)left.length) != 0;
}

PAS_INLINE int64_t pas_compare_texts(pas_text left, pas_text right) {
    int64_t common = left.length < right.length ? left.length : right.length;
    int64_t order = common > 0 ? __builtin_memcmp(left.at, right.at, (size_t)common) : 0;
    return order != 0 ? order : left.length - right.length;
}

/* memmove, for a text that is likely to be short and to have just been stored. */
void pas_move_text_bytes(char *to, const char *from, uint64_t length);

PAS_INLINE void pas_move_characters(char *to, const char *from, int64_t length) {
    if (__builtin_constant_p(length)) {
        __builtin_memmove(to, from, pas_bulk_size((uint64_t)length));
    } else {
        pas_move_text_bytes(to, from, (uint64_t)length);
    }
}

/* Both add a text after the first `length` characters, and give the new length. */
PAS_INLINE int64_t pas_put_short(void *string, int64_t length, int64_t capacity, pas_text text) {
    char *end = (char *)string + 1 + length;
    if (PAS_RARELY(text.length > capacity - length)) {
        if (capacity <= length) {
            return length;
        }
        text.length = capacity - length;
        pas_move_characters(end, text.at, text.length);
    } else {
        pas_move_characters(end, text.at, text.length);
    }
    return length + text.length;
}

PAS_INLINE int64_t pas_put_long(pas_pointer string, int64_t length, pas_text text) {
    if (string == NULL) { /* which it stays only if every text is empty */
        return 0;
    }
    pas_move_characters((char *)pas_items(string) + length, text.at, text.length);
    PAS_STORED((char *)pas_items(string) + length, text.length);
    return length + text.length;
}

PAS_INLINE void pas_end_short(void *string, int64_t length) {
    *(unsigned char *)string = (unsigned char)length;
    PAS_STORED(string, 1 + length);
}

PAS_INLINE void pas_end_long(pas_pointer string, int64_t length) {
    if (string != NULL) {
        pas_head(string)->length = length;
        PAS_STORED(&pas_head(string)->length, sizeof(long long));
        ((char *)pas_items(string))[length] = '\0';
    }
}

pas_text pas_recode(pas_at at, pas_text text, pas_text from, pas_text to);
/* Gives the new length. */
int64_t pas_delete_short(void *string, int64_t first, int64_t count);
/* Fills an array of characters with the text, and then nulls. */
void pas_pad_array(void *array, pas_text text, int64_t length);

#endif

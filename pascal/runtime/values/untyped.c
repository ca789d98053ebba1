#include "pascal/runtime/values/untyped.h"

#include "pascal/runtime/heap/heap_kind.h"
#include "pascal/runtime/state.h"

#include <inttypes.h>
#include <string.h>

void pas_fault_span(pas_at at, pas_span span, int64_t count) {
    if (span.length == PAS_BEHIND_NIL) {
        pas_fault(at, "'%s' needs %" PRId64 " bytes behind a pointer that is nil",
                  pas_subject(at).text, count);
    }
    pas_fault(at, "'%s' needs %" PRId64 " bytes, but its variable has %" PRId64 " from there on",
              pas_subject(at).text, count, span.length > 0 ? span.length : 0);
}

/* The C library may fill a few bytes as one masked vector, for which the next load must wait. These
 * stores overlap instead. */
void pas_fill_some(char *to, uint8_t byte, uint64_t count) {
    if (count < 4 || count > 64) {
        memset(to, byte, count);
    } else if (count < 16) {
        uint64_t inner = count / 8 * 4;
        memset(to + count - 4, byte, 4);
        memset(to + count - 4 - inner, byte, 4);
        memset(to + inner, byte, 4);
        memset(to, byte, 4);
    } else {
        uint64_t inner = count > 32 ? 16 : 0;
        memset(to + count - 16, byte, 16);
        memset(to + count - 16 - inner, byte, 16);
        memset(to + inner, byte, 16);
        memset(to, byte, 16);
    }
}

void pas_fill_words(pas_at at, pas_span target, int64_t count, int64_t value, int64_t bytes) {
    pas_check_span(at, target, pas_clamp(count, INT64_MAX / bytes) * bytes);
    for (int64_t i = 0; i < count; i++) {
        memcpy((char *)target.at + i * bytes, &value, (size_t)bytes);
    }
    PAS_TRACE(stored, target.at, count > 0 ? count * bytes : 0);
}

static uint64_t word_at(pas_at at, pas_span within, int64_t index, int64_t bytes) {
    uint64_t word = 0;
    pas_check_span(at, within, (index + 1) * bytes);
    memcpy(&word, within.at + index * bytes, (size_t)bytes);
    return word;
}

static int64_t sign_of_difference(uint64_t one, uint64_t other) {
    return (one > other) - (one < other);
}

int64_t pas_compare_words(pas_at at, pas_span one, pas_span other, int64_t count, int64_t bytes) {
    count = pas_clamp(count, INT64_MAX / bytes);
    pas_check_span(at, one, count * bytes);
    pas_check_span(at, other, count * bytes);
    int order = count > 0 ? memcmp(one.at, other.at, (size_t)(count * bytes)) : 0;
    if (order == 0) {
        return 0;
    }
    int64_t i = 0;
    while (word_at(at, one, i, bytes) == word_at(at, other, i, bytes)) {
        i++;
    }
    uint64_t left = word_at(at, one, i, bytes);
    uint64_t right = word_at(at, other, i, bytes);
    return bytes == 1 ? (int64_t)(left - right) : sign_of_difference(left, right);
}

int64_t pas_find_word(pas_at at, pas_span within, int64_t count, int64_t wanted, int64_t bytes) {
    uint64_t word = (uint64_t)wanted & UINT64_MAX >> (64 - 8 * bytes);
    int64_t start = 0;
    count = count < 0 ? INT64_MAX : count;
    if (bytes == 1 && count > 0 && within.length > 0) {
        start = pas_clamp(count, within.length);
        const char *found = memchr(within.at, (int)word, (size_t)start);
        start = found != NULL ? found - within.at : start;
    }
    for (int64_t i = start; i < count; i++) {
        if (word_at(at, within, i, bytes) == word) {
            return i;
        }
    }
    return -1;
}

int64_t pas_compare_text(pas_at at, pas_span one, pas_span other, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        uint64_t left = word_at(at, one, i, 1);
        uint64_t right = word_at(at, other, i, 1);
        if (left != right || left == 0) {
            return sign_of_difference(left, right);
        }
    }
    return 0;
}

/* How many characters come before a null, up to `most`. */
static int64_t text_length(pas_at at, pas_span text, int64_t most) {
    int64_t end = pas_find_word(at, text, most, 0, 1);
    return end >= 0 ? end : most;
}

int64_t pas_find_in_text(pas_at at, pas_span within, int64_t count, int64_t wanted) {
    return pas_find_word(at, within, text_length(at, within, count), wanted, 1);
}

void pas_move_text(pas_at at, pas_span source, pas_span target, int64_t count) {
    count = text_length(at, source, count);
    pas_move(at, source, target, count);
    PAS_TRACE(stored, target.at, count > 0 ? count : 0);
}

void pas_zero_values(pas_at at, pas_pointer base, pas_span target, int64_t count,
                     const pas_type *type) {
    pas_check_span(at, target, count);
    if (count <= 0) {
        return;
    }
    if ((uint64_t)count % type->bytes != 0) {
        pas_fault(at, "'%s' clears only part of a value that holds pointers", pas_subject(at).text);
    }
    if (type->drop != NULL) {
        pas_dropping_at = at;
        pas_apply_each(type->drop, (char *)target.at, count, (int64_t)type->bytes);
    }
    if (type->layout != NULL) {
        strata_gc_clear(pas_control.mutator, base, (char *)target.at, type->layout,
                        (size_t)count / type->bytes);
    }
    memset((char *)target.at, 0, (size_t)count);
    PAS_TRACE(stored, target.at, count);
}

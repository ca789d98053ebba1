#include "pascal/runtime/values/scratch.h"

#include "pascal/runtime/state.h"

#include <string.h>

static char *bytes;
static size_t length, capacity;

char *pas_scratch_extend(size_t count) {
    while (length + count >= capacity) {
        bytes = pas_grow(bytes, capacity, &capacity, 1);
    }
    length += count;
    return bytes + length - count;
}

void pas_scratch_start(void) {
    length = 0;
}

void pas_scratch_add(pas_text text) {
    memcpy(pas_scratch_extend((size_t)text.length), text.at, (size_t)text.length);
}

void pas_scratch_add_words(const char *words) {
    pas_scratch_add((pas_text){words, (int64_t)strlen(words)});
}

void pas_scratch_repeat(char character, int64_t count) {
    if (count > 0) {
        memset(pas_scratch_extend((size_t)count), character, (size_t)count);
    }
}

void pas_scratch_insert(int64_t position, char character, int64_t count) {
    if (count > 0) {
        size_t moved = length - (size_t)position;
        pas_scratch_extend((size_t)count);
        memmove(bytes + position + count, bytes + position, moved);
        memset(bytes + position, character, (size_t)count);
    }
}

pas_text pas_scratch_text(void) {
    *pas_scratch_extend(0) = '\0';
    return (pas_text){bytes, (int64_t)length};
}

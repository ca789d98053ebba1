/* Strings that are all released at once. A pool starts as {0}. */
#ifndef SUPPORT_TEXT_POOL_H
#define SUPPORT_TEXT_POOL_H

#include <stb/stb_ds.h>

typedef struct text_pool {
    stbds_string_arena arena;
    char *scratch;
} text_pool;

const char *pool_copy(text_pool *pool, const char *text);
const char *pool_copy_part(text_pool *pool, const char *text, size_t length);
const char *pool_format(text_pool *pool, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void pool_release(text_pool *pool);

#endif

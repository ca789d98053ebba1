#include "support/text_pool.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *pool_copy(text_pool *pool, const char *text) {
    return stbds_stralloc(&pool->arena, (char *)text);
}

const char *pool_copy_part(text_pool *pool, const char *text, size_t length) {
    arrsetlen(pool->scratch, length + 1);
    memcpy(pool->scratch, text, length);
    pool->scratch[length] = '\0';
    return pool_copy(pool, pool->scratch);
}

const char *pool_format(text_pool *pool, const char *format, ...) {
    for (;;) {
        size_t capacity = arrcap(pool->scratch);
        va_list arguments;
        va_start(arguments, format);
        size_t length = (size_t)vsnprintf(pool->scratch, capacity, format, arguments);
        va_end(arguments);
        if (length < capacity) {
            return pool_copy(pool, pool->scratch);
        }
        arrsetcap(pool->scratch, length + 1);
    }
}

void pool_release(text_pool *pool) {
    stbds_strreset(&pool->arena);
    arrfree(pool->scratch);
}

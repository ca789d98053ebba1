/* Memory that lasts as long as one compilation and is released in one call. */
#ifndef PASCAL_BASE_ARENA_H
#define PASCAL_BASE_ARENA_H

#include <stddef.h>

typedef struct arena {
    struct arena_chunk *chunks;
    char *next;
    size_t free_bytes;
} arena;

/* Returns zeroed memory. When there is none, the process ends with a message. */
void *arena_allocate(arena *memory, size_t bytes) __attribute__((returns_nonnull));
char *arena_copy(arena *memory, const char *text, size_t length);
char *arena_format(arena *memory, const char *format, ...) __attribute__((format(printf, 2, 3)));
void arena_release(arena *memory);

#define NEW(memory, kind) ((kind *)arena_allocate(memory, sizeof(kind)))

/* Walks a list that is linked through `next`. */
#define FOR_EACH(item, list)                                                                       \
    for (__typeof__(*(list)) *item = (list); item; item = item->next) // NOLINT

#endif

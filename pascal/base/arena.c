#include "pascal/base/arena.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <strata/malloc.h>
#include <string.h>

enum { CHUNK_BYTES = 1 << 20, ALIGNMENT = 8, BRIEF_TEXT_BYTES = 128 };

struct arena_chunk {
    struct arena_chunk *previous;
    alignas(ALIGNMENT) char bytes[];
};

/* Our own malloc backs a long compilation with huge pages, and so saves most of its page faults. */
static void add_chunk(arena *memory, size_t bytes) {
    struct arena_chunk *chunk = strata_calloc(1, sizeof *chunk + bytes);
    if (chunk == NULL) {
        fputs("strata: error: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    chunk->previous = memory->chunks;
    *memory = (arena){chunk, chunk->bytes, bytes};
}

void *arena_allocate(arena *memory, size_t bytes) {
    bytes = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (bytes >= memory->free_bytes) {
        add_chunk(memory, bytes > CHUNK_BYTES ? bytes : CHUNK_BYTES);
    }
    void *block = memory->next;
    memory->next += bytes;
    memory->free_bytes -= bytes;
    return block;
}

char *arena_copy(arena *memory, const char *text, size_t length) {
    return memcpy(arena_allocate(memory, length + 1), text, length);
}

char *arena_format(arena *memory, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char brief[BRIEF_TEXT_BYTES];
    size_t length = (size_t)vsnprintf(brief, sizeof brief, format, arguments);
    va_end(arguments);
    if (length < sizeof brief) {
        return arena_copy(memory, brief, length);
    }
    char *text = arena_allocate(memory, length + 1);
    va_start(arguments, format);
    vsnprintf(text, length + 1, format, arguments);
    va_end(arguments);
    return text;
}

void arena_release(arena *memory) {
    while (memory->chunks != NULL) {
        struct arena_chunk *chunk = memory->chunks;
        memory->chunks = chunk->previous;
        strata_free(chunk);
    }
    *memory = (arena){0};
}

/* The checking allocator. Each call takes the program's call that it serves. */
#ifndef CHECKER_HEAP_HEAP_H
#define CHECKER_HEAP_HEAP_H

#include "checker/layout.h"

typedef struct block_request {
    size_t size;
    size_t alignment; /* a power of two, or 0 */
    block_family family;
    bool is_zeroed;
} block_request;

/* Returns NULL and sets errno if there is no memory. */
void *heap_allocate(const block_request *request, const call_site *call);

/* Reports a pointer that is no live block's, and does nothing with it. */
void heap_release(void *block, block_family family, const call_site *call);

/* As realloc, for a block that is not NULL and a size that is not 0. */
void *heap_resize(void *block, size_t size, const call_site *call);

/* The size that was asked for, or 0 if this is no live block. */
size_t heap_block_size(const void *block);

#endif

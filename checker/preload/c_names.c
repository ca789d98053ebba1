/* The C library's allocator, by its names and with its edge cases. */
#include "checker/heap/heap.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <strata/api.h>
#include <unistd.h>

/* No request of SIZE_MAX succeeds. */
static size_t saturating_product(size_t count, size_t size) {
    size_t product = 0;
    return __builtin_mul_overflow(count, size, &product) ? SIZE_MAX : product;
}

static void *resize(void *block, size_t size, const call_site *call) {
    if (block == NULL) {
        return heap_allocate(&(block_request){.size = size}, call);
    }
    if (size == 0) {
        heap_release(block, FAMILY_MALLOC, call);
        return NULL;
    }
    return heap_resize(block, size, call);
}

/* Rounds the alignment up to a power of two. */
static void *allocate_aligned(size_t alignment, size_t size, const call_site *call) {
    if (alignment > SIZE_MAX / 2 + 1) {
        errno = EINVAL;
        return NULL;
    }
    block_request request = {.size = size, .alignment = 1};
    while (request.alignment < alignment) {
        request.alignment *= 2;
    }
    return heap_allocate(&request, call);
}

STRATA_API void *malloc(size_t size) {
    return heap_allocate(&(block_request){.size = size}, &THIS_CALL());
}

STRATA_API void *calloc(size_t nmemb, size_t size) {
    block_request request = {.size = saturating_product(nmemb, size), .is_zeroed = true};
    return heap_allocate(&request, &THIS_CALL());
}

STRATA_API void *realloc(void *ptr, size_t size) {
    return resize(ptr, size, &THIS_CALL());
}

STRATA_API void *reallocarray(void *ptr, size_t nmemb, size_t size) {
    return resize(ptr, saturating_product(nmemb, size), &THIS_CALL());
}

STRATA_API void free(void *ptr) {
    if (ptr != NULL) {
        heap_release(ptr, FAMILY_MALLOC, &THIS_CALL());
    }
}

STRATA_API void free_sized(void *ptr, size_t size) {
    (void)size;
    if (ptr != NULL) {
        heap_release(ptr, FAMILY_MALLOC, &THIS_CALL());
    }
}

STRATA_API void free_aligned_sized(void *ptr, size_t alignment, size_t size) {
    (void)alignment;
    free_sized(ptr, size);
}

STRATA_API void *memalign(size_t alignment, size_t size) {
    return allocate_aligned(alignment, size, &THIS_CALL());
}

STRATA_API void *aligned_alloc(size_t alignment, size_t size) {
    return allocate_aligned(alignment, size, &THIS_CALL());
}

STRATA_API int posix_memalign(void **memptr, size_t alignment, size_t size) {
    if (alignment < sizeof(void *) || (alignment & (alignment - 1)) != 0) {
        return EINVAL;
    }
    void *block = allocate_aligned(alignment, size, &THIS_CALL());
    if (block == NULL) {
        return ENOMEM;
    }
    *memptr = block;
    return 0;
}

STRATA_API void *valloc(size_t size) {
    return allocate_aligned((size_t)getpagesize(), size, &THIS_CALL());
}

STRATA_API void *pvalloc(size_t size) {
    size_t page = (size_t)getpagesize();
    size_t pages = size / page + (size % page != 0);
    return allocate_aligned(page, saturating_product(pages, page), &THIS_CALL());
}

/* A program may use all that this reports, so it reports none of the canary. */
STRATA_API size_t malloc_usable_size(void *ptr) {
    return heap_block_size(ptr);
}

/* An allocator of the four calls that glibc's manual requires. Linked into a program, it must get
 * all of the program's blocks though another is preloaded. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { HEADER_BYTES = 16 };

static _Alignas(16) char pool[1 << 20];
static size_t used;

static size_t size_of(const char *block) {
    if ((uintptr_t)block - (uintptr_t)pool >= sizeof pool) {
        abort();
    }
    return *(const size_t *)(block - HEADER_BYTES);
}

#pragma GCC visibility push(default)
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

void *malloc(size_t size) {
    if (size > sizeof pool - used - (size_t)2 * HEADER_BYTES) {
        return NULL;
    }
    char *block = pool + used + HEADER_BYTES;
    used += HEADER_BYTES + (size + 15) / 16 * 16;
    *(size_t *)(block - HEADER_BYTES) = size;
    return block;
}

void free(void *block) {
    if (block != NULL) {
        memset(block, 0, size_of(block));
    }
}

void *calloc(size_t count, size_t size) {
    return malloc(count * size); /* NOLINT(clang-analyzer-optin.portability.UnixAPI) */
}

void *realloc(void *block, size_t size) {
    void *moved = malloc(size);
    if (block != NULL && moved != NULL) {
        memcpy(moved, block, size_of(block) < size ? size_of(block) : size);
    }
    return moved;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

size_t own_bytes(void) {
    return used;
}

#pragma GCC visibility pop

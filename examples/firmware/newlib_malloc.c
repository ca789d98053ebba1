/* Puts newlib's malloc family, and so printf and C++'s new, on a strata heap.
 *
 * Compile it with strata_heap.c into the firmware; the linker then leaves newlib's own allocator
 * out. It uses newlib's lock, which an RTOS supplies as __malloc_lock and __malloc_unlock. With
 * -DHEAP_LOG it prints the lines that `strata replay` reads, through the firmware's heap_log. */
#ifndef _DEFAULT_SOURCE
#define _DEFAULT_SOURCE /* for _fiprintf_r */
#endif

#include "strata_heap.h"

#include <errno.h>
#include <malloc.h>
#include <reent.h>
#include <stdio.h>
#include <string.h>

#ifndef HEAP_BYTES
#define HEAP_BYTES (32 * 1024)
#endif

#ifdef HEAP_LOG
/* Like printf, but it must not allocate. */
void heap_log(const char *format, ...);
#else
#define heap_log(...) ((void)0)
#endif

/* The C library may allocate before main, so the first call makes the heap. */
static strata_heap *lock_heap(struct _reent *thread) {
    static _Alignas(8) unsigned char memory[HEAP_BYTES];
    static strata_heap *heap;
    __malloc_lock(thread);
    if (heap == NULL) {
        heap = strata_heap_create(strata_heap_tlsf(), memory, sizeof memory, NULL);
    }
    return heap;
}

static void *unlock_heap_with(struct _reent *thread, void *block) {
    __malloc_unlock(thread);
    if (block == NULL) {
        thread->_errno = ENOMEM;
    }
    return block;
}

void *_memalign_r(struct _reent *thread, size_t alignment, size_t size) {
    void *block = strata_heap_allocate_aligned(lock_heap(thread), size, alignment);
    heap_log("@heap malloc %p %u %u\n", block, (unsigned)size, (unsigned)alignment);
    return unlock_heap_with(thread, block);
}

void *_malloc_r(struct _reent *thread, size_t size) {
    return _memalign_r(thread, 8, size);
}

void *_calloc_r(struct _reent *thread, size_t count, size_t size) {
    size_t total = size != 0 && count > SIZE_MAX / size ? SIZE_MAX : count * size;
    void *block = _malloc_r(thread, total);
    return block == NULL ? NULL : memset(block, 0, total);
}

void *_realloc_r(struct _reent *thread, void *block, size_t size) {
    void *resized = strata_heap_reallocate(lock_heap(thread), block, size);
    heap_log("@heap realloc %p %p %u\n", block, resized, (unsigned)size);
    return unlock_heap_with(thread, resized);
}

void _free_r(struct _reent *thread, void *block) {
    strata_heap_release(lock_heap(thread), block);
    heap_log("@heap free %p\n", block);
    __malloc_unlock(thread);
}

size_t _malloc_usable_size_r(struct _reent *thread, void *block) {
    size_t size = strata_heap_usable_size(lock_heap(thread), block);
    __malloc_unlock(thread);
    return size;
}

/* A block counts with its header, and the heap's own records are no part of the arena. */
struct mallinfo _mallinfo_r(struct _reent *thread) {
    const strata_heap *heap = lock_heap(thread);
    struct mallinfo info = {0};
    info.arena = (size_t)(strata_heap_statistic(heap, STRATA_HEAP_CAPACITY) -
                          strata_heap_statistic(heap, STRATA_HEAP_CONTROL_BYTES));
    info.ordblks = (size_t)strata_heap_statistic(heap, STRATA_HEAP_FREE_BLOCKS);
    info.usmblks = (size_t)strata_heap_statistic(heap, STRATA_HEAP_PEAK_USED);
    info.uordblks = (size_t)strata_heap_statistic(heap, STRATA_HEAP_USED);
    info.fordblks = info.arena - info.uordblks;
    __malloc_unlock(thread);
    return info;
}

void _malloc_stats_r(struct _reent *thread) {
    struct mallinfo info = _mallinfo_r(thread);
    _fiprintf_r(thread, _stderr_r(thread), "system bytes = %10u\nin use bytes = %10u\n",
                (unsigned)info.arena, (unsigned)info.uordblks);
}

/* The heap has no settings, and no memory to give back. */
int _mallopt_r(struct _reent *thread, int setting, int value) {
    (void)thread, (void)setting, (void)value;
    return 0;
}

int _malloc_trim_r(struct _reent *thread, size_t kept) {
    (void)thread, (void)kept;
    return 0;
}

/* The general allocator, under strata's own names.
 *
 * Each call behaves as its namesake in the GNU C library does, and is safe in any thread. Blocks
 * are aligned to 16 bytes; a failure sets errno; freeing leaves errno alone. Misuse stops the
 * program with a message. libstrata-malloc.so gives these calls the C library's names. */
#ifndef STRATA_MALLOC_H
#define STRATA_MALLOC_H

#include <stdbool.h>
#include <stddef.h>
#include <strata/api.h>

#ifdef __cplusplus
extern "C" {
#endif

STRATA_API void *strata_malloc(size_t size);
STRATA_API void *strata_calloc(size_t count, size_t size);

/* A size of 0 frees a block and returns NULL. A block of a first-class heap stays in that heap,
 * so only the thread that is using the heap may resize it. */
STRATA_API void *strata_realloc(void *block, size_t size);
STRATA_API void *strata_reallocarray(void *block, size_t count, size_t size);

STRATA_API void strata_free(void *block);

/* Also stops the program if the block is smaller than `size`. */
STRATA_API void strata_free_sized(void *block, size_t size);

/* Fails with EINVAL unless `alignment` is a power of two. */
STRATA_API void *strata_aligned_alloc(size_t alignment, size_t size);
STRATA_API int strata_posix_memalign(void **block, size_t alignment, size_t size);

/* Rounds `alignment` up to a power of two. */
STRATA_API void *strata_memalign(size_t alignment, size_t size);
STRATA_API void *strata_valloc(size_t size);
STRATA_API void *strata_pvalloc(size_t size);

STRATA_API size_t strata_malloc_usable_size(const void *block);

/* Returns unused memory to the system, all but `keep` bytes. Tells whether any went back. */
STRATA_API bool strata_malloc_trim(size_t keep);

typedef enum strata_malloc_option {
    /* Unused memory is kept for reuse up to this many bytes, or in proportion to the bytes in use
     * if that is more. 32 MiB at first. */
    STRATA_MALLOC_KEEP_BYTES,
    /* A block of this many bytes or more gets a mapping of its own, which is unmapped when it is
     * freed. 64 MiB at first. Blocks of up to 32 KiB never do. */
    STRATA_MALLOC_MAPPING_BYTES,
} strata_malloc_option;

/* Fails when the option is unknown. */
STRATA_API bool strata_malloc_set_option(strata_malloc_option option, size_t value);

/* The bytes that heaps and stacks can fill before the memory limit of the process's container gets
 * it killed: seven eighths of that limit, less 8 MiB. SIZE_MAX when there is none. strata_malloc is
 * not held to it; it is for choosing the limit of a first-class heap, or the size of a stack. */
STRATA_API size_t strata_container_room(void);

/* Figures for the whole process, first-class heaps included. */
typedef struct strata_malloc_statistics {
    size_t live_bytes; /* in blocks in use, or at hand in another thread */
    size_t footprint;  /* the bytes that may be resident: live, free in pages, and kept */
    size_t peak_footprint;
    size_t kept_bytes;     /* unused, and not yet returned to the system */
    size_t returned_bytes; /* returned to the system so far */
    size_t address_space;
    size_t mapping_bytes; /* in blocks that have a mapping of their own */
    size_t mapping_blocks;
    size_t heaps; /* of running threads, and first-class */
} strata_malloc_statistics;

/* Pass `sizeof *statistics`, which lets later versions add fields. Takes time in proportion to the
 * number of pages. */
STRATA_API void strata_malloc_get_statistics(strata_malloc_statistics *statistics, size_t size);

/* Writes the statistics to standard error, as STRATA_MALLOC_STATS=1 does at exit. */
STRATA_API void strata_malloc_print_statistics(void);

/* Writes the next heap profile now, for a program that was started with STRATA_MALLOC_PROFILE set.
 * Fails with EINVAL if it was not, or with the system's error. A signal handler may call it. It is
 * in libstrata-malloc only. */
STRATA_API bool strata_malloc_write_profile(void);

#ifdef __cplusplus
}
#endif

#endif

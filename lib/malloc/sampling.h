/* Choosing the allocations that a heap profile records. profile/ does the recording.
 *
 * Each thread counts down the bytes that it asks for, and the request that reaches zero is sampled.
 * A sampled block lies in a span that is marked so, which sends its release to the slow path. So
 * `free` needs no test for it, and while there is no sampler `malloc` needs none either: it
 * compares the size with a variable where it would have compared it with a constant. */
#ifndef LIB_MALLOC_SAMPLING_H
#define LIB_MALLOC_SAMPLING_H

#include "lib/malloc/thread/heap.h"

/* Each is called with no lock held. The last two may be given a block that was never `taken`. */
typedef struct {
    /* The block stands for `weight` blocks of its size. `caller` is the allocator's return address.
     */
    void (*taken)(const void *block, size_t size, double weight, const void *caller);
    void (*resized)(const void *block, size_t size);
    void (*releasing)(const void *block);
} malloc_sampler;

#pragma GCC visibility push(hidden)

/* NULL until sampling starts. */
extern const malloc_sampler *strata_sampler;

/* The largest request that a bin may serve uncounted: STRATA_BIN_MAX_SIZE, or 0 while sampling. */
extern size_t strata_uncounted_size;

/* The mean number of bytes between two samples. It may change at any time. */
extern _Atomic size_t strata_sample_period;

extern STRATA_THREAD_LOCAL size_t strata_bytes_until_sample;

/* The heap of the small sampled blocks. Its lock is held across fork, and the sampler may use it.
 */
extern strata_pages *strata_sample_heap;

#pragma GCC visibility pop

/* Fails if memory is short, or if a trace or a memory checker is already watching every block. */
bool strata_sampling_start(const malloc_sampler *sampler);

/* Counts a request, unless it reaches the next sample. The caller must then pass it on to one of
 * the two functions below. */
static inline bool sample_is_due(size_t size) {
    if (!STRATA_UNLIKELY(strata_sampler != NULL)) {
        return false;
    }
    if (size >= strata_bytes_until_sample) {
        return true;
    }
    strata_bytes_until_sample -= size;
    return false;
}

void *strata_sample_allocate(size_t size, size_t alignment, bool zeroed);

/* realloc, for a live block of a thread's heap, while sampling. `is_due` is from sample_is_due. */
void *strata_sample_resize(span *home, void *block, size_t size, bool is_due);

/* For a block in a span that is marked as sampled, before it is released. */
void strata_sample_forget(span *home, const void *block);

#endif

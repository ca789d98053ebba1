/* Stratified sampling of allocated bytes.
 *
 *     bytes asked for   |     x       |  x          |          x  |      one random point in each
 *     blocks            | a |  b  | c |d|   e   | f | g |  h  |  i  |    period; b, e and i are
 * taken
 *
 * A block that holds a point stands for that point's whole period. Every byte has the same chance,
 * so the estimates are unbiased, and they vary less than under a Poisson process. A block so large
 * that it must hold a point is left out of the stream and stands for itself, exactly. */
#include "lib/malloc/sampling.h"

#include "lib/malloc/arena/map.h"
#include "lib/malloc/block.h"
#include "lib/malloc/misuse.h"
#include "lib/malloc/pages/recut.h"
#include "lib/malloc/thread/common.h"
#include "lib/malloc/thread/registry.h"
#include "lib/malloc/thread/small.h"
#include "lib/malloc/thread/thread_heap.h"
#include "lib/os/process.h"

const malloc_sampler *strata_sampler;
size_t strata_uncounted_size = STRATA_BIN_MAX_SIZE;
_Atomic size_t strata_sample_period;
STRATA_THREAD_LOCAL size_t strata_bytes_until_sample;
strata_pages *strata_sample_heap;

/* The period that holds the thread's next point. All zero in a new thread. */
static STRATA_THREAD_LOCAL struct {
    uint64_t seed;
    size_t period;
    size_t after_point;
    size_t exact_size; /* at least the distance between the last point and the next */
} stratum;

bool strata_sampling_start(const malloc_sampler *sampler) {
    strata_pages *own = strata_thread_heap_enter();
    if (own == NULL) {
        return false;
    }
    bool is_observed = own->observed;
    strata_thread_heap_leave(own);
    strata_sample_heap = is_observed ? NULL : strata_registry_create_unowned();
    if (strata_sample_heap == NULL) {
        return false;
    }
    strata_sample_heap->holds_samples = true;
    atomic_thread_fence(memory_order_seq_cst);
    strata_sampler = sampler;
    strata_uncounted_size = 0;
    return true;
}

static void choose_next_point(void) {
    size_t period = atomic_load_explicit(&strata_sample_period, memory_order_relaxed);
    stratum.seed = stratum.seed * 6364136223846793005U + 1442695040888963407U; /* Knuth's MMIX */
    size_t offset = 1 + (size_t)(stratum.seed >> 16) % period;
    strata_bytes_until_sample = stratum.after_point + offset;
    stratum.after_point = period - offset;
    stratum.exact_size = stratum.period + period;
    stratum.period = period;
}

/* Counts a request that is due, and returns how many blocks of its size it stands for. That may be
 * 0 for a thread's first request, which is due only because no point had been chosen. */
static double weigh(size_t size) {
    if (stratum.period == 0) {
        stratum.seed = strata_os_seed();
        choose_next_point();
    }
    if (size >= stratum.exact_size) {
        return 1;
    }
    size_t represented = 0;
    size_t left = size;
    while (left >= strata_bytes_until_sample) {
        left -= strata_bytes_until_sample;
        represented += stratum.period;
        choose_next_point();
    }
    strata_bytes_until_sample -= left;
    return represented == 0 ? 0 : (double)represented / (double)size;
}

static void *take_small(size_t size, size_t alignment) {
    unsigned size_class = aligned_class(size, alignment);
    strata_bin bin = {.first = strata_common_take(strata_sample_heap, size_class, 1).first,
                      .key = strata_seal_key(size_class)};
    void *block = NULL;
    if (bin.first != NULL && !strata_bin_pop(&bin, &block)) {
        strata_misuse_damaged(bin.first);
    }
    return block;
}

/* A large block is marked where it lies. A small one is in a thread's page only if the sample heap
 * had no memory, and then it goes unrecorded. */
static void *record(void *block, size_t size, double weight, const void *caller) {
    span *home = block != NULL && weight > 0 ? home_of(map_get(block), block) : NULL;
    if (home != NULL && home->kind != SPAN_PAGE) {
        home->sampled = true;
    }
    if (home != NULL && home->sampled) {
        strata_sampler->taken(block, size, weight, caller);
    }
    return block;
}

void *strata_sample_allocate(size_t size, size_t alignment, bool zeroed) {
    double weight = weigh(size);
    void *block = weight > 0 && is_small(size, alignment) ? take_small(size, alignment) : NULL;
    if (block == NULL) {
        block_request request = {.size = size, .alignment = alignment, .zeroed = zeroed};
        block = strata_block_allocate(NULL, &request);
    } else if (zeroed) {
        small_cleared(block, size);
    }
    return record(block, size, weight, __builtin_return_address(0));
}

void strata_sample_forget(span *home, const void *block) {
    strata_sampler->releasing(block);
    if (home->kind != SPAN_PAGE) {
        home->sampled = false;
    }
}

/* A resize counts as a release and a new allocation. If the system refuses it, the old block stays
 * live but has lost its sample. */
void *strata_sample_resize(span *home, void *block, size_t size, bool is_due) {
    double weight = is_due ? weigh(size) : 0;
    /* It gets the usual slack. Otherwise it would move again sooner, and a stream of requests that
     * depends on where the points fell biases the estimates. */
    size_t wanted = size + block_slack(block_usable_size(home), size);
    void *moved =
        weight > 0 && wanted <= MAX_SMALL_SIZE ? take_small(wanted, BLOCK_ALIGNMENT) : NULL;
    if (moved != NULL) {
        memcpy(moved, block, smaller(block_usable_size(home), size));
        strata_block_release(NULL, home, block);
    } else {
        if (home->sampled) {
            strata_sample_forget(home, block);
        }
        moved = strata_block_resize(home, block, size);
    }
    return record(moved, size, weight, __builtin_return_address(0));
}

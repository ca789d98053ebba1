/* Recutting a page: record which of its blocks survive, format the same memory for the new size,
 * and list each new block that no survivor overlaps. recut.h has the picture and the invariants. */
#include "lib/malloc/pages/recut.h"

#include "lib/malloc/arena/arena.h"
#include "lib/malloc/pages/holes.h"
#include "lib/os/memory.h"

/* A heap recuts pages once the sparse ones hold this much, and an eighth of its memory. */
#define LEAST_SPARSE_BYTES (8 * MIB)

/* A class keeps this much for itself. Its pages have then reached their full size. */
#define LEAST_DONOR_BYTES MIB

/* A page is recut if this fraction of the new blocks can be expected to be free. */
#define LEAST_YIELD 0.4

enum { MOST_SURVIVORS = 4096, RECORDS_PER_BATCH = 256, PAGES_TRIED = 4 };

typedef struct survivors {
    union {
        span *page;             /* the recut one */
        struct survivors *next; /* while it is unused */
    };
    _Atomic uint64_t words[MOST_SURVIVORS / 64]; /* a bit for each block of the former page */
} survivors;

/* ---- Records, under the arena's lock ---- */

static survivors *unused_records;

static void destroy_record(survivors *record) {
    record->next = unused_records;
    unused_records = record;
}

static survivors *create_record(void) {
    if (unused_records == NULL) {
        survivors *batch = strata_os_map(RECORDS_PER_BATCH * sizeof *batch, 0);
        for (size_t i = 0; batch != NULL && i < RECORDS_PER_BATCH; i++) {
            destroy_record(&batch[i]);
        }
    }
    survivors *record = unused_records;
    if (record != NULL) {
        unused_records = record->next;
    }
    return record;
}

/* ---- Survivors ---- */

static uint64_t word_of(const span *former, size_t number) {
    return atomic_load_explicit(&former->survivors->words[number / 64], memory_order_relaxed);
}

static void set_word(const span *former, size_t number, uint64_t word) {
    atomic_store_explicit(&former->survivors->words[number / 64], word, memory_order_relaxed);
}

/* The first survivor from `number` on, or `end` if there is none before that. */
static size_t next_survivor(const span *former, size_t number, size_t end) {
    for (; number < end; number = round_down(number, 64) + 64) {
        uint64_t bits = word_of(former, number) >> number % 64;
        if (bits != 0) {
            return smaller(number + (size_t)__builtin_ctzll(bits), end);
        }
    }
    return end;
}

bool strata_recut_is_survivor(const span *former, const void *block) {
    uint32_t offset = (uint32_t)((const char *)block - former->start);
    uint32_t number = offset / former->block_size;
    return offset % former->block_size == 0 && number < former->capacity &&
           (word_of(former, number) >> number % 64 & 1) != 0;
}

/* The last block answers for the waste after it, so that any survivor keeps the page alive. */
static uint32_t block_around(const span *page, size_t offset) {
    return (uint32_t)smaller((uint32_t)offset / page->block_size, page->capacity - 1);
}

bool strata_recut_is_blocked(const span *page, size_t offset) {
    const span *former = page->former;
    bool is_last = offset + (size_t)2 * page->block_size > page->size;
    uint32_t last_byte = (uint32_t)(is_last ? page->size : offset + page->block_size) - 1;
    size_t end = smaller(last_byte / former->block_size + 1, former->capacity);
    return next_survivor(former, (uint32_t)offset / former->block_size, end) < end;
}

uint64_t strata_recut_ambiguous_slices(const span *page) {
    const span *former = page->former;
    uint64_t slices = 0;
    for (size_t number = next_survivor(former, 0, former->capacity); number < former->capacity;
         number = next_survivor(former, number + 1, former->capacity)) {
        uint32_t offset = (uint32_t)number * former->block_size;
        slices |= (uint64_t)(offset % page->block_size == 0) << offset / SLICE_BYTES;
    }
    return slices;
}

static void add_if_unblocked(remote_batch *chain, size_t number) {
    if (!strata_recut_is_blocked(chain->page, number * chain->page->block_size)) {
        strata_free_block *block = block_at(chain->page, number);
        strata_block_seal(block, chain->first, strata_seal_key(chain->page->size_class));
        chain->first = block;
        chain->last = chain->count++ == 0 ? block : chain->last;
    }
}

static void release_survivor(span *former, const strata_free_block *block, remote_batch *freed) {
    uint32_t offset = (uint32_t)((const char *)block - former->start);
    uint32_t number = offset / former->block_size;
    set_word(former, number, word_of(former, number) & ~((uint64_t)1 << number % 64));
    page_set_used(former, page_used(former) - 1);
    size_t last = block_around(freed->page, offset + former->block_size - 1);
    for (size_t each = block_around(freed->page, offset); each <= last; each++) {
        add_if_unblocked(freed, each);
    }
}

static strata_pages *lock_owner(const span *page) {
    for (;;) {
        strata_pages *owner = atomic_load_explicit(&page->owner, memory_order_acquire);
        lock(&owner->lock);
        if (span_owner(page) == owner) {
            return owner;
        }
        unlock(&owner->lock); /* The page has just been adopted. */
    }
}

remote_batch strata_recut_release(const remote_batch *chain) {
    span *former = chain->page;
    remote_batch freed = {.page = former->survivors->page};
    strata_pages *owner = lock_owner(freed.page);
    const strata_free_block *block = chain->first;
    for (uint32_t left = chain->count; left > 0; left--) {
        const strata_free_block *next =
            left > 1 ? next_sealed(block, strata_seal_key(former->size_class)) : NULL;
        release_survivor(former, block, &freed);
        block = next;
    }
    freed.page->blocked -= (uint16_t)freed.count;
    if (page_used(former) == 0) {
        strata_page_map(freed.page);
    }
    unlock(&owner->lock);
    return freed;
}

/* ---- Changing a page ---- */

static void destroy_records(span *unused, survivors *record) {
    lock(&strata_arena.lock);
    strata_span_destroy(unused);
    destroy_record(record);
    unlock(&strata_arena.lock);
}

void strata_recut_forget_former(span *page) {
    destroy_records(page->former, page->former->survivors);
    page->former = NULL;
}

/* A descriptor for the same memory, with `former` linked to it; NULL on failure. */
static span *create_successor(strata_pages *heap, span *former) {
    lock(&strata_arena.lock);
    survivors *record = strata_span_reserve(1) ? create_record() : NULL;
    span *page = record != NULL ? strata_span_create(former->start, former->size) : NULL;
    unlock(&strata_arena.lock);
    if (page != NULL) {
        record->page = page;
        former->survivors = record;
        page->former = former;
        span_set_owner(page, heap);
    }
    return page;
}

/* Takes the page's remote list for good. Fails if a notice for the page is on its way. */
static bool close_remote_list(span *page, uint64_t *remote) {
    *remote = atomic_load(&page->remote);
    while (!(*remote & REMOTE_NOTICED)) {
        if (atomic_compare_exchange_weak(&page->remote, remote, REMOTE_RECUT)) {
            return true;
        }
    }
    return false;
}

static void find_survivors(span *former, uint64_t remote) {
    /* The lists lead all over the page, so fetching it in order first saves most of the waiting. */
    for (size_t number = 0; page_vacant(former) == 0 && number < former->carved; number++) {
        __builtin_prefetch(block_at(former, number));
    }
    block_set free = {0};
    strata_holes_add_vacant(&free, former);
    block_set_add_range(&free, former->carved, round_up(former->capacity, 64));
    uint32_t listed = block_set_add_list(&free, former, former->free) +
                      block_set_add_list(&free, former, remote_first(former, remote));
    for (size_t number = 0; number < former->capacity; number += 64) {
        set_word(former, number, ~free.words[number / 64]);
    }
    page_set_used(former, former->carved - listed - page_vacant(former));
}

/* Makes a page the former one of a new descriptor, which it returns; NULL on failure. */
static span *succeed(strata_pages *heap, span *former) {
    span *page = create_successor(heap, former);
    uint64_t remote = 0;
    if (page == NULL) {
        return NULL;
    }
    if (!close_remote_list(former, &remote)) {
        destroy_records(page, former->survivors);
        return NULL;
    }
    strata_page_withdraw(heap, former);
    span_set_owner(former, NULL);
    find_survivors(former, remote);
    return page;
}

static span *recut(strata_pages *heap, span *donor, unsigned size_class) {
    span *page = donor;
    if (donor->former != NULL) {
        strata_page_withdraw(heap, donor);
    } else if ((page = succeed(heap, donor)) == NULL) {
        return NULL;
    }
    strata_page_format(heap, page, size_class);
    remote_batch free = {.page = page};
    for (size_t number = page->capacity; number-- > 0;) {
        add_if_unblocked(&free, number);
    }
    page->free = free.first;
    page->carved = page->capacity;
    page->blocked = (uint16_t)(page->capacity - free.count);
    page_set_used(page, page->blocked);
    strata_page_map(page);
    strata_page_enrol(heap, page);
    return free.count > 0 ? page : NULL;
}

/* ---- Choosing one ---- */

/* The chance that a new block meets no survivor, if those lie at random. */
static double expected_yield(const span *page, size_t survivor_count, size_t block_size) {
    double yield = 1;
    double chance = 1 - (double)survivor_count / page->capacity;
    for (size_t met = (block_size + page->block_size / 2) / page->block_size + 1; met > 0;
         met /= 2) {
        yield *= met % 2 == 1 ? chance : 1;
        chance *= chance;
    }
    return yield;
}

/* A page that has been recut can be recut again when it holds nothing but its survivors. */
static bool is_worth_recutting(const span *page, size_t block_size) {
    uint64_t remote = atomic_load(&page->remote);
    uint32_t live = page_used(page) - remote_count(remote) - page_vacant(page);
    if ((remote & REMOTE_NOTICED) || live == 0 || page->size < 8 * block_size) {
        return false;
    }
    if (page->former != NULL) {
        return live == page->blocked &&
               expected_yield(page->former, page_used(page->former), block_size) >= LEAST_YIELD;
    }
    return page->capacity <= MOST_SURVIVORS && page->carved == page->capacity &&
           expected_yield(page, live, block_size) >= LEAST_YIELD;
}

static span *donor_in(const class_pages *pages, size_t block_size) {
    span *page = pages->page_bytes > LEAST_DONOR_BYTES ? pages->groups[GROUP_SPARSE] : NULL;
    for (int tried = 0; page != NULL && tried < PAGES_TRIED; page = page->next, tried++) {
        if (is_worth_recutting(page, block_size)) {
            return page;
        }
    }
    return NULL;
}

static bool has_warm_memory(size_t size) {
    lock(&strata_arena.lock);
    bool found = strata_span_set_fit(&strata_arena.warm, size) != NULL;
    unlock(&strata_arena.lock);
    return found;
}

span *strata_recut_page(strata_pages *heap, unsigned size_class, size_t size) {
    if (heap->sparse_bytes < larger(LEAST_SPARSE_BYTES, heap_footprint(heap) / 8) ||
        heap->first_class || heap->observed) {
        return NULL;
    }
    for (unsigned tried = 0; tried < CLASS_COUNT; tried++) {
        span *donor = donor_in(&heap->classes[heap->donor_class], size_of_class(size_class));
        if (donor != NULL) {
            return has_warm_memory(size) ? NULL : recut(heap, donor, size_class);
        }
        heap->donor_class = (heap->donor_class + 1) % CLASS_COUNT;
    }
    return NULL;
}

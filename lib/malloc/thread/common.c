#include "lib/malloc/thread/common.h"

#include "lib/malloc/misuse.h"
#include "lib/malloc/pages/page.h"
#include "lib/malloc/thread/remote.h"

/* A thread that holds this much of a class, in this many blocks, gets pages of its own. */
#define OWN_PAGE_BYTES (8 * KIB)
enum { OWN_PAGE_BLOCKS = 8 };

/* Larger blocks go straight back when they are freed, until the thread proves to be busy with them.
 */
#define ALWAYS_BINNED_BYTES ((size_t)256)

#define CACHE_LINE_BYTES ((size_t)64)

_Atomic(strata_pages *) strata_common_heap;

bool strata_common_lends(const strata_pages *heap, unsigned size_class) {
    size_t held = heap->loans.held[size_class];
    return heap->borrows &&
           (held < OWN_PAGE_BLOCKS || held * size_of_class(size_class) < OWN_PAGE_BYTES);
}

/* Batches of small blocks grow with the loan. The smallest come in whole cache lines, which keeps
 * threads from writing to the same one. */
static size_t batch_for(size_t held, size_t block_size) {
    if (block_size > ALWAYS_BINNED_BYTES) {
        return 1;
    }
    size_t count = held / 4 + 1;
    return block_size < CACHE_LINE_BYTES ? round_up(count, 4) : count;
}

block_chain strata_common_take(strata_pages *common, unsigned size_class, size_t count) {
    lock(&common->lock);
    strata_remote_settle(common);
    span *page = strata_page_fullest(common, size_class);
    page = page != NULL ? page : strata_page_create(common, size_class);
    block_chain chain = {0};
    if (page != NULL) {
        chain = strata_page_take_few(common, page, count);
    }
    unlock(&common->lock);
    return chain;
}

void *strata_common_borrow(strata_pages *heap, unsigned size_class, bool *is_untouched) {
    uint16_t *held = &heap->loans.held[size_class];
    uint8_t *trips = &heap->loans.trips[size_class];
    strata_bin *bin = &heap->bins[size_class];
    size_t block_size = size_of_class(size_class);
    block_chain chain =
        strata_common_take(strata_common_heap, size_class, batch_for(*held, block_size));
    *held += (uint16_t)chain.count;
    *trips += *trips < UINT8_MAX;
    *is_untouched = chain.is_untouched;
    bin->first = chain.first;
    void *block = NULL;
    strata_bin_pop(bin, &block);
    bool is_binned = block_size <= ALWAYS_BINNED_BYTES || *trips == UINT8_MAX;
    bin->room = is_binned ? *held : 0;
    return block;
}

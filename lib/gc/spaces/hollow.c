/* Gives back the system pages that lie wholly in free cells of blocks that are still in use. A
 * space whose objects cannot move has no other way to recover a block that one object holds. */
#include "lib/gc/spaces/pool.h"
#include "lib/os/memory.h"

/* Each page costs a system call now and a fault later, and splits its huge page. So nothing is done
 * unless free cells are one part in this many of the space, and at least LEAST_IDLE. */
enum { IDLE_DIVISOR = 4 };
#define LEAST_IDLE (4 * GC_MIB)

static bool is_page_free(const gc_blocks *blocks, size_t number, size_t offset, size_t page) {
    const gc_block *block = &blocks->table[number];
    size_t first = cell_number(block, (void *)offset);
    size_t end = cell_number(block, (void *)(offset + page - 1)) + 1;
    return bits_find(blocks->rows[number].live, first, end, true) == end;
}

/* Neighbouring pages go in one call, even across blocks: `pending` is the range so far. The lists
 * run from high addresses to low, and so does this. */
static void hollow_block(gc_blocks *blocks, size_t number, address_range *pending) {
    size_t page = strata_os_page_size();
    uint8_t *hollow_pages = &blocks->rows[number].hollow_pages;
    for (size_t index = BLOCK_BYTES / page; index-- > 0;) {
        if ((*hollow_pages >> index & 1) != 0 ||
            !is_page_free(blocks, number, index * page, page)) {
            continue;
        }
        *hollow_pages |= 1 << index;
        char *start = block_start(blocks, number) + index * page;
        if (start + page != pending->start) {
            strata_gc_pager_discard(&blocks->pager, *pending);
            pending->end = start + page;
        }
        pending->start = start;
    }
}

void strata_gc_blocks_hollow(gc_blocks *blocks) {
    size_t idle_bytes = 0;
    for (size_t kind = 0; kind < KIND_COUNT; kind++) {
        for (size_t size_class = 0; size_class < CLASS_COUNT; size_class++) {
            idle_bytes += blocks->partial_bytes[kind][size_class];
        }
    }
    if (idle_bytes < size_max(LEAST_IDLE, blocks_used_bytes(blocks) / IDLE_DIVISOR)) {
        return;
    }
    address_range pending = {blocks->start, blocks->start};
    for (size_t kind = 0; kind < KIND_COUNT; kind++) {
        for (size_t size_class = 0; size_class < CLASS_COUNT; size_class++) {
            for (size_t link = blocks->partial[kind][size_class]; link != 0;
                 link = blocks->rows[link - 1].next_partial) {
                hollow_block(blocks, link - 1, &pending);
            }
        }
    }
    strata_gc_pager_discard(&blocks->pager, pending);
}

/* Inner blocks, merged into their routine's activation record.
 *
 * Two blocks are live together only if one is inside the other. So each block's variables follow
 * those of the block around it, as on a stack, and siblings lie over each other:
 *
 *     declare a ... declare b ... end;  declare c, d ... end  end        | a | b |
 *                                                                            | c | d |
 *
 * The record needs the deepest nest, and not the sum. Entering a block then costs nothing. */
#include "pascal/plan/planner.h"

#include <stb/stb_ds.h>

/* Where the variables of each block end, so far. An stb_ds table. */
typedef struct block_end {
    const statement *key;
    uint64_t value;
} block_end;

static uint64_t first_free(block_end **ends, const statement *block, uint64_t area_start) {
    for (; block != NULL; block = block->enclosing) {
        uint64_t end = hmget(*ends, block);
        if (end != 0) {
            return end;
        }
    }
    return area_start;
}

/* The slots come in the order of the text, so a block's own are placed before any inner one's. */
bool place_block_variables(const compilation *job, routine_plan *planned) {
    uint64_t start = planned->record.size;
    block_end *ends = NULL;
    bool fits = true;
    FOR_EACH(each, planned->slots) {
        if (each->home == HOME_RECORD && each->section == SECTION_BLOCKS) {
            strata_extent nest = {first_free(&ends, each->block, start), 1};
            fits &= strata_layout_append(&nest, slot_extent(job, each), &each->offset) &&
                    strata_layout_overlay(&planned->record, nest);
            hmput(ends, each->block, nest.size);
        }
    }
    hmfree(ends);
    return fits;
}

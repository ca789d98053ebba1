/* The layout of each activation record, and the size of the machine's frame. */
#include "pascal/plan/planner.h"

#include "pascal/base/limits.h"

#include <stb/stb_ds.h>

enum { LARGE_FRAME_BYTES = 4096, FRAME_OVERHEAD_BYTES = 128 };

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

/* A block's variables follow those of the block around it, so siblings overlap. */
static bool place_in_block(const compilation *job, block_end **ends, slot *placed, uint64_t start) {
    strata_extent within = {first_free(ends, placed->block, start), 1};
    bool fits = strata_layout_append(&within, slot_extent(job, placed), &placed->offset);
    hmput(*ends, placed->block, within.size);
    return fits && strata_layout_overlay(&placed->owner_plan->record, within);
}

/* The shared space starts and ends on a word, as the union that spells it in C does. */
static slot **place_section(compilation *job, routine_plan *planned, section wanted,
                            slot **next_field) {
    bool is_padded = wanted == SECTION_BLOCKS || wanted == SECTION_BLOCKS + 1;
    bool fits = !is_padded || strata_layout_finish(&planned->record);
    uint64_t start = planned->record.size;
    block_end *ends = NULL;
    FOR_EACH(each, planned->slots) {
        if (each->home != HOME_RECORD || each->section != wanted) {
            continue;
        }
        fits &= wanted == SECTION_BLOCKS
                    ? place_in_block(job, &ends, each, start)
                    : strata_layout_append(&planned->record, slot_extent(job, each), &each->offset);
        planned->record_holds_pointer |= holds_pointer(each);
        *next_field++ = each;
    }
    hmfree(ends);
    if (!fits) {
        planned->record.size = LIMIT_STORAGE_BYTES + 1;
    }
    return next_field;
}

void plan_record(compilation *job, const routine *owner) {
    routine_plan *planned = plan_of(job, owner);
    if (planned->record_home == RECORD_NONE) {
        return;
    }
    planned->record =
        (strata_extent){0, known_shape(job, job->plan->address_type)->extent.alignment};
    planned->fields =
        arena_allocate(&job->memory, ((size_t)planned->slot_count + 1) * sizeof(slot *));
    slot **next_field = planned->fields;
    for (section each = 0; each < SECTION_COUNT; each++) {
        next_field = place_section(job, planned, each, next_field);
    }
    strata_layout_finish(&planned->record);
}

void plan_frame(compilation *job, const routine *owner) {
    routine_plan *planned = plan_of(job, owner);
    uint64_t total = planned->record_home == RECORD_NATIVE ? planned->record.size : 0;
    uint64_t in_memory = total;
    FOR_EACH(each, planned->slots) {
        if (each->home <= HOME_ROOT && total <= LIMIT_STORAGE_BYTES) {
            total += slot_extent(job, each).size;
            in_memory += each->is_defined_by_step ? 0 : slot_extent(job, each).size;
        }
    }
    if (total > LIMIT_STORAGE_BYTES || planned->record.size > LIMIT_STORAGE_BYTES) {
        report(job, owner->symbol->identifier.where, "its variables pass the limit of 1 TiB");
    }
    planned->frame_bytes = total + FRAME_OVERHEAD_BYTES;
    planned->is_large = in_memory > LARGE_FRAME_BYTES;
}

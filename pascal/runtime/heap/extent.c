#include "pascal/runtime/heap/block.h"
#include "pascal/runtime/heap/extent_table.h"
#include "pascal/runtime/heap/heap_kind.h"
#include "pascal/runtime/heap/variable_table.h"
#include "pascal/runtime/state.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* No system puts a program's storage below this. */
enum { LOWEST_ADDRESS = 1 << 20 };

enum { TAG_GUESSES = 1024 };

pas_recent_extent pas_recent[2][PAS_RECENT_EXTENTS];
pas_extent pas_ended[PAS_ENDED_EXTENTS];

static const pas_extent nothing = {.kind = PAS_NO_EXTENT};

void pas_start_extents(void) {
    if (pas_running.program->has_extents && pas_running.program->checks) {
        pas_catch_bad_addresses();
    }
}

/* A string's closing null belongs to it. */
pas_extent pas_block_extent(const pas_block *block) {
    pas_extent whole = {pas_block_pointer(block), block->bytes, block->kind, PAS_NO_SITE};
    if (!pas_is_block(whole.kind)) {
        const pas_counted *head = (const pas_counted *)(block + 1);
        whole.start = pas_items(whole.start);
        whole.bytes *= (uint64_t)head->length + (whole.kind == PAS_STRING_ITEMS);
    }
    return whole;
}

static pas_extent in_block(pas_pointer pointer) {
    const pas_block *block = pas_block_before((uintptr_t)pas_address(pointer));
    if (block == NULL) {
        return nothing;
    }
    pas_extent found = pas_block_extent(block);
    bool has_its_tag = pas_tag_of(pointer) == 0 || pas_tag_of(pointer) == pas_tag_of(found.start);
    bool is_inside = pas_distance(found.start, pas_address(pointer)) <= found.bytes;
    return has_its_tag && is_inside ? found : nothing;
}

static pas_extent in_variable(pas_pointer pointer) {
    const pas_variable *found = pas_variable_around(pointer);
    return found != NULL ? (pas_extent){found->start, found->bytes, found->kind, found->site}
                         : nothing;
}

pas_extent pas_extent_of(pas_pointer pointer) {
    uintptr_t tag = pas_tag_of(pointer);
    if (tag == PAS_TRUSTED_TAG) {
        return (pas_extent){pas_tagged(NULL, tag), (uint64_t)1 << PAS_TAG_SHIFT, PAS_ELSEWHERE,
                            PAS_NO_SITE};
    }
    pas_extent found = tag < PAS_FIRST_VARIABLE_TAG ? in_block(pointer) : nothing;
    return found.kind != PAS_NO_EXTENT || pas_has_block_tag(pointer) ? found : in_variable(pointer);
}

pas_header *pas_header_behind(pas_pointer pointer) {
    if (!pas_has_block_tag(pointer) || in_block(pointer).kind == PAS_NO_EXTENT) {
        return NULL;
    }
    return &pas_block_before((uintptr_t)pas_address(pointer))->header;
}

static void remember(pas_extent found, bool writes) {
    if (found.kind <= PAS_ARRAY_ITEMS) {
        size_t head_bytes = pas_is_block(found.kind) ? 0 : sizeof(pas_counted);
        pas_block_of((pas_pointer)((uintptr_t)found.start - head_bytes))->was_cached = true;
    }
    size_t row = pas_tag_of(found.start) % PAS_RECENT_EXTENTS;
    pas_recent[false][row] = (pas_recent_extent){(uintptr_t)found.start, found.bytes};
    if (writes || found.kind < PAS_CONSTANT) {
        pas_recent[true][row] = pas_recent[false][row];
    }
}

/* A loop passes the same variables again and again. A guess is right if the cache agrees. */
uintptr_t pas_tag_at(const void *address) {
    static uint16_t guesses[TAG_GUESSES];
    uint16_t *guess = &guesses[(uintptr_t)address / sizeof(uint32_t) % TAG_GUESSES];
    if (*guess != 0 && pas_is_recent(pas_tagged(address, *guess), address, 1, true)) {
        return *guess;
    }
    pas_extent found = pas_extent_of((pas_pointer)address);
    if (found.kind == PAS_NO_EXTENT) {
        return (uintptr_t)address >= LOWEST_ADDRESS ? PAS_TRUSTED_TAG : 0;
    }
    *guess = found.kind < PAS_CONSTANT ? (uint16_t)pas_tag_of(found.start) : 0;
    remember(found, false);
    return pas_tag_of(found.start);
}

pas_pointer pas_item_pointer(pas_pointer counted, const void *place, int64_t item_bytes) {
    if (counted == NULL) {
        return (pas_pointer)((uintptr_t)place - sizeof(pas_counted));
    }
    const pas_counted *head = pas_head(counted);
    pas_pointer within =
        head->references == PAS_NOT_COUNTED
            ? pas_constant_pointer(pas_items(counted), (head->length + 1) * item_bytes)
            : pas_block_pointer(pas_block_of(counted));
    return pas_moved_to(within, place);
}

int64_t pas_untagged_bits(pas_pointer pointer) {
    uintptr_t address = (uintptr_t)pas_address(pointer);
    bool is_address = pas_tag_of(pointer) <= PAS_TRUSTED_TAG && address >= LOWEST_ADDRESS &&
                      (pas_has_zone(address) || pas_tag_of(pointer) == PAS_TRUSTED_TAG);
    return (int64_t)(is_address ? address : (uintptr_t)pointer);
}

/* Where one variable ends and the next starts, the address might be meant for either. */
pas_pointer pas_adopted_pointer(int64_t bits) {
    pas_pointer pointer = (pas_pointer)bits;
    if (pas_tag_of(pointer) != 0 || bits < LOWEST_ADDRESS) {
        return pointer;
    }
    pas_extent found = pas_extent_of(pointer);
    bool is_on_border = found.kind >= PAS_VARIABLE && pas_address(found.start) == pointer &&
                        pas_variable_around((pas_pointer)(bits - 1)) != NULL;
    return is_on_border ? pointer : pas_tagged(pointer, pas_tag_of(found.start));
}

/* An address with no tag and in no extent may still be of some variable, or of the C library's.
 * It is no good if it lies among the heap's blocks, or where nothing is mapped. */
static pas_extent unknown_page(pas_pointer pointer) {
    uintptr_t address = (uintptr_t)pointer;
    uintptr_t bytes = (uintptr_t)sysconf(_SC_PAGESIZE);
    void *page = (void *)(address - address % bytes);
    unsigned char resident = 0;
    bool is_good = pas_tag_of(pointer) == 0 && pas_block_before(address) == NULL &&
                   mincore(page, bytes, &resident) == 0;
    return is_good ? (pas_extent){page, 2 * bytes, PAS_ELSEWHERE, PAS_NO_SITE} : nothing;
}

void pas_find_reach(pas_at at, pas_pointer pointer, uint64_t offset, uint64_t bytes, bool writes) {
    pas_pointer place = (pas_pointer)((uintptr_t)pointer + offset);
    pas_extent found = pas_extent_of(place);
    if (found.kind == PAS_NO_EXTENT) {
        found = unknown_page(place);
    }
    bool fits = found.kind == PAS_ELSEWHERE ||
                pas_distance(found.start, pas_address(place)) + bytes <= found.bytes;
    if (pointer == NULL || found.kind == PAS_NO_EXTENT || !fits ||
        pas_tag_of(place) != pas_tag_of(pointer)) {
        pas_fault_reach(at, pointer, offset, bytes);
    }
    if (writes && found.kind == PAS_CONSTANT) {
        pas_note_constant_use(at);
        return;
    }
    remember(found, writes);
}

void pas_look_up(pas_pointer pointer, uint64_t offset) {
    pas_extent found = pas_extent_of((pas_pointer)((uintptr_t)pointer + offset));
    if (found.kind != PAS_NO_EXTENT) {
        remember(found, false);
    }
}

void pas_check_node_alone(pas_at at, pas_pointer pointer, uint64_t offset, int64_t bytes,
                          bool writes) {
    pas_check_node(at, pointer, (void *)((uintptr_t)pas_address(pointer) + offset), bytes, writes);
}

int64_t pas_find_bytes_left(pas_at at, pas_pointer pointer, const void *place) {
    if (pointer == NULL) {
        return PAS_BEHIND_NIL;
    }
    /* The cache has a variable's exact size, where a string may have grown since. */
    if (pas_tag_of(pointer) >= PAS_FIRST_VARIABLE_TAG && pas_is_recent(pointer, place, 1, true)) {
        const pas_recent_extent *recent = pas_recent_for(pointer, true);
        return (int64_t)(recent->start + recent->bytes - (uintptr_t)pas_moved_to(pointer, place));
    }
    pas_pointer moved = pas_moved_to(pointer, place);
    pas_extent found = pas_extent_of(moved);
    if (found.kind == PAS_CONSTANT) {
        pas_note_constant_use(at);
    }
    if (found.kind == PAS_VARIABLE) {
        remember(found, false);
    }
    if (found.kind != PAS_NO_EXTENT) {
        return (int64_t)(found.bytes - pas_distance(found.start, place));
    }
    if (pas_tag_of(pointer) == 0) {
        return unknown_page(moved).kind != PAS_NO_EXTENT ? INT64_MAX : PAS_OUTSIDE;
    }
    if (pas_extent_of(pointer).kind == PAS_NO_EXTENT && !pas_has_strayed(pointer)) {
        pas_fault_reach(at, pointer, 0, 1);
    }
    return PAS_OUTSIDE;
}

void pas_check_characters(pas_at at, pas_pointer pointer, const void *place, int64_t most) {
    int64_t available = pas_bytes_left(at, pointer, place);
    if (available <= 0) {
        pas_fault_reach(at, pointer, pas_distance(pointer, place), 1);
    }
    if (available < most && strnlen(place, (size_t)available) == (size_t)available) {
        pas_fault_unended(at, pas_extent_of(pas_moved_to(pointer, place)));
    }
}

void pas_check_extent(pas_at at, pas_pointer pointer, const void *place) {
    if (pas_bytes_left(at, pointer, place) == PAS_OUTSIDE) {
        pas_fault_reach(at, pointer, pas_distance(pointer, place), 1);
    }
}

#include "pascal/runtime/heap/block.h"

#include "pascal/runtime/heap/block_map.h"
#include "pascal/runtime/heap/explicit.h"
#include "pascal/runtime/heap/extent_table.h"
#include "pascal/runtime/heap/heap_kind.h"
#include "pascal/runtime/state.h"

#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* A block this large is zeroed by the system, so the pages that go unused take no memory. */
enum { LAZILY_ZEROED_BYTES = 32 << 20 };
/* The page allocator's sizes are multiples of this. */
enum { GRAIN_BYTES = 16 };

bool pas_returnnilifgrowheapfails;
uint64_t pas_blocks_tagged;

/* What the fast paths need to know of the program. The first block finds it out. */
static bool has_fast_path; /* blocks need nothing but the page allocator */
/* Whoever counts or draws the blocks knows each by the size that it was made with. */
static bool grows_unseen;
static uintptr_t tag_mask;

/* The block that reallocmem last saw, or null. Each growing block ends in `give`, which clears
 * this. */
static struct {
    pas_pointer start;
    uint64_t capacity;
} last_grown;

/* A growing block has one of four sizes in each doubling, so growing by steps takes linear time. */
PAS_INLINE uint64_t capacity_for(pas_extent_kind kind, uint64_t bytes) {
    if (bytes <= PAS_SMALLEST_OBJECT) {
        return PAS_SMALLEST_OBJECT;
    }
    uint64_t step = kind == PAS_GROWING_BLOCK ? (uint64_t)1 << (61 - __builtin_clzll(bytes)) : 1;
    return (bytes + step - 1) & -step;
}

static bool is_plainly_on_pages(void) {
    return !pas_running.program->is_watched && pas_pages != NULL;
}

static void learn_of_program(void) {
    const pas_program *program = pas_running.program;
    has_fast_path =
        is_plainly_on_pages() && program->tracer == NULL && !program->heap_kind->is_collected;
    grows_unseen = !program->stats && !program->leaks && !program->trace &&
                   !program->counts_objects && program->tracer == NULL;
    tag_mask = program->has_tags ? UINTPTR_MAX : 0;
}

/* Whether a block of this size takes the fast path, whose capacity is `bytes` in whole grains. */
PAS_INLINE bool is_quick(uint64_t bytes) {
    return PAS_USUALLY(bytes - 1 < STRATA_BIN_MAX_SIZE - sizeof(pas_block) && has_fast_path);
}

/* Fields are stored together: a processor cannot forward a byte to a load of the whole word. */
PAS_INLINE void store_head(pas_block *block, pas_extent_kind kind, bool was_cached,
                           uint64_t bytes) {
    union {
        uint64_t word;
        pas_block fields;
    } head = {0};
    head.fields.kind = kind;
    head.fields.was_cached = was_cached;
    head.fields.bytes = bytes;
    memcpy(block, &head.word, sizeof head.word);
}

PAS_INLINE pas_pointer start_block(pas_block *block, pas_extent_kind kind, uint64_t bytes) {
    static uintptr_t tag;
    tag = PAS_RARELY(tag == PAS_TAGS_OF_A_KIND) ? 1 : tag + 1;
    pas_blocks_tagged++;
    store_head(block, kind, false, bytes);
    return pas_put_header(&block->header, tag & tag_mask);
}

/* Gives nil if there is no memory. */
static pas_pointer take(pas_at at, pas_extent_kind kind, uint64_t bytes) {
    if (pas_blocks_tagged == 0) {
        learn_of_program();
    }
    uint64_t capacity = capacity_for(kind, bytes);
    pas_block *block =
        is_plainly_on_pages()
            ? strata_pages_allocate(pas_pages, sizeof *block + capacity)
            : pas_running.program->heap_kind->take_block(pas_blame(at), capacity, bytes);
    return block != NULL ? pas_map_block(start_block(block, kind, bytes), capacity) : NULL;
}

/* The block is still to be started and mapped. Null if the general way must be taken. */
PAS_INLINE pas_block *take_quickly(uint64_t bytes) {
    uint64_t capacity = (bytes + GRAIN_BYTES - 1) & -(uint64_t)GRAIN_BYTES;
    return is_quick(bytes) ? strata_pages_allocate(pas_pages, sizeof(pas_block) + capacity) : NULL;
}

PAS_INLINE void clear_block(pas_block *block) {
    pas_unmap_block((uintptr_t)(block + 1));
    block->header = (pas_header){0};
}

static void give(pas_block *block, uint64_t bytes) {
    uint64_t capacity = capacity_for(block->kind, bytes);
    last_grown.start = NULL;
    clear_block(block);
    if (is_plainly_on_pages()) {
        strata_pages_release_sized(pas_pages, block, sizeof *block + capacity);
    } else {
        pas_running.program->heap_kind->give_block(block, bytes);
    }
}

PAS_INLINE void give_quickly(pas_block *block, uint64_t bytes) {
    clear_block(block);
    strata_pages_release_sized(pas_pages, block, sizeof *block + bytes);
}

__attribute__((noinline)) static pas_pointer take_or_fault(pas_at at, pas_extent_kind kind,
                                                           uint64_t bytes) {
    pas_pointer made = take(at, kind, bytes);
    if (made == NULL) {
        pas_fault_heap(at, bytes);
    }
    return made;
}

PAS_INLINE pas_pointer new_block(pas_at at, pas_extent_kind kind, uint64_t bytes) {
    pas_block *block = take_quickly(bytes);
    return PAS_RARELY(block == NULL) ? take_or_fault(at, kind, bytes)
                                     : pas_map_block(start_block(block, kind, bytes), bytes);
}

pas_pointer pas_new_block(pas_at at, uint64_t bytes) {
    return new_block(at, PAS_BLOCK, bytes);
}

__attribute__((noinline)) static void end_block(pas_at at, pas_pointer start) {
    pas_block *block = pas_block_of(start);
    pas_end_extent((pas_extent){start, block->bytes, block->kind, at.site}, block->was_cached);
    give(block, block->bytes);
}

PAS_INLINE bool ends_quickly(const pas_block *block) {
    return PAS_USUALLY(block->kind == PAS_BLOCK) && is_quick(block->bytes);
}

PAS_INLINE void end_quickly(pas_at at, pas_pointer start) {
    pas_block *block = pas_block_of(start);
    uint64_t bytes = block->bytes;
    pas_end_extent((pas_extent){start, bytes, PAS_BLOCK, at.site}, PAS_RARELY(block->was_cached));
    give_quickly(block, bytes);
}

void pas_end_block(pas_at at, pas_pointer start) {
    if (ends_quickly(pas_block_of(start))) {
        end_quickly(at, start);
    } else {
        end_block(at, start);
    }
}

pas_pointer pas_new_items(pas_at at, const pas_type *element, uint64_t bytes) {
    pas_extent_kind kind = element->is_character ? PAS_STRING_ITEMS : PAS_ARRAY_ITEMS;
    pas_pointer made = new_block(at, kind, bytes);
    store_head(pas_block_of(made), kind, false, element->bytes);
    return pas_address(made);
}

/* The length may be gone by now, as it is when the elements have moved to a larger block. */
void pas_end_items(pas_pointer counted, uint64_t bytes) {
    pas_block *block = pas_block_of(counted);
    if (block->header.uses != 0) {
        pas_fail("a string or a dynamic array is freed while a var parameter or a 'with' still "
                 "uses it through a pointer");
    }
    pas_end_extent((pas_extent){pas_items(pas_block_pointer(block)), bytes - sizeof(pas_counted),
                                block->kind, PAS_NO_SITE},
                   block->was_cached);
    if (is_quick(bytes)) {
        give_quickly(block, bytes);
    } else {
        give(block, bytes);
    }
}

/* The block that starts at the pointer, whose tag a cast may have taken off; or null. */
PAS_INLINE pas_block *block_at(pas_pointer pointer) {
    if (!pas_is_block_start((uintptr_t)pas_address(pointer))) {
        return NULL;
    }
    pas_block *block = pas_block_of(pointer);
    bool has_its_tag = block->header.check == pas_check_word(pointer) || pas_tag_of(pointer) == 0;
    return has_its_tag && pas_is_block(block->kind) ? block : NULL;
}

PAS_INLINE pas_block *unused_block_at(pas_at at, pas_pointer pointer, bool is_dispose) {
    pas_block *block = block_at(pointer);
    if (block == NULL || block->header.uses != 0) {
        pas_fault_free(at, pointer, is_dispose);
    }
    return block;
}

pas_pointer pas_disposable_block(pas_at at, pas_pointer pointer) {
    return pointer != NULL ? pas_block_pointer(unused_block_at(at, pointer, true)) : NULL;
}

static void zero_lazily(char *start, uint64_t bytes) {
    uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE);
    uint64_t before = -(uintptr_t)start % page;
    uint64_t whole = (bytes - before) / page * page;
    if (madvise(start + before, whole, MADV_DONTNEED) == 0) {
        memset(start, 0, before);
        start += before + whole;
        bytes -= before + whole;
    }
    memset(start, 0, bytes);
}

PAS_INLINE void zero(char *start, uint64_t bytes) {
    if (PAS_RARELY(bytes >= LAZILY_ZEROED_BYTES)) {
        zero_lazily(start, bytes);
    } else {
        memset(start, 0, bytes);
    }
}

__attribute__((noinline)) static pas_pointer get_block(pas_at at, pas_extent_kind kind,
                                                       int64_t bytes) {
    if (bytes < 0 && !pas_returnnilifgrowheapfails) {
        pas_fault(at, "a block cannot have %" PRId64 " bytes", bytes);
    }
    bool is_possible = (uint64_t)bytes >> PAS_TAG_SHIFT == 0;
    pas_pointer made = is_possible ? take(at, kind, (uint64_t)bytes) : NULL;
    if (made == NULL) {
        if (!pas_returnnilifgrowheapfails) {
            pas_fault_heap(at, (uint64_t)bytes);
        }
        return NULL;
    }
    zero(pas_address(made), (uint64_t)bytes);
    PAS_TRACE(made, at, made, NULL, (uint64_t)bytes);
    return made;
}

/* Whole grains are zeroed, which the block has room for. Some may be zeroed twice. */
PAS_INLINE void zero_grains(char *start, uint64_t bytes) {
    uint64_t last = (bytes - 1) & -(uint64_t)GRAIN_BYTES;
    memset(start, 0, GRAIN_BYTES);
    memset(start + last, 0, GRAIN_BYTES);
    for (uint64_t i = GRAIN_BYTES; i < last; i += GRAIN_BYTES) {
        memset(start + i, 0, GRAIN_BYTES);
        __asm__(""); /* or the loop becomes a call, or `rep stos` */
    }
}

pas_pointer pas_get_block(pas_at at, int64_t bytes) {
    pas_block *block = take_quickly((uint64_t)bytes);
    if (PAS_RARELY(block == NULL)) {
        return get_block(at, PAS_BLOCK, bytes);
    }
    zero_grains((char *)(block + 1), (uint64_t)bytes);
    return pas_map_block(start_block(block, PAS_BLOCK, (uint64_t)bytes), (uint64_t)bytes);
}

/* The type of an object that `new` made under a collector; null for any other pointer. */
PAS_INLINE const pas_type *collected_type(pas_pointer pointer) {
    const pas_heap_kind *heap = pas_running.program->heap_kind;
    return heap->is_collected ? heap->type_of(pointer) : NULL;
}

__attribute__((noinline)) static int64_t free_any(pas_at at, pas_pointer pointer, bool is_dispose) {
    if (pointer == NULL) {
        return 0;
    }
    const pas_heap_kind *heap = pas_running.program->heap_kind;
    const pas_type *type = collected_type(pointer);
    if (type != NULL) {
        if (!heap->is_live(pointer) || heap->is_held(pointer)) {
            pas_fault_dispose(at, pointer);
        }
        pas_dropping_at = at;
        pas_release_owned(pointer, type);
        return (int64_t)type->bytes;
    }
    pas_block *block = unused_block_at(at, pointer, is_dispose);
    int64_t bytes = (int64_t)block->bytes;
    end_block(at, pas_block_pointer(block));
    PAS_TRACE(ended, pointer);
    return bytes;
}

void pas_dispose_any(pas_at at, pas_pointer pointer) {
    free_any(at, pointer, true);
}

__attribute__((noinline)) static int64_t free_slowly(pas_at at, pas_pointer pointer) {
    return free_any(pas_blame(at), pointer, false);
}

/* Whether the pointer has the tag of a block that starts there, and that nothing is using. */
PAS_INLINE bool is_unused_block(pas_pointer pointer) {
    const pas_block *block = pas_block_of(pointer);
    return pas_is_block_start((uintptr_t)pas_address(pointer)) &&
           block->header.check == pas_check_word(pointer) && block->header.uses == 0;
}

int64_t pas_free_block(pas_at at, pas_pointer pointer) {
    if (PAS_RARELY(!is_unused_block(pointer) || !ends_quickly(pas_block_of(pointer)) ||
                   pas_running.program->sites[at.site].is_in_library)) {
        return free_slowly(at, pointer);
    }
    int64_t bytes = (int64_t)pas_block_of(pointer)->bytes;
    end_quickly(at, pointer);
    return bytes;
}

int64_t pas_block_size(pas_at at, pas_pointer pointer) {
    if (pointer == NULL) {
        return 0;
    }
    const pas_type *type = collected_type(pointer);
    if (type == NULL && block_at(pointer) == NULL) {
        pas_fault_free(at, pointer, false);
    }
    return (int64_t)(type != NULL ? type->bytes : pas_block_of(pointer)->bytes);
}

PAS_INLINE void set_size(pas_pointer start, uint64_t bytes) {
    pas_block *block = pas_block_of(start);
    bool was_cached = block->was_cached;
    store_head(block, PAS_GROWING_BLOCK, was_cached, bytes);
    if (was_cached) {
        pas_set_recent_size(start, bytes);
    }
}

static bool resize_in_place(pas_block *block, uint64_t bytes) {
    uint64_t old_bytes = block->bytes;
    uint64_t capacity = capacity_for(PAS_GROWING_BLOCK, old_bytes);
    bool fits =
        bytes >= old_bytes ? bytes <= capacity : capacity_for(PAS_GROWING_BLOCK, bytes) == capacity;
    if (block->kind != PAS_GROWING_BLOCK || !grows_unseen || !fits) {
        return false;
    }
    set_size(pas_block_pointer(block), bytes);
    if (bytes > old_bytes) {
        zero((char *)(block + 1) + old_bytes, bytes - old_bytes);
    }
    return true;
}

__attribute__((noinline)) static pas_pointer resize(pas_at at, pas_pointer pointer, int64_t bytes) {
    if (pointer == NULL || bytes == 0) {
        pas_free_block(at, pointer);
        return bytes != 0 ? pas_get_block(at, bytes) : NULL;
    }
    if (collected_type(pointer) != NULL) {
        pas_fault(at, "under a collector, only a block from getmem can be resized");
    }
    pas_block *block = unused_block_at(at, pointer, false);
    if (bytes > 0 && resize_in_place(block, (uint64_t)bytes)) {
        return pointer;
    }
    pas_pointer made = get_block(at, PAS_GROWING_BLOCK, bytes);
    if (made != NULL) {
        int64_t kept = bytes < (int64_t)block->bytes ? bytes : (int64_t)block->bytes;
        memcpy(pas_address(made), block + 1, (size_t)kept);
        PAS_TRACE(stored, pas_address(made), kept);
    }
    pas_free_block(at, pointer);
    return made;
}

/* Whether the pointer leads to a block that may grow in place, which is then `last_grown`. */
PAS_INLINE bool find_growing_block(pas_pointer pointer) {
    const pas_block *block = pas_block_of(pointer);
    if (PAS_USUALLY(pointer == last_grown.start && pointer != NULL)) {
        return block->header.uses == 0;
    }
    if (!grows_unseen || !is_unused_block(pointer) || block->kind != PAS_GROWING_BLOCK) {
        return false;
    }
    last_grown.start = pointer;
    last_grown.capacity = capacity_for(PAS_GROWING_BLOCK, block->bytes);
    return true;
}

/* The fast path is for a block that grows by one small element at a time. */
pas_pointer pas_resize_block(pas_at at, pas_pointer pointer, int64_t bytes) {
    pas_block *block = pas_block_of(pointer);
    if (PAS_RARELY(!find_growing_block(pointer) || (uint64_t)bytes - block->bytes > GRAIN_BYTES ||
                   block->bytes + (uint64_t)GRAIN_BYTES > last_grown.capacity)) {
        return resize(at, pointer, bytes);
    }
    char *added = (char *)(block + 1) + block->bytes;
    set_size(pointer, (uint64_t)bytes);
    memset(added, 0, GRAIN_BYTES);
    return pointer;
}

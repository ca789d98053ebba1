/* The marker's stack holds the start of a cell, or of a later block of a large one, plus BIAS. */
#include "lib/gc/boehm/mark.h"

#include "lib/gc/boehm/kinds.h"
#include "lib/gc/boehm/report.h"

/* The marker fetches from a header before each address. Our cells have none. */
enum { BIAS = STRATA_GC_HEADER_BYTES };

enum { OFFSET_LIMIT = 4096, WORD_BITS = 64 };

/* Flags that the hot loops take as constants. */
enum { CHECKS_OFFSETS = 1, IS_SHARED = 2 };

typedef GC_word __attribute__((may_alias)) any_word;

gc_marker boehm_marker;
bool boehm_marks_are_shared;

static bool valid_offsets[OFFSET_LIMIT] = {true};
static bool checks_offsets; /* in this collection */

void GC_register_displacement(size_t offset) {
    if (offset >= OFFSET_LIMIT) {
        boehm_abort("strata libgc: a displacement must be below 4096");
    }
    valid_offsets[offset] = true;
}

GC_INLINE bool is_registered(size_t offset) {
    return offset < OFFSET_LIMIT && valid_offsets[offset];
}

bool boehm_is_valid_offset(size_t offset) {
    return GC_all_interior_pointers || is_registered(offset);
}

static unsigned current_mode(void) {
    return (checks_offsets ? CHECKS_OFFSETS : 0) | (boehm_marks_are_shared ? IS_SHARED : 0);
}

void boehm_begin_marking(gc_marker *marker) {
    marker_begin(marker, &boehm_blocks);
    marker->bytes = boehm_blocks.top << BLOCK_SHIFT;
    if (marker == &boehm_marker) {
        checks_offsets = !GC_all_interior_pointers;
    }
}

GC_INLINE void mark_word(gc_marker *marker, GC_word word, unsigned mode) {
    size_t position = word - marker->start;
    if (position >= marker->bytes) {
        return;
    }
    size_t number = position >> BLOCK_SHIFT;
    const gc_block *block = &marker->table[number];
    if (GC_RARELY(block->state != BLOCK_SMALL)) {
        if (block->state == BLOCK_FREE) {
            return;
        }
        number -= block->state == BLOCK_REST ? block->cell_bytes : 0;
        block = &marker->table[number];
    }
    size_t index = cell_number(block, (const void *)word);
    uint64_t *marks = &marker->marks[number][index / 64];
    uint64_t before = __atomic_load_n(marks, __ATOMIC_RELAXED);
    if ((before >> index % 64 & 1) != 0) {
        return;
    }
    uintptr_t cell = marker->start + (number << BLOCK_SHIFT) + index * block->cell_bytes;
    if ((mode & CHECKS_OFFSETS) != 0 && !is_registered(word - cell)) {
        return;
    }
    /* Two threads may both get here for one cell. Scanning it twice does no harm. */
    if ((mode & IS_SHARED) != 0) {
        __atomic_fetch_or(marks, bit_at(index), __ATOMIC_RELAXED);
    } else {
        *marks = before | bit_at(index);
    }
    if (block->kind != KIND_ATOMIC) {
        list_push(&marker->stack, (void *)(cell + BIAS));
    }
}

GC_INLINE void mark_words(gc_marker *marker, const char *start, size_t bytes, unsigned mode) {
    const any_word *end = (const any_word *)start + bytes / sizeof(GC_word);
    for (const any_word *word = (const any_word *)start; word < end; word++) {
        mark_word(marker, *word, mode);
    }
}

GC_OUT_OF_LINE void mark_many_words(gc_marker *marker, const char *start, size_t bytes,
                                    unsigned mode) {
    gc_marker local = *marker;
    mark_words(&local, start, bytes, mode);
    marker->stack = local.stack;
}

void boehm_mark_word(gc_marker *marker, GC_word word) {
    mark_word(marker, word, current_mode());
}

static void mark_range(const void *start, const void *end, unsigned mode) {
    uintptr_t first = size_round_up((uintptr_t)start, sizeof(GC_word));
    mark_many_words(&boehm_marker, (const char *)first, size_less((uintptr_t)end, first), mode);
}

void boehm_mark_range(const void *start, const void *end) {
    mark_range(start, end, current_mode());
}

void boehm_mark_stack_range(const void *start, const void *end) {
    mark_range(start, end, current_mode() & ~(unsigned)CHECKS_OFFSETS);
}

/* Follows a descriptor that says where in the object, or in its type, the real one is. */
static GC_word resolved(const char *object, GC_word descriptor) {
    while ((descriptor & GC_DS_TAGS) == GC_DS_PER_OBJECT) {
        intptr_t offset = (intptr_t)(descriptor - GC_DS_PER_OBJECT);
        if (offset >= 0) {
            descriptor = *(const any_word *)(object + offset);
            continue;
        }
        const char *type = (const char *)*(const any_word *)object;
        descriptor = type != NULL ? *(const any_word *)(type - offset - GC_INDIR_PER_OBJ_BIAS) : 0;
    }
    return descriptor;
}

static GC_word descriptor_of(const char *cell) {
    const gc_block *block = block_of(cell);
    const boehm_kind *kind = &boehm_kinds[block->kind];
    return resolved(cell, kind->descriptor + (kind->adds_size ? block->cell_bytes : 0));
}

/* The highest bit stands for the first word. */
static void mark_by_bitmap(gc_marker *marker, const char *object, size_t bytes, GC_word bitmap) {
    unsigned mode = current_mode();
    for (; bitmap != 0; bitmap &= bitmap - 1) {
        size_t index = WORD_BITS - 1 - lowest_bit(bitmap);
        if (index < bytes / sizeof(GC_word)) {
            mark_word(marker, ((const any_word *)object)[index], mode);
        }
    }
}

void boehm_mark_described(gc_marker *marker, char *object, size_t bytes, GC_word descriptor) {
    descriptor = resolved(object, descriptor);
    if ((descriptor & GC_DS_TAGS) == GC_DS_LENGTH) {
        mark_many_words(marker, object, size_min(descriptor, bytes), current_mode());
    } else if ((descriptor & GC_DS_TAGS) == GC_DS_BITMAP) {
        mark_by_bitmap(marker, object, bytes, descriptor - GC_DS_BITMAP);
    } else {
        GC_word choice = descriptor >> GC_DS_TAG_BITS;
        struct GC_ms_entry *handle = (struct GC_ms_entry *)marker;
        boehm_procedures[choice % GC_MAX_MARK_PROCS]((GC_word *)object, handle,
                                                     (struct GC_ms_entry *)(marker + 1),
                                                     choice >> GC_LOG_MAX_MARK_PROCS);
    }
}

void boehm_mark_contents(char *cell) {
    boehm_mark_described(&boehm_marker, cell, block_of(cell)->cell_bytes, descriptor_of(cell));
}

/* A long run of words is scanned a block at a time, which bounds the stack and shares the work. */
GC_OUT_OF_LINE size_t scan_unusual(gc_marker *marker, char *start) {
    char *cell = cell_around(start);
    size_t bytes = block_of(cell)->cell_bytes;
    GC_word descriptor = descriptor_of(cell);
    if ((descriptor & GC_DS_TAGS) != GC_DS_LENGTH) {
        boehm_mark_described(marker, cell, bytes, descriptor);
        return 4;
    }
    bytes = size_min(bytes, descriptor);
    for (size_t later = BLOCK_BYTES; start == cell && later < bytes; later += BLOCK_BYTES) {
        list_push(&marker->stack, cell + later + BIAS);
    }
    size_t share = size_min(size_less(bytes, (size_t)(start - cell)), BLOCK_BYTES);
    mark_many_words(marker, start, share, current_mode());
    return 1 + share / 64;
}

typedef struct scanning {
    gc_marker *home;   /* what the local marker is a copy of */
    GC_word shortfall; /* the descriptor of KIND_NORMAL, before the size is added */
    unsigned mode;
} scanning;

GC_INLINE size_t scan(gc_marker *marker, void *address, void *context) {
    const scanning *state = context;
    char *start = (char *)address - BIAS;
    const gc_block *block = &marker->table[((uintptr_t)start - marker->start) >> BLOCK_SHIFT];
    if (GC_USUALLY(block->state == BLOCK_SMALL && block->kind == KIND_NORMAL)) {
        mark_words(marker, start, block->cell_bytes + state->shortfall, state->mode);
        return 1;
    }
    state->home->stack = marker->stack;
    size_t work = scan_unusual(state->home, start);
    marker->stack = state->home->stack;
    return work;
}

GC_INLINE void drain(gc_marker *marker, size_t budget, unsigned mode) {
    gc_marker local = *marker;
    scanning state = {marker, boehm_kinds[KIND_NORMAL].descriptor, mode};
    marker_drain(&local, budget, scan, &state);
    marker->stack = local.stack;
}

bool boehm_drain(gc_marker *marker, size_t budget) {
    switch (current_mode()) {
    case 0:
        drain(marker, budget, 0);
        break;
    case CHECKS_OFFSETS:
        drain(marker, budget, CHECKS_OFFSETS);
        break;
    case IS_SHARED:
        drain(marker, budget, IS_SHARED);
        break;
    default:
        drain(marker, budget, CHECKS_OFFSETS | IS_SHARED);
    }
    return marker->stack.count == 0;
}

STRATA_API struct GC_ms_entry *GC_mark_and_push(void *object, struct GC_ms_entry *marker,
                                                struct GC_ms_entry *limit, void **source) {
    (void)limit;
    (void)source;
    mark_word((gc_marker *)marker, (GC_word)object, current_mode());
    return marker;
}

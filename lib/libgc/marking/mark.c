/* The marker's stack holds the start of a cell, or of a later block of a large one, plus BIAS. */
#include "lib/libgc/marking/mark.h"

#include "lib/libgc/allocation/kinds.h"
#include "lib/libgc/report.h"

/* The marker fetches from a header before each address. Our cells have none. */
enum { BIAS = STRATA_GC_HEADER_BYTES };

enum { OFFSET_LIMIT = 4096, WORD_BITS = 64, MOST_WORDS = LARGEST_CELL / sizeof(GC_word) };

/* The flags of a mode, which the hot loops take as constants. */
enum { CHECKS_OFFSETS = 1, HAS_PARTNERS = 2, SHARES_MARKS = 4 };

typedef GC_word __attribute__((may_alias)) any_word;

boehm_marker boehm_main_marker;

static bool valid_offsets[OFFSET_LIMIT] = {true};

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

void boehm_ready_marker(boehm_marker *marker, boehm_role role) {
    marker_begin(&marker->base, &boehm_blocks);
    marker->base.bytes = boehm_blocks.top << BLOCK_SHIFT;
    marker->partners_rows = boehm_helpers_rows;
    if (role == ROLE_ONLY_HELPER || role == ROLE_HELPER) {
        marker->partners_rows = boehm_blocks.rows;
        marker->base.rows = boehm_helpers_rows;
    }
    marker->mode = (GC_all_interior_pointers ? 0 : CHECKS_OFFSETS) |
                   (role != ROLE_ALONE ? HAS_PARTNERS : 0) |
                   (role == ROLE_HELPER ? SHARES_MARKS : 0);
}

GC_INLINE bool has_room(const gc_list *stack, size_t count) {
    return stack->count + count <= stack->capacity;
}

GC_INLINE bool has_bit(const uint64_t *word, size_t index) {
    return (__atomic_load_n(word, __ATOMIC_RELAXED) >> index % 64 & 1) != 0;
}

/* Two markers may both mark one cell. Scanning it twice does no harm. */
GC_INLINE void mark_cell(boehm_marker *marker, size_t number, size_t index, uintptr_t base,
                         GC_word word, unsigned mode) {
    uint64_t *marks = &marker->base.rows[number].marks[index / 64];
    uint64_t before = __atomic_load_n(marks, __ATOMIC_RELAXED);
    if ((before >> index % 64 & 1) != 0 ||
        ((mode & HAS_PARTNERS) != 0 &&
         has_bit(&marker->partners_rows[number].marks[index / 64], index))) {
        return;
    }
    const gc_block *block = &marker->base.table[number];
    uintptr_t cell = base + index * block->cell_bytes;
    bool needs_scanning = block->kind != KIND_ATOMIC;
    if ((mode & CHECKS_OFFSETS) != 0 && !is_registered(word - cell)) {
        return;
    }
    if ((mode & SHARES_MARKS) != 0) {
        __atomic_fetch_or(marks, bit_at(index), __ATOMIC_RELAXED);
    } else {
        __atomic_store_n(marks, before | bit_at(index), __ATOMIC_RELAXED);
    }
    if (needs_scanning) {
        marker->base.stack.items[marker->base.stack.count++] = (void *)(cell + BIAS);
    }
}

GC_INLINE void mark_word(boehm_marker *marker, GC_word word, unsigned mode) {
    size_t position = word - marker->base.start;
    if (position >= marker->base.bytes) {
        return;
    }
    size_t number = position >> BLOCK_SHIFT;
    const gc_block *block = &marker->base.table[number];
    uintptr_t base = word & -(uintptr_t)BLOCK_BYTES;
    if (GC_USUALLY(block->state == BLOCK_SMALL)) {
        mark_cell(marker, number, cell_number(block, (const void *)word), base, word, mode);
    } else if (block->state != BLOCK_FREE) {
        size_t back = block->state == BLOCK_REST ? block->cell_bytes : 0;
        mark_cell(marker, number - back, 0, base - (back << BLOCK_SHIFT), word, mode);
    }
}

/* There is at least one word, and room for as many pushes. */
GC_INLINE void mark_words(boehm_marker *marker, const char *start, size_t bytes, unsigned mode) {
    const char *end = start + bytes;
    do {
        mark_word(marker, *(const any_word *)start, mode);
        start += sizeof(GC_word);
    } while (start < end);
}

GC_OUT_OF_LINE void mark_many_words(boehm_marker *marker, const char *start, size_t bytes,
                                    unsigned mode) {
    boehm_marker local = *marker;
    bytes -= bytes % sizeof(GC_word);
    for (size_t done = 0; done < bytes; done += LARGEST_CELL) {
        list_reserve(&local.base.stack, MOST_WORDS);
        mark_words(&local, start + done, size_min(bytes - done, LARGEST_CELL), mode);
    }
    marker->base.stack = local.base.stack;
}

void boehm_mark_word(boehm_marker *marker, GC_word word) {
    list_reserve(&marker->base.stack, 1);
    mark_word(marker, word, marker->mode);
}

static void mark_range(const void *start, const void *end, unsigned mode) {
    uintptr_t first = size_round_up((uintptr_t)start, sizeof(GC_word));
    mark_many_words(&boehm_main_marker, (const char *)first, saturating_sub((uintptr_t)end, first),
                    mode);
}

void boehm_mark_range(const void *start, const void *end) {
    mark_range(start, end, boehm_main_marker.mode);
}

void boehm_mark_stack_range(const void *start, const void *end) {
    mark_range(start, end, boehm_main_marker.mode & ~(unsigned)CHECKS_OFFSETS);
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
static void mark_by_bitmap(boehm_marker *marker, const char *object, size_t bytes, GC_word bitmap) {
    for (; bitmap != 0; bitmap &= bitmap - 1) {
        size_t index = WORD_BITS - 1 - lowest_bit(bitmap);
        if (index < bytes / sizeof(GC_word)) {
            boehm_mark_word(marker, ((const any_word *)object)[index]);
        }
    }
}

void boehm_mark_described(boehm_marker *marker, char *object, size_t bytes, GC_word descriptor) {
    descriptor = resolved(object, descriptor);
    if ((descriptor & GC_DS_TAGS) == GC_DS_LENGTH) {
        mark_many_words(marker, object, size_min(descriptor, bytes), marker->mode);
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
    boehm_mark_described(&boehm_main_marker, cell, block_of(cell)->cell_bytes, descriptor_of(cell));
}

/* A long run of words is scanned a block at a time, which bounds the stack and shares the work. */
GC_OUT_OF_LINE size_t scan_unusual(boehm_marker *marker, char *start) {
    char *cell = cell_around(start);
    size_t bytes = block_of(cell)->cell_bytes;
    GC_word descriptor = descriptor_of(cell);
    if ((descriptor & GC_DS_TAGS) != GC_DS_LENGTH) {
        boehm_mark_described(marker, cell, bytes, descriptor);
        return 4;
    }
    bytes = size_min(bytes, descriptor);
    for (size_t later = BLOCK_BYTES; start == cell && later < bytes; later += BLOCK_BYTES) {
        list_push(&marker->base.stack, cell + later + BIAS);
    }
    size_t share = size_min(saturating_sub(bytes, (size_t)(start - cell)), BLOCK_BYTES);
    mark_many_words(marker, start, share, marker->mode);
    return 1 + share / 64;
}

typedef struct scanning {
    boehm_marker local; /* a copy that can stay in registers */
    boehm_marker *home;
    GC_word shortfall; /* the descriptor of KIND_NORMAL, before the size is added */
} scanning;

GC_INLINE size_t scan(gc_marker *base, void *address, void *context) {
    scanning *state = context;
    char *start = (char *)address - BIAS;
    const gc_block *block = &base->table[((uintptr_t)start - base->start) >> BLOCK_SHIFT];
    if (GC_USUALLY(block->state == BLOCK_SMALL && block->kind == KIND_NORMAL) &&
        GC_USUALLY(has_room(&base->stack, MOST_WORDS))) {
        mark_words(&state->local, start, block->cell_bytes + state->shortfall, state->local.mode);
        return 1;
    }
    state->home->base.stack = base->stack;
    size_t work = scan_unusual(state->home, start);
    base->stack = state->home->base.stack;
    return work;
}

GC_INLINE void drain(boehm_marker *marker, size_t budget, unsigned mode) {
    scanning state = {*marker, marker, boehm_kinds[KIND_NORMAL].descriptor};
    state.local.mode = mode;
    marker_drain(&state.local.base, budget, scan, &state);
    marker->base.stack = state.local.base.stack;
}

GC_INLINE void drain_as(boehm_marker *marker, size_t budget, unsigned role_flags) {
    if ((marker->mode & CHECKS_OFFSETS) != 0) {
        drain(marker, budget, role_flags | CHECKS_OFFSETS);
    } else {
        drain(marker, budget, role_flags);
    }
}

bool boehm_drain(boehm_marker *marker, size_t budget) {
    if ((marker->mode & SHARES_MARKS) != 0) {
        drain_as(marker, budget, HAS_PARTNERS | SHARES_MARKS);
    } else if ((marker->mode & HAS_PARTNERS) != 0) {
        drain_as(marker, budget, HAS_PARTNERS);
    } else {
        drain_as(marker, budget, 0);
    }
    return marker->base.stack.count == 0;
}

STRATA_API struct GC_ms_entry *GC_mark_and_push(void *object, struct GC_ms_entry *marker,
                                                struct GC_ms_entry *limit, void **source) {
    (void)limit;
    (void)source;
    boehm_mark_word((boehm_marker *)marker, (GC_word)object);
    return marker;
}

/* Conservative marking (Boehm and Weiser): any aligned word that points into a cell in use is taken
 * for a pointer. The word's block gives the size of its cells, and so the cell.
 *
 * This file tells the engine of gc/tracing/marker.h how to mark such a word and scan a cell. The
 * stack holds the start of a cell, or of a later block of a large one. */
#include "lib/libgc/marking/mark.h"

#include "lib/gc/tracing/mark_loop.h"
#include "lib/libgc/allocation/kinds.h"
#include "lib/libgc/marking/descriptors.h"
#include "lib/libgc/report.h"

enum { OFFSET_LIMIT = 4096, WORDS_PER_WORK = 8 };

/* The flags of a mode, which the hot loops take as constants. */
enum {
    CHECKS_OFFSETS = 1, /* a pointer into a cell counts only at a registered displacement */
    HAS_PARTNERS = 2,   /* other threads are marking, in another set of marks */
    SHARES_MARKS = 4,   /* and some of them in this marker's own set */
};

_Static_assert(LARGEST_CELL / sizeof(GC_word) <= MOST_SIMPLE_SLOTS, "any small cell is simple");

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

/* ---- Marking a word ---- */

/* A candidate is a word less the start of the space. */
typedef struct word_loop {
    gc_mark_loop loop;
    uintptr_t start;
    size_t bytes;
    const gc_block *table;
    gc_row *rows;
    uintptr_t to_partners; /* from a mark to the same one in the other set */
    GC_word shortfall;     /* the descriptor of KIND_NORMAL, before the cell's size is added */
    unsigned mode;
    /* The block that a depth-first scan is in. Most of its pointers stay there. */
    uintptr_t home_start;
    size_t home_cell_bytes;
    size_t home_reciprocal;
    gc_row *home_row;
} word_loop;

GC_INLINE word_loop loop_for(boehm_marker *marker, unsigned mode) {
    return (word_loop){.loop.marker = &marker->base,
                       .start = marker->base.start,
                       .bytes = marker->base.bytes,
                       .table = marker->base.table,
                       .rows = marker->base.rows,
                       .to_partners =
                           (uintptr_t)marker->partners_rows - (uintptr_t)marker->base.rows,
                       .shortfall = boehm_kinds[KIND_NORMAL].descriptor,
                       .mode = mode};
}

/* Sets a cell's mark, and returns whether it was clear. Two markers may both find it so, and both
 * scan the cell, which does no harm. */
GC_INLINE bool test_and_mark(const word_loop *self, gc_row *row, size_t index) {
    uint64_t *marks = &row->marks[index / 64];
    if ((self->mode & HAS_PARTNERS) == 0) {
        uint64_t before = *marks;
        *marks = before | bit_at(index);
        return (before >> index % 64 & 1) == 0;
    }
    /* A write that changes nothing would still take the line from the other markers' caches. */
    uint64_t before = __atomic_load_n(marks, __ATOMIC_RELAXED);
    const uint64_t *partners = (const uint64_t *)((uintptr_t)marks + self->to_partners);
    if (((before | __atomic_load_n(partners, __ATOMIC_RELAXED)) >> index % 64 & 1) != 0) {
        return false;
    }
    if ((self->mode & SHARES_MARKS) != 0) {
        __atomic_fetch_or(marks, bit_at(index), __ATOMIC_RELAXED);
    } else {
        __atomic_store_n(marks, before | bit_at(index), __ATOMIC_RELAXED);
    }
    return true;
}

/* Free cells need no test of their own, since they start a collection marked: see mark_bits.h. */
GC_INLINE void mark_candidate(gc_mark_loop *loop, uintptr_t position) {
    const word_loop *self = (const word_loop *)loop;
    size_t number = position >> BLOCK_SHIFT;
    const gc_block *block = &self->table[number];
    size_t offset = position % BLOCK_BYTES; /* from the start of the cell, in the end */
    size_t index = cell_number(block, (const void *)position);
    if (GC_RARELY(block->state != BLOCK_SMALL)) {
        if (block->state == BLOCK_FREE) {
            return;
        }
        size_t back = block->state == BLOCK_REST ? block->cell_bytes : 0;
        number -= back;
        block -= back;
        offset += back << BLOCK_SHIFT;
    }
    offset -= index * block->cell_bytes;
    if ((self->mode & CHECKS_OFFSETS) != 0 && !is_registered(offset)) {
        return;
    }
    bool needs_scanning = block->kind != KIND_ATOMIC;
    mark_loop_push_if(loop, self->start + position - offset,
                      test_and_mark(self, &self->rows[number], index) & needs_scanning);
}

/* There is at least one word. */
GC_INLINE void follow_words(word_loop *self, const char *start, size_t bytes) {
    const char *end = start + bytes;
    do {
        uintptr_t position = *(const any_word *)start - self->start;
        mark_loop_follow(&self->loop, position, position < self->bytes, mark_candidate);
        start += sizeof(GC_word);
    } while (start < end);
}

static void mark_words(boehm_marker *marker, const char *start, size_t bytes, unsigned mode) {
    word_loop self = loop_for(marker, mode);
    bytes -= bytes % sizeof(GC_word);
    for (size_t done = 0; done < bytes; done += LARGEST_CELL) {
        void **first = mark_loop_open(&self.loop, MOST_SIMPLE_SLOTS, true);
        follow_words(&self, start + done, size_min(bytes - done, LARGEST_CELL));
        mark_loop_close_batch(&self.loop, first, mark_candidate);
    }
}

void boehm_mark_words(boehm_marker *marker, const char *start, size_t bytes) {
    mark_words(marker, start, bytes, marker->mode);
}

void boehm_mark_word(boehm_marker *marker, GC_word word) {
    word_loop self = loop_for(marker, marker->mode);
    if (word - self.start < self.bytes) {
        mark_loop_open(&self.loop, 1, false);
        mark_candidate(&self.loop, word - self.start);
        mark_loop_close(&self.loop);
    }
}

static void mark_range(const void *start, const void *end, unsigned mode) {
    uintptr_t first = size_round_up((uintptr_t)start, sizeof(GC_word));
    mark_words(&boehm_main_marker, (const char *)first, saturating_sub((uintptr_t)end, first),
               mode);
}

void boehm_mark_range(const void *start, const void *end) {
    mark_range(start, end, boehm_main_marker.mode);
}

void boehm_mark_stack_range(const void *start, const void *end) {
    mark_range(start, end, boehm_main_marker.mode & ~(unsigned)CHECKS_OFFSETS);
}

STRATA_API struct GC_ms_entry *GC_mark_and_push(void *object, struct GC_ms_entry *marker,
                                                struct GC_ms_entry *limit, void **source) {
    (void)limit;
    (void)source;
    boehm_mark_word((boehm_marker *)marker, (GC_word)object);
    return marker;
}

/* ---- Scanning a cell ---- */

GC_INLINE bool is_simple(const gc_block *block) {
    return block->state == BLOCK_SMALL && block->kind == KIND_NORMAL;
}

GC_INLINE bool enter(gc_mark_loop *loop, char *cell) {
    word_loop *self = (word_loop *)loop;
    size_t number = ((uintptr_t)cell - self->start) >> BLOCK_SHIFT;
    self->home_start = (uintptr_t)cell & -(uintptr_t)BLOCK_BYTES;
    self->home_cell_bytes = self->table[number].cell_bytes;
    self->home_reciprocal = self->table[number].reciprocal;
    self->home_row = &self->rows[number];
    return is_simple(&self->table[number]);
}

/* A pointer to the start of a cell at home needs no look-up. The word itself is pushed, so the
 * processor goes on to that cell without waiting for the division. */
GC_INLINE void follow_from_home(word_loop *self, GC_word word) {
    size_t offset = word - self->home_start;
    if (offset < BLOCK_BYTES) {
        /* The low half of the product is the fraction of a cell that the word points into it. */
        uint64_t quotient = offset * self->home_reciprocal;
        if (GC_USUALLY((uint32_t)quotient <= BLOCK_BYTES)) {
            mark_loop_push_if(&self->loop, word,
                              test_and_mark(self, self->home_row, quotient >> 32));
            return;
        }
    }
    if (GC_RARELY(word - self->start < self->bytes)) {
        mark_candidate(&self->loop, word - self->start);
    }
}

GC_INLINE size_t scan(gc_mark_loop *loop, char *cell) {
    word_loop *self = (word_loop *)loop;
    if (!loop->is_batched) {
        const char *end = cell + self->home_cell_bytes + self->shortfall;
        do {
            follow_from_home(self, *(const any_word *)cell);
            cell += sizeof(GC_word);
        } while (cell < end);
        return 1;
    }
    const gc_block *block = &self->table[((uintptr_t)cell - self->start) >> BLOCK_SHIFT];
    if (GC_RARELY(!is_simple(block))) {
        return 0;
    }
    follow_words(self, cell, block->cell_bytes + self->shortfall);
    return 1;
}

/* A long run of words is scanned a block at a time, which bounds the stack and lets several markers
 * divide the work. */
GC_OUT_OF_LINE size_t scan_slowly(gc_marker *base, char *start) {
    boehm_marker *marker = (boehm_marker *)base;
    char *cell = cell_around(start);
    STRATA_ASSERT(cell != NULL);
    size_t bytes = block_of(cell)->cell_bytes;
    GC_word descriptor = boehm_descriptor_of(cell);
    if ((descriptor & GC_DS_TAGS) != GC_DS_LENGTH) {
        boehm_mark_described(marker, cell, bytes, descriptor);
        return 4;
    }
    bytes = size_min(bytes, descriptor);
    for (size_t later = BLOCK_BYTES; start == cell && later < bytes; later += BLOCK_BYTES) {
        list_push(&base->stack, cell + later);
    }
    size_t piece = size_min(saturating_sub(bytes, (size_t)(start - cell)), BLOCK_BYTES);
    boehm_mark_words(marker, start, piece);
    return 1 + piece / sizeof(GC_word) / WORDS_PER_WORK;
}

GC_INLINE void drain_in_mode(boehm_marker *marker, size_t budget, unsigned mode) {
    word_loop self = loop_for(marker, mode);
    mark_loop_run(&self.loop, budget, (gc_mark_client){enter, scan, scan_slowly, mark_candidate});
}

GC_INLINE void drain_in_role(boehm_marker *marker, size_t budget, unsigned role_flags) {
    if ((marker->mode & CHECKS_OFFSETS) != 0) {
        drain_in_mode(marker, budget, role_flags | CHECKS_OFFSETS);
    } else {
        drain_in_mode(marker, budget, role_flags);
    }
}

bool boehm_drain(boehm_marker *marker, size_t budget) {
    if ((marker->mode & SHARES_MARKS) != 0) {
        drain_in_role(marker, budget, HAS_PARTNERS | SHARES_MARKS);
    } else if ((marker->mode & HAS_PARTNERS) != 0) {
        drain_in_role(marker, budget, HAS_PARTNERS);
    } else {
        drain_in_role(marker, budget, 0);
    }
    return marker->base.stack.count == 0;
}

/* Two-level segregated fit (Masmano, Ripoll, Crespo and Real). The first level divides sizes by
 * powers of two, and the second divides each of those evenly into classes. Every class has a list
 * of holes, and two levels of bitmaps say which lists have any. A request takes the head of the
 * first class whose holes are all large enough, so no call has a loop. */
#include "lib/heap/list.h"
#include "lib/heap/tags.h"

enum {
    TLSF_COLUMN_BITS = 4,
    TLSF_COLUMNS = 1 << TLSF_COLUMN_BITS,
    TLSF_EXACT_BITS = TLSF_COLUMN_BITS + 4, /* below 2^8 bytes a class holds one size */
    TLSF_ROWS = HEAP_SIZE_BITS - TLSF_EXACT_BITS + 3,
    TLSF_CLASSES = TLSF_ROWS * TLSF_COLUMNS,
};

typedef struct tlsf_heap {
    strata_heap heap;
    heap_address lists[TLSF_CLASSES];
    uint32_t rows;               /* bit r: columns[r] is not 0 */
    uint16_t columns[TLSF_ROWS]; /* bit c of row r: the list of class 16r + c is not empty */
} tlsf_heap;

HEAP_FAST unsigned tlsf_class(heap_bytes size) {
    if (size < heap_bit(TLSF_EXACT_BITS)) {
        return (unsigned)(size / HEAP_ALIGNMENT);
    }
    unsigned power = heap_highest_bit(size);
    unsigned leading_bits = (unsigned)(size >> (power - TLSF_COLUMN_BITS));
    return (power - TLSF_EXACT_BITS + 1) * TLSF_COLUMNS + leading_bits;
}

HEAP_FAST void tlsf_insert(strata_heap *heap, heap_address hole, heap_bytes size) {
    tlsf_heap *tlsf = (tlsf_heap *)heap;
    unsigned size_class = tlsf_class(size);
    bool was_filled = list_insert(heap_address_of(&tlsf->lists[size_class]), hole);
    if (!HEAP_TAKES_SHORTCUTS || !was_filled) {
        tlsf->columns[size_class / TLSF_COLUMNS] |= 1U << (size_class % TLSF_COLUMNS);
        tlsf->rows |= 1U << (size_class / TLSF_COLUMNS);
    }
}

HEAP_FAST void tlsf_remove(strata_heap *heap, heap_address hole) {
    tlsf_heap *tlsf = (tlsf_heap *)heap;
    /* A list that ends at its own head is empty, and the head's place gives the class. */
    heap_word size_class = (list_remove(hole) - heap_address_of(tlsf->lists)) / HEAP_WORD;
    if (size_class < TLSF_CLASSES) {
        heap_word row = size_class / TLSF_COLUMNS;
        tlsf->columns[row] ^= 1U << (size_class % TLSF_COLUMNS);
        tlsf->rows ^= (uint32_t)(tlsf->columns[row] == 0) << row;
    }
}

/* The head of the first list that is not empty, from `size_class` on; or 0. */
HEAP_FAST heap_address tlsf_first_hole(const tlsf_heap *tlsf, unsigned size_class) {
    unsigned row = size_class / TLSF_COLUMNS;
    uint32_t columns = tlsf->columns[row] & (~0U << (size_class % TLSF_COLUMNS));
    if (columns == 0) {
        uint32_t rows = tlsf->rows & (~1U << row);
        if (rows == 0) {
            return 0;
        }
        row = heap_lowest_bit(rows);
        columns = tlsf->columns[row];
    }
    return tlsf->lists[row * TLSF_COLUMNS + heap_lowest_bit(columns)];
}

/* Whether two sizes agree in so many leading bits that they must be of one class. */
HEAP_FAST bool tlsf_surely_alike(heap_bytes size, heap_bytes other) {
    return (size ^ other) <= size >> (TLSF_COLUMN_BITS + 1);
}

static heap_address tlsf_allocate(strata_heap *heap, heap_bytes size) {
    const tlsf_heap *tlsf = (const tlsf_heap *)heap;
    unsigned size_class = tlsf_class(size);
    /* The request's own class may hold smaller holes too. Trying its head lets a released block
     * serve the same request again. */
    heap_address hole = tlsf->lists[size_class];
    if (HEAP_TAKES_SHORTCUTS && size < heap_bit(TLSF_EXACT_BITS) && hole != 0) {
        tlsf_remove(heap, hole);
        return tags_take_whole(hole, size);
    }
    if (hole == 0 || block_size(hole) < size) {
        hole = tlsf_first_hole(tlsf, size_class + 1);
        if (hole == 0) {
            return strata_top_allocate(heap, size);
        }
    }
    heap_bytes whole = block_size(hole);
    if (HEAP_TAKES_SHORTCUTS && tlsf_surely_alike(whole, whole - size)) {
        /* The rest of a large hole stays at the head of its list, and no bitmap changes. */
        list_replace(hole, hole + size);
        block_set_header(hole, size);
        block_tag_hole(hole + size, whole - size);
        return hole;
    }
    tlsf_remove(heap, hole);
    return tags_split(heap, hole, size, tlsf_insert);
}

static void tlsf_release(strata_heap *heap, heap_address block, heap_region *region) {
    tags_merge(heap, block, region, tlsf_insert, tlsf_remove);
}

static bool tlsf_check_class(const tlsf_heap *tlsf, unsigned size_class, heap_word *count) {
    if (!list_check(&tlsf->heap, &tlsf->lists[size_class], 0, HEAP_SIZE_LIMIT, count)) {
        return false;
    }
    for (heap_address hole = tlsf->lists[size_class]; hole != 0; hole = list_next(hole)) {
        if (tlsf_class(block_size(hole)) != size_class) {
            return false;
        }
    }
    unsigned row = size_class / TLSF_COLUMNS;
    return (tlsf->lists[size_class] != 0) ==
               ((tlsf->columns[row] >> (size_class % TLSF_COLUMNS)) & 1) &&
           (tlsf->columns[row] != 0) == ((tlsf->rows >> row) & 1);
}

bool strata_tlsf_check(const strata_heap *heap, heap_word free_blocks) {
    heap_word count = 0;
    for (unsigned size_class = 0; size_class < TLSF_CLASSES; size_class++) {
        if (!tlsf_check_class((const tlsf_heap *)heap, size_class, &count)) {
            return false;
        }
    }
    return count == free_blocks;
}

const strata_heap_policy *strata_heap_tlsf(void) {
    static const strata_heap_policy policy = {
        .allocate = tlsf_allocate,
        .release = tlsf_release,
        .resize = strata_tags_resize,
        .remove = tlsf_remove,
        .name = "tlsf",
        .control_size = sizeof(tlsf_heap),
        .kind = HEAP_TLSF,
    };
    return &policy;
}

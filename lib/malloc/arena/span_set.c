/* Two-level segregated fit, as in lib/heap/tlsf.c, but the request's own list is searched
 * briefly for the best fit, since a span's waste is counted in whole slices. */
#include "lib/malloc/arena/span_set.h"

/* How many spans of one list are compared for the best fit. */
enum { CANDIDATES = 8 };

/* One list for each size below 32 slices, and then sixteen for each doubling. */
static size_t list_of(size_t size) {
    size_t slices = size / SLICE_BYTES;
    if (slices < 32) {
        return slices;
    }
    size_t shift = floor_log2(slices) - 4;
    return smaller(shift * 16 + (slices >> shift), SPAN_SET_LISTS - 1);
}

void strata_span_set_add(span_set *set, span *item) {
    size_t list = list_of(item->size);
    span_list_push(&set->lists[list], item);
    set->occupied[list / 64] |= (uint64_t)1 << list % 64;
}

void strata_span_set_remove(span_set *set, span *item) {
    size_t list = list_of(item->size);
    span_list_remove(&set->lists[list], item);
    if (set->lists[list] == NULL) {
        set->occupied[list / 64] &= ~((uint64_t)1 << list % 64);
    }
}

static span *best_of(span *item, size_t size) {
    span *best = NULL;
    for (int seen = 0; item != NULL && seen < CANDIDATES; item = item->next, seen++) {
        if (item->size == size) {
            return item;
        }
        if (item->size > size && (best == NULL || item->size < best->size)) {
            best = item;
        }
    }
    return best;
}

static span *first_list_from(const span_set *set, size_t list) {
    for (; list < SPAN_SET_LISTS; list = round_down(list, 64) + 64) {
        uint64_t bits = set->occupied[list / 64] >> list % 64;
        if (bits != 0) {
            return set->lists[list + (size_t)__builtin_ctzll(bits)];
        }
    }
    return NULL;
}

span *strata_span_set_fit(const span_set *set, size_t size) {
    size_t list = list_of(size);
    span *best = best_of(set->lists[list], size);
    return best != NULL ? best : first_list_from(set, list + 1);
}

span *strata_span_set_next(const span_set *set, const span *item) {
    if (item != NULL && item->next != NULL) {
        return item->next;
    }
    size_t list = item != NULL ? list_of(item->size) : SPAN_SET_LISTS;
    while (list > 0) {
        if (set->lists[--list] != NULL) {
            return set->lists[list];
        }
    }
    return NULL;
}

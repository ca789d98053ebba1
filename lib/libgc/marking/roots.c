#include "lib/libgc/marking/roots.h"

#include "lib/gc/base/table.h"
#include "lib/libgc/marking/mark.h"
#include "lib/libgc/settings.h"
#include "lib/os/segments.h"

#include <stdlib.h>

enum { WORD_BYTES = sizeof(GC_word) };

typedef struct range {
    uintptr_t start;
    uintptr_t end;
} range;

static gc_table added; /* from the start of each range to its end */

static struct {
    range *ranges;
    size_t count;
    size_t capacity;
    bool is_tidy; /* in order, and apart from each other */
} excluded;

static uintptr_t word_below(const void *address) {
    return (uintptr_t)address & ~(uintptr_t)(WORD_BYTES - 1);
}

static uintptr_t word_above(const void *address) {
    return size_round_up((uintptr_t)address, WORD_BYTES);
}

STRATA_API void GC_add_roots(void *start, void *end) {
    GC_init();
    if (start != NULL && word_above(start) < word_below(end)) {
        boehm_lock();
        gc_entry *entry = strata_gc_table_enter(&added, (void *)word_above(start));
        entry->value = size_max(entry->value, word_below(end));
        boehm_unlock();
    }
}

static void remove_if_within(uintptr_t start, uintptr_t limit) {
    gc_entry *entry = strata_gc_table_find(&added, (void *)start);
    if (entry != NULL && entry->value <= limit) {
        strata_gc_table_remove(&added, entry);
    }
}

static void remove_by_search(range given) {
    gc_list starts = {0};
    for (size_t i = 0; i < added.capacity; i++) {
        const gc_entry *entry = &added.entries[i];
        if (entry->key != NULL && (uintptr_t)entry->key >= given.start &&
            entry->value <= given.end) {
            list_push(&starts, entry->key);
        }
    }
    while (starts.count > 0) {
        remove_if_within((uintptr_t)list_pop(&starts), given.end);
    }
    strata_gc_list_free(&starts);
}

/* It goes through the given range or through the table, whichever is shorter. */
STRATA_API void GC_remove_roots(void *start, void *end) {
    range given = {word_above(start), word_below(end)};
    boehm_lock();
    if (saturating_sub(given.end, given.start) / WORD_BYTES > added.capacity) {
        remove_by_search(given);
    } else {
        for (uintptr_t word = given.start; word < given.end; word += WORD_BYTES) {
            remove_if_within(word, given.end);
        }
    }
    boehm_unlock();
}

STRATA_API void GC_clear_roots(void) {
    GC_init();
    boehm_lock();
    strata_gc_table_free(&added);
    boehm_unlock();
}

STRATA_API void GC_exclude_static_roots(void *start, void *end) {
    if ((uintptr_t)start >= (uintptr_t)end) {
        return;
    }
    boehm_lock();
    if (excluded.count == excluded.capacity) {
        excluded.ranges = strata_gc_array_grown(excluded.ranges, excluded.capacity, sizeof(range));
        excluded.capacity = array_next_capacity(excluded.capacity);
    }
    uintptr_t last = size_min((uintptr_t)end, UINTPTR_MAX - WORD_BYTES);
    excluded.ranges[excluded.count++] = (range){word_below(start), word_above((void *)last)};
    excluded.is_tidy = false;
    boehm_unlock();
}

STRATA_API void GC_clear_exclusion_table(void) {
    excluded.count = 0;
}

static int compare_starts(const void *left, const void *right) {
    uintptr_t a = ((const range *)left)->start;
    uintptr_t b = ((const range *)right)->start;
    return (a > b) - (a < b);
}

void boehm_prepare_roots(void) {
    if (excluded.is_tidy || excluded.count == 0) {
        return;
    }
    qsort(excluded.ranges, excluded.count, sizeof(range), compare_starts);
    range *last = excluded.ranges;
    for (size_t i = 1; i < excluded.count; i++) {
        if (excluded.ranges[i].start <= last->end) {
            last->end = size_max(last->end, excluded.ranges[i].end);
        } else {
            *++last = excluded.ranges[i];
        }
    }
    excluded.count = (size_t)(last - excluded.ranges) + 1;
    excluded.is_tidy = true;
}

static size_t first_exclusion_ending_after(uintptr_t address) {
    size_t low = 0;
    size_t high = excluded.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (excluded.ranges[middle].end > address) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low;
}

/* Returns the bytes scanned. */
static size_t mark_but_excluded(uintptr_t start, uintptr_t end) {
    size_t bytes = 0;
    for (size_t i = first_exclusion_ending_after(start); start < end; i++) {
        range gap = i < excluded.count ? excluded.ranges[i] : (range){end, end};
        uintptr_t stop = size_min(gap.start, end);
        boehm_mark_range((void *)start, (void *)stop);
        bytes += saturating_sub(stop, start);
        start = gap.end;
    }
    return bytes;
}

static void mark_segment(const char *library, char *start, char *end, void *context) {
    size_t *bytes = context;
    GC_has_static_roots_func filter = boehm_settings.has_static_roots;
    /* This library's own data points to free cells and to objects that it must let die. */
    bool is_ours = (uintptr_t)&added - (uintptr_t)start < (size_t)(end - start);
    if (!is_ours && (filter == NULL || filter(library, start, (size_t)(end - start)))) {
        *bytes += mark_but_excluded((uintptr_t)start, (uintptr_t)end);
    }
}

size_t boehm_mark_static_roots(void) {
    size_t bytes = 0;
    if (!GC_no_dls) {
        strata_os_each_data_segment(mark_segment, &bytes);
    }
    for (size_t i = 0; i < added.capacity; i++) {
        if (added.entries[i].key != NULL) {
            bytes += mark_but_excluded((uintptr_t)added.entries[i].key, added.entries[i].value);
        }
    }
    return bytes;
}

void boehm_dump_roots(void) {
    for (size_t i = 0; i < added.capacity; i++) {
        const gc_entry *entry = &added.entries[i];
        if (entry->key != NULL) {
            GC_printf("Roots from %p to %p\n", entry->key, (void *)entry->value);
        }
    }
}

/* These three are for the client's GC_push_other_roots. */

STRATA_API void GC_push_all(void *start, void *end) {
    boehm_mark_range(start, end);
}

STRATA_API void GC_push_conditional(void *start, void *end, int even_if_clean) {
    (void)even_if_clean;
    boehm_mark_range(start, end);
}

STRATA_API void GC_push_all_eager(void *start, void *end) {
    boehm_mark_stack_range(start, end);
}

/* Address space is plentiful, so runs are powers of two and are never split or merged. Only the
 * pages that are touched take memory. */
#include "checker/heap/arenas.h"

#include "lib/internal/system.h"

#include <errno.h>
#include <sys/mman.h>

enum {
    MOST_ARENA_BITS = 39,
    LEAST_ARENA_BITS = 22,
    COMMIT_BYTES = 2 << 20,
    /* A heap smaller than this would only be made larger by huge pages. */
    HUGE_PAGES_FROM = 8 << 20,
};

heap_layout heap;

/* A part of the reservation whose accessible front grows. */
typedef struct {
    uintptr_t start, committed, end;
} part;

static part arenas[ARENA_COUNT], span_parts[ARENA_COUNT], slot_tables, bookkeeping;
static size_t bookkeeping_used;

static part cut_part(uintptr_t *next, size_t size) {
    part cut = {*next, *next, *next + size};
    *next = cut.end;
    return cut;
}

static bool commit(part *grown, size_t size) {
    if (size > grown->end - grown->start) {
        return false;
    }
    uintptr_t end = grown->start + (size + COMMIT_BYTES - 1) / COMMIT_BYTES * COMMIT_BYTES;
    end = end < grown->end ? end : grown->end;
    if (end > grown->committed) {
        uintptr_t from = grown->committed & ~(strata_os_page_size() - 1);
        if (mprotect((void *)from, end - from, PROT_READ | PROT_WRITE) != 0) {
            return false;
        }
        grown->committed = end;
    }
    return true;
}

/* The bookkeeping takes as much address space as an arena. */
static bool reserve(unsigned arena_bits) {
    size_t arena_size = (size_t)1 << arena_bits;
    size_t units = arena_size / UNIT_BYTES;
    size_t size = (ARENA_COUNT + 1) * arena_size + COMMIT_BYTES;
    void *start =
        size > strata_os_address_limit() / 4 * 3
            ? MAP_FAILED
            : mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) {
        return false;
    }
    uintptr_t next = ((uintptr_t)start + COMMIT_BYTES - 1) / COMMIT_BYTES * COMMIT_BYTES;
    heap.start = next;
    heap.end = (uintptr_t)start + size;
    heap.arena_bits = arena_bits;
    for (int arena = 0; arena < ARENA_COUNT; arena++) {
        arenas[arena] = cut_part(&next, arena_size);
    }
    heap.spans = (span *)next;
    for (int arena = 0; arena < ARENA_COUNT; arena++) {
        span_parts[arena] = cut_part(&next, units * sizeof(span));
    }
    heap.slot_tables = (slot_table *)next;
    slot_tables = cut_part(&next, units * sizeof(slot_table));
    bookkeeping = cut_part(&next, heap.end - next);
    strata_os_advise_huge((char *)heap.start + HUGE_PAGES_FROM,
                          arena_size > HUGE_PAGES_FROM ? arena_size - HUGE_PAGES_FROM : 0, true);
    return true;
}

bool arenas_start(void) {
    int saved_errno = errno;
    unsigned bits = MOST_ARENA_BITS;
    while (bits >= LEAST_ARENA_BITS && !reserve(bits)) {
        bits--;
    }
    errno = saved_errno;
    return bits >= LEAST_ARENA_BITS;
}

span *take_fresh_run(arena_name arena, unsigned order) {
    size_t first = heap.used_units[arena];
    size_t units = (size_t)1 << order;
    size_t used = first + units;
    if (!commit(&span_parts[arena], used * sizeof(span)) ||
        (arena != ARENA_GUARDED && !commit(&arenas[arena], used * UNIT_BYTES)) ||
        (arena == ARENA_SMALL && !commit(&slot_tables, used * sizeof(slot_table)))) {
        return NULL;
    }
    span *run = (span *)span_parts[arena].start + first;
    for (size_t unit = 0; unit < units; unit++) {
        run[unit].units_back = (uint32_t)unit;
    }
    run->size_class = (uint8_t)order;
    heap.used_units[arena] = used;
    return run;
}

void *take_bookkeeping(size_t size) {
    enum { CACHE_LINE = 64 };
    size_t offset = bookkeeping_used;
    if (!commit(&bookkeeping, offset + size)) {
        return NULL;
    }
    bookkeeping_used += (size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    return (void *)(bookkeeping.start + offset);
}

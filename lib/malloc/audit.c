/* The check functions of the allocator's structures. Each finding is the name of an invariant,
 * as stated at the top of the structure's header. */
#include "lib/malloc/audit.h"

#include "lib/malloc/arena/arena.h"
#include "lib/malloc/arena/map.h"
#include "lib/malloc/arena/residency.h"
#include "lib/malloc/misuse.h"
#include "lib/malloc/pages/holes.h"
#include "lib/malloc/pages/page.h"
#include "lib/malloc/pages/recut.h"
#include "lib/malloc/thread/large_cache.h"
#include "lib/malloc/thread/registry.h"
#include "lib/os/checker.h"

typedef struct {
    const char *broken;
    const void *damaged; /* the block that is not SEALED */
    size_t free_bytes;
    size_t kept_bytes;
} findings;

static void expect(findings *found, bool holds, const char *invariant) {
    if (!holds && found->broken == NULL) {
        found->broken = invariant;
    }
}

static size_t audit_chain(findings *found, const strata_free_block *block, unsigned size_class) {
    size_t count = 0;
    checker_pause();
    for (; block != NULL && found->broken == NULL; block = block->next, count++) {
        expect(found, strata_block_is_sealed(block, strata_seal_key(size_class)), "SEALED");
        found->damaged = found->broken != NULL ? block : NULL;
    }
    checker_resume();
    return count;
}

static void audit_page(findings *found, const strata_pages *heap, const span *page) {
    uint64_t remote = page->remote;
    size_t local_count = audit_chain(found, page->free, page->size_class);
    size_t remote_blocks = audit_chain(found, remote_first(page, remote), page->size_class);
    expect(found, page->kind == SPAN_PAGE && span_owner(page) == heap, "GUARDED");
    expect(found, local_count == page->carved - page_used(page), "COUNTED");
    expect(found, remote_blocks == remote_count(remote), "COUNTED");
    expect(found, page->group == GROUP_FULL || page_live(page) < page->capacity, "GROUPED");
    block_set vacant = {0};
    size_t vacant_count = 0;
    size_t blocked_count = 0;
    strata_holes_add_vacant(&vacant, page);
    for (size_t number = 0; number < page->capacity; number++) {
        vacant_count += block_set_has(&vacant, number);
        blocked_count +=
            page->former != NULL && strata_recut_is_blocked(page, number * page->block_size);
    }
    expect(found, vacant_count == page_vacant(page), "VACANT");
    expect(found, blocked_count == page->blocked, "BLOCKED");
    for (size_t offset = 0; offset < page->size; offset += SLICE_BYTES) {
        map_entry entry = map_get(page->start + offset);
        expect(found, entry_span(entry) == page, "MAPPED");
        expect(found, entry_offset(entry, page->start + offset) == offset, "MAPPED");
    }
}

static size_t bytes_in(const span *list) {
    size_t bytes = 0;
    for (; list != NULL; list = list->next) {
        bytes += list->size;
    }
    return bytes;
}

static void audit_large_cache(findings *found, const strata_pages *heap) {
    size_t bytes = 0;
    for (size_t list = 0; list < LARGE_CACHE_LISTS; list++) {
        for (const span *item = heap->large_cache.lists[list]; item != NULL; item = item->next) {
            expect(found, item->kind == SPAN_SPARE && !heap->closed, "PRIVATE");
            bytes += item->size;
        }
    }
    expect(found, bytes == large_cache_bytes(&heap->large_cache), "COUNTED");
}

static void audit_heap(strata_pages *heap, void *context) {
    findings *found = context;
    size_t bytes = bytes_in(heap->spares) + bytes_in(heap->large_blocks);
    for (unsigned size_class = 1; size_class < CLASS_COUNT; size_class++) {
        audit_chain(found, heap->closed ? NULL : heap->bins[size_class].first, size_class);
        for (int which = 0; which < GROUP_COUNT; which++) {
            const span *page = heap->classes[size_class].groups[which];
            bytes += bytes_in(page);
            for (; page != NULL; page = page->next) {
                expect(found, page->group == which && page->size_class == size_class, "GROUPED");
                audit_page(found, heap, page);
            }
        }
    }
    expect(found, bytes == heap_footprint(heap), "COUNTED");
    audit_large_cache(found, heap);
}

static void audit_free_spans(findings *found, const span_set *set) {
    const span *item = NULL;
    while ((item = strata_span_set_next(set, item)) != NULL) {
        map_entry entry = entry_for(item) | ENTRY_FREE;
        expect(found, map_get(item->start) == entry, "MAPPED");
        expect(found, map_get(span_end(item) - SLICE_BYTES) == entry, "MAPPED");
        expect(found, !(map_get(span_end(item)) & ENTRY_FREE), "MERGED");
        expect(found, (item->resident > 0) == (set == &strata_arena.warm), "SORTED");
        expect(found, item->resident == strata_residency_of(item->start, item->size).bytes,
               "COUNTED");
        found->free_bytes += item->size;
        found->kept_bytes += item->resident;
    }
}

static void audit_arena(findings *found) {
    const arena_totals *totals = &strata_arena.totals;
    size_t frontier = range_size(strata_arena.frontier);
    audit_free_spans(found, &strata_arena.warm);
    audit_free_spans(found, &strata_arena.cold);
    expect(found, found->kept_bytes == totals->kept, "COUNTED");
    expect(found, found->free_bytes + frontier + totals->taken == totals->reserved, "COUNTED");
}

const char *strata_malloc_audit(void) {
    findings found = {0};
    strata_registry_visit(audit_heap, &found);
    lock(&strata_arena.lock);
    audit_arena(&found);
    unlock(&strata_arena.lock);
    return found.broken;
}

static void stop_if_broken(const findings *found) {
    if (found->damaged != NULL) {
        strata_misuse_damaged(found->damaged);
    }
    if (found->broken != NULL) {
        strata_misuse("audit", NULL, found->broken);
    }
}

void strata_page_check(const strata_pages *heap, const span *page) {
    findings found = {0};
    audit_page(&found, heap, page);
    stop_if_broken(&found);
}

void strata_arena_check(void) {
    findings found = {0};
    audit_arena(&found);
    stop_if_broken(&found);
}

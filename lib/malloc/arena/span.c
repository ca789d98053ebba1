/* Descriptors come from a free list over mappings of their own, since the allocator cannot call
 * itself. */
#include "lib/malloc/arena/span.h"

#include "lib/malloc/arena/map.h"

enum { DESCRIPTORS_PER_BATCH = 2048 };

static span *recycled;
static size_t recycled_count;
static span *fresh;
static size_t fresh_count;

bool strata_span_reserve(size_t count) {
    if (recycled_count + fresh_count >= count) {
        return true;
    }
    span *batch = strata_map_obtain(DESCRIPTORS_PER_BATCH * sizeof *batch, 0);
    if (batch == NULL) {
        return false;
    }
    for (; fresh_count > 0; fresh_count--) {
        strata_span_destroy(fresh++);
    }
    fresh = batch;
    fresh_count = DESCRIPTORS_PER_BATCH;
    return true;
}

span *strata_span_create(char *start, size_t size) {
    STRATA_ASSERT(recycled_count + fresh_count > 0);
    span *created = recycled;
    if (created != NULL) {
        recycled = created->next;
        recycled_count--;
    } else {
        created = fresh++;
        fresh_count--;
    }
    *created = (span){.start = start, .size = size, .kind = SPAN_FREE};
    return created;
}

void strata_span_destroy(span *unused) {
    unused->next = recycled;
    recycled = unused;
    recycled_count++;
}

#include "lib/malloc/profile/sites.h"

#include "lib/malloc/units.h"
#include "lib/os/memory.h"

#include <string.h>

enum { BUCKET_BITS = 15 };
#define CHUNK_BYTES (256 * KIB)

/* A recursive program has stacks without number. Each time that the sites have taken this much more
 * memory, new ones keep half as many frames, so the table stops growing. */
#define BYTES_PER_HALVING (8 * MIB)

static site *buckets[1 << BUCKET_BITS];
static _Atomic(site *) newest;
static address_range unused;
static size_t mapped_bytes;

static site **bucket_for(const uintptr_t *frames, size_t depth) {
    uint64_t hash = 0;
    for (size_t i = 0; i < depth; i++) {
        hash = ((hash ^ hash >> 32) + frames[i]) * 0x9e3779b97f4a7c15U;
    }
    return &buckets[hash >> (64 - BUCKET_BITS)];
}

static site *create_site(const uintptr_t *frames, size_t depth) {
    size_t size = sizeof(site) + depth * sizeof *frames;
    if (range_size(unused) < size) {
        char *chunk = strata_os_map(CHUNK_BYTES, 0);
        if (chunk == NULL) {
            return NULL;
        }
        unused = (address_range){chunk, chunk + CHUNK_BYTES};
        mapped_bytes += CHUNK_BYTES;
    }
    site *created = (site *)unused.start;
    unused.start += size;
    created->depth = depth;
    memcpy(created->frames, frames, depth * sizeof *frames);
    created->older = newest;
    newest = created; /* LASTING */
    return created;
}

site *strata_site_for(const uintptr_t *frames, size_t depth) {
    size_t halvings = smaller(mapped_bytes / BYTES_PER_HALVING, floor_log2(MOST_FRAMES));
    depth = smaller(depth, MOST_FRAMES >> halvings);
    site **bucket = bucket_for(frames, depth);
    for (site *each = *bucket; each != NULL; each = each->next_in_bucket) {
        if (each->depth == depth && memcmp(each->frames, frames, depth * sizeof *frames) == 0) {
            return each;
        }
    }
    site *created = create_site(frames, depth);
    if (created != NULL) {
        created->next_in_bucket = *bucket;
        *bucket = created;
    }
    return created;
}

const site *strata_newest_site(void) {
    return newest;
}

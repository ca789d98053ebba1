/* A least-recently-used cache under a skewed load: every request rewrites old objects. */
#include "workload.h"

enum { CAPACITY = 1 << 18, BUCKETS = 1 << 19, KEYS = 1 << 20, REQUESTS = 5000000 };

typedef struct cell {
    struct cell *next;
    uint64_t number;
} cell;

typedef struct entry {
    struct entry *newer, *older; /* ring in order of use */
    struct entry *chain;         /* next in the same bucket */
    cell *value;
    uint64_t key;
} entry;

static strata_gc_mutator *mutator;
static strata_gc_type cell_type;
static strata_gc_type entry_type;
static int population;

static struct {
    table *buckets;
    entry *ring; /* sentinel: older is the newest entry, newer the oldest */
} cache;

#define STORE(object, field, value) strata_gc_store(mutator, object, &(object)->field, value)

/* The slot that holds the key's entry, or the empty one that ends its chain. */
typedef struct link {
    void *holder;
    entry **slot;
} link;

static link find(uint64_t key) {
    link found = {cache.buckets, (entry **)&cache.buckets->items[key % BUCKETS]};
    while (*found.slot != NULL && (*found.slot)->key != key) {
        found = (link){*found.slot, &(*found.slot)->chain};
    }
    return found;
}

/* An entry's bucket holds it meanwhile, so what is read here stays good across the stores. */
static void detach(entry *item) {
    STORE(item->newer, older, item->older);
    STORE(item->older, newer, item->newer);
}

static void make_newest(entry *item) {
    entry *ring = cache.ring;
    STORE(item, newer, ring);
    STORE(item, older, ring->older);
    STORE(ring->older, newer, item);
    STORE(ring, older, item);
}

static void evict_oldest(void) {
    entry *victim = cache.ring->newer;
    detach(victim);
    STORE(victim, newer, NULL);
    STORE(victim, older, NULL);
    link place = find(victim->key);
    strata_gc_store(mutator, place.holder, place.slot, victim->chain);
    population--;
}

static entry *insert(uint64_t key) {
    struct {
        cell *list, *newest;
        entry *item;
    } held = {NULL, NULL, NULL};
    strata_gc_frame frame;
    strata_gc_push(mutator, &frame, &held, 3);
    for (uint64_t i = 0; i <= key % 8; i++) {
        cell *newest = checked(strata_gc_allocate(mutator, &held.newest, cell_type));
        newest->number = key + i;
        STORE(newest, next, held.list);
        strata_gc_set(mutator, &held.list, newest);
    }
    entry *item = checked(strata_gc_allocate(mutator, &held.item, entry_type));
    item->key = key;
    STORE(item, value, held.list);
    link place = find(key); /* again, since the chain may have moved */
    strata_gc_store(mutator, place.holder, place.slot, item);
    strata_gc_pop(mutator, &frame);
    population++;
    return item;
}

static const cell *request(uint64_t key) {
    entry *item = *find(key).slot;
    if (item != NULL) {
        detach(item);
    } else {
        item = insert(key);
    }
    make_newest(item);
    if (population > CAPACITY) {
        evict_oldest();
    }
    return item->value;
}

int main(int argc, char **argv) {
    strata_gc *heap = open_heap(argc > 1 ? argv[1] : NULL, 0);
    mutator = checked(strata_gc_attach(heap));
    cell_type = define_record(heap, "cell", sizeof(cell), STRATA_GC_SLOT(cell, next));
    entry_type = define_record(heap, "entry", sizeof(entry),
                               STRATA_GC_SLOT(entry, newer) | STRATA_GC_SLOT(entry, older) |
                                   STRATA_GC_SLOT(entry, chain) | STRATA_GC_SLOT(entry, value));
    strata_gc_root root;
    strata_gc_add_root(mutator, &root, &cache, NULL, 2);
    checked(strata_gc_allocate_array(mutator, &cache.buckets, define_table(heap), BUCKETS));
    entry *ring = checked(strata_gc_allocate(mutator, &cache.ring, entry_type));
    STORE(ring, newer, ring);
    STORE(ring, older, ring);

    uint64_t seed = 1;
    uint64_t sum = 0;
    for (int i = 0; i < REQUESTS; i++) {
        uint32_t range = 1 + next_random(&seed) % KEYS;
        const cell *value = request(next_random(&seed) % range);
        sum += value->number + (uint64_t)population;
    }
    print_results(mutator, sum);
    strata_gc_destroy(heap);
    return 0;
}

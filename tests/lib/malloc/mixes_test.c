/* Random mixes of size, share touched, lifetime and thread count. Resident memory must stay near
 * what was touched. MIXES_SEED and MIXES_COUNT vary the run. */
#include "tests/lib/malloc/support.h"
#include "tests/smaps.h"

#include <stdatomic.h>
#include <string.h>

enum { PHASES = 4, KINDS = 3, MOST_THREADS = 48, MOST_BLOCKS = 400000, STACK_PAGES = 4 };

#define TOUCHED_PER_PHASE (24 * MIB)
#define ASKED_PER_PHASE (2048 * MIB)

/* Blocks of one kind are up to twice `size`, and are written from their start. */
typedef struct {
    size_t size;
    size_t touched_in_256;
    uint64_t surviving_percent; /* the end of their phase */
    bool zeroed;
} kind;

typedef struct {
    char *start;
    size_t touched;
    bool survives;
} block;

static kind phases[PHASES][KINDS];
static size_t thread_count;
static block blocks[MOST_BLOCKS];
static atomic_size_t live_touched;
static pthread_barrier_t barrier;
static uint64_t mix_seed;

static uint64_t setting(const char *name, uint64_t otherwise) {
    const char *text = getenv(name);
    return text != NULL ? strtoull(text, NULL, 10) : otherwise;
}

static kind random_kind(uint64_t *seed) {
    static const size_t shares[] = {0, 4, 64, 200, 256, 256, 256};
    static const uint64_t survivors[] = {0, 3, 30, 100};
    return (kind){.size = (size_t)64 << random_below(seed, 18),
                  .touched_in_256 = shares[random_below(seed, 7)],
                  .surviving_percent = survivors[random_below(seed, 4)],
                  .zeroed = random_below(seed, 4) == 0};
}

/* No allocator can do with less than the pages of the system that were written. */
static block make_block(const kind *chosen, uint64_t *seed) {
    size_t size = chosen->size + random_below(seed, chosen->size);
    size_t written = larger(1, size * chosen->touched_in_256 / 256);
    char *start = chosen->zeroed ? strata_calloc(1, size) : strata_malloc(size);
    memset(start, 1, written);
    size_t page = (size_t)getpagesize();
    return (block){start, smaller(size, round_up((uintptr_t)start % page + written, page)),
                   random_below(seed, 100) < chosen->surviving_percent};
}

static void *work(void *argument) {
    size_t index = (size_t)argument;
    uint64_t seed = mix_seed * MOST_THREADS + index;
    size_t capacity = MOST_BLOCKS / thread_count;
    block *own = &blocks[index * capacity];
    for (int phase = 0; phase < PHASES; phase++) {
        size_t count = 0;
        size_t touched = 0;
        size_t asked = 0;
        while (count < capacity && touched < TOUCHED_PER_PHASE / thread_count &&
               asked < ASKED_PER_PHASE / thread_count) {
            const kind *chosen = &phases[phase][random_below(&seed, KINDS)];
            own[count] = make_block(chosen, &seed);
            touched += own[count++].touched;
            asked += chosen->size;
        }
        live_touched += touched;
        pthread_barrier_wait(&barrier);
        pthread_barrier_wait(&barrier);
        for (size_t i = 0; i < count; i++) {
            if (!own[i].survives) {
                live_touched -= own[i].touched;
                strata_free(own[i].start);
            }
        }
        pthread_barrier_wait(&barrier);
        pthread_barrier_wait(&barrier);
    }
    return NULL;
}

static void require_resident(size_t base, size_t touched, const char *moment) {
    size_t resident = read_smaps().resident;
    size_t bound =
        base + touched + touched / 4 + 8 * MIB + thread_count * STACK_PAGES * (size_t)getpagesize();
    if (resident > bound) {
        fprintf(stderr, "mix %lu, %zu threads, %s: %zu MiB resident for %zu touched\n",
                (unsigned long)mix_seed, thread_count, moment, (resident - base) / MIB,
                touched / MIB);
        _exit(1);
    }
}

/* Memory that has been touched may stay resident when it is freed or reused, so the bound is on
 * all that the mix has touched so far. */
static void run_mix(void) {
    uint64_t seed = mix_seed * 7919;
    static const size_t thread_counts[] = {1, 1, 2, 6, MOST_THREADS};
    thread_count = thread_counts[random_below(&seed, 5)];
    for (int i = 0; i < PHASES * KINDS; i++) {
        phases[i / KINDS][i % KINDS] = random_kind(&seed);
    }
    memset(blocks, 0, sizeof blocks);
    size_t base = read_smaps().resident;
    pthread_barrier_init(&barrier, NULL, (unsigned)thread_count + 1);
    for (size_t i = 0; i < thread_count; i++) {
        start_thread(work, (void *)i);
    }
    size_t freed = 0;
    for (int phase = 0; phase < PHASES; phase++) {
        pthread_barrier_wait(&barrier);
        size_t at_peak = live_touched;
        require_resident(base, at_peak + freed, "after allocating");
        pthread_barrier_wait(&barrier);
        pthread_barrier_wait(&barrier);
        freed += at_peak - live_touched;
        pthread_barrier_wait(&barrier);
    }
}

static void resident_memory_follows_what_was_touched(void **state) {
    (void)state;
    uint64_t first = setting("MIXES_SEED", 1);
    for (mix_seed = first; mix_seed < first + setting("MIXES_COUNT", 16); mix_seed++) {
        expect_clean_child(run_mix);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(resident_memory_follows_what_was_touched)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Patterns of use under which a malloc may hold far more than the program has touched. */
#include "case.h"

#include <malloc.h>
#include <time.h>

/* The cases leave their blocks for the process's end, and trust the numbers that cases.py gives.
 * NOLINTBEGIN(clang-analyzer-*) */

static uint64_t seed = 1;
static pthread_barrier_t barrier;

static void *written(size_t size) {
    return memset(checked(malloc(size)), 1, size);
}

/* COUNT SIZE ZEROED: buffers or stacks, of which 4,000 bytes are used. */
static double sparse_blocks(const size_t *numbers) {
    for (size_t i = 0; i < numbers[0]; i++) {
        memset(checked(numbers[2] ? calloc(1, numbers[1]) : malloc(numbers[1])), 1, 4000);
    }
    return resident_mib();
}

/* COUNT SIZE ALIGNMENT: blocks are written whole, and then replaced at random. */
static double aligned_blocks(const size_t *numbers) {
    size_t count = numbers[0];
    void **blocks = checked(calloc(count, sizeof *blocks));
    for (size_t i = 0; i < 3 * count; i++) {
        void **slot = &blocks[i < count ? i : random_below(&seed, (uint32_t)count)];
        free(*slot);
        require(posix_memalign(slot, numbers[2], numbers[1]) == 0, "allocation");
        memset(*slot, 1, numbers[1]);
    }
    return resident_mib();
}

static void *use_forty_sizes(void *unused) {
    for (size_t size = 16; size < 8000; size += (size * 17 + 50) / 100) {
        void *block = written(size);
        if (size > 256) {
            free(block);
        }
    }
    pthread_barrier_wait(&barrier);
    pause();
    return unused;
}

/* THREADS */
static double idle_threads(const size_t *numbers) {
    pthread_barrier_init(&barrier, NULL, (unsigned)numbers[0] + 1);
    for (size_t i = 0; i < numbers[0]; i++) {
        pthread_t thread;
        require(pthread_create(&thread, NULL, use_forty_sizes, NULL) == 0, "pthread_create");
    }
    pthread_barrier_wait(&barrier);
    return resident_mib();
}

static void free_all_but_one_in(void **blocks, size_t count, size_t kept) {
    for (size_t i = 0; i < count; i++) {
        if (random_below(&seed, (uint32_t)kept) != 0) {
            free(blocks[i]);
        }
    }
}

/* SIZE KEPT: a cache of 1 GiB keeps one block in KEPT, and calls malloc_trim. */
static double evicted_cache(const size_t *numbers) {
    size_t size = numbers[0];
    size_t count = ((size_t)1 << 30) / size;
    void **blocks = written(count * sizeof *blocks);
    for (size_t i = 0; i < count; i++) {
        blocks[i] = written(size / 2 + random_below(&seed, (uint32_t)size));
    }
    free_all_but_one_in(blocks, count, numbers[1]);
    malloc_trim(0);
    return resident_mib();
}

/* FIRST SECOND: 480 MB of one size is thinned to a tenth, and 430 MB of another follows. */
static double phase_change(const size_t *numbers) {
    size_t count = 480000000 / numbers[0];
    void **blocks = written(count * sizeof *blocks);
    for (size_t i = 0; i < count; i++) {
        blocks[i] = written(numbers[0]);
    }
    free_all_but_one_in(blocks, count, 10);
    for (size_t i = 0; i < 431200000 / numbers[1]; i++) {
        written(numbers[1]);
    }
    return resident_mib();
}

/* ROUNDS SIZE USED: microseconds for each round of allocating, using and freeing one buffer. */
static double big_buffer_loop(const size_t *numbers) {
    for (size_t i = 0; i < numbers[0]; i++) {
        free(memset(checked(malloc(numbers[1])), 1, numbers[2]));
    }
    return (double)clock() * 1e6 / CLOCKS_PER_SEC / (double)numbers[0];
}

static void *return_at_once(void *unused) {
    return unused;
}

/* COUNT SIZE: the mappings left when every other untouched block is freed. A thread must start. */
static double many_mappings(const size_t *numbers) {
    void **blocks = written(numbers[0] * sizeof *blocks);
    for (size_t i = 0; i < numbers[0]; i++) {
        blocks[i] = checked(malloc(numbers[1]));
    }
    for (size_t i = 0; i < numbers[0]; i += 2) {
        free(blocks[i]);
    }
    pthread_t thread;
    require(pthread_create(&thread, NULL, return_at_once, NULL) == 0, "pthread_create");
    FILE *file = checked(fopen("/proc/self/maps", "r"));
    size_t lines = 0;
    for (int byte = 0; (byte = getc(file)) != EOF;) {
        lines += byte == '\n';
    }
    fclose(file);
    return (double)lines;
}

/* NOLINTEND(clang-analyzer-*) */

int main(int count, char **arguments) {
    static const named_case cases[] = {
        {"sparse_blocks", sparse_blocks}, {"aligned_blocks", aligned_blocks},
        {"idle_threads", idle_threads},   {"evicted_cache", evicted_cache},
        {"phase_change", phase_change},   {"big_buffer_loop", big_buffer_loop},
        {"many_mappings", many_mappings}, {NULL, NULL},
    };
    return run_case(cases, count, arguments);
}

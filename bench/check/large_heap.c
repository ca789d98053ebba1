/* Holds BLOCKS blocks of 80 bytes in a hash table, each with a link to a random earlier one, and
 * loses one in a thousand. It prints how long that took, so that the rest is the report's time. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef struct entry {
    struct entry *next, *related;
    char payload[64];
} entry;

entry **table;

static size_t next_random(void) {
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return state >> 33;
}

static double seconds(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

int main(int argc, char **argv) {
    double start = seconds();
    size_t blocks = argc > 1 ? strtoul(argv[1], NULL, 10) : 0;
    size_t buckets = blocks / 4 + 1;
    table = calloc(buckets, sizeof *table);
    for (size_t index = 0; index < blocks; index++) { /* NOLINT(clang-analyzer-unix.Malloc) */
        entry **bucket = &table[next_random() % buckets];
        entry *added = malloc(sizeof *added);
        *added = (entry){.next = *bucket, .related = table[next_random() % buckets]};
        if (index % 1000 != 0) {
            *bucket = added;
        }
    }
    printf("%zu\n", blocks);
    fprintf(stderr, "metric idle_s %f\n", seconds() - start);
    return 0;
}

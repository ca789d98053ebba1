/* gc_soak COLLECTOR SECONDS: threads check their models and the heap is verified, while the load
 * swings between objects that last and objects that do not. The resident size must stay level. */
#include "ballast.h"
#include "model.h"
#include "neighbours.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { LASTING_LISTS = 50000, PHASE_SECONDS = 5, PARTS = 10, MOST_GROWTH_PERCENT = 15 };

static time_t start;
static long seconds;
static size_t peaks[PARTS]; /* the most that was resident in each part of the run */

static void inspect(strata_gc_mutator *own, long elapsed) {
    size_t *peak = &peaks[elapsed * PARTS / seconds];
    *peak = *peak > resident_bytes() ? *peak : resident_bytes();
    const char *complaint = strata_gc_verify(own);
    if (complaint != NULL) {
        requirement_failed(complaint, __FILE__, __LINE__);
    }
}

static void soak(strata_gc_mutator *own, size_t number) {
    static model graphs[THREADS];
    ballast lasting;
    ballast passing;
    ballast_start(&lasting, own, number, LASTING_LISTS);
    ballast_start(&passing, own, number, 10);
    model_start(&graphs[number], own, number, false);
    long next_inspection = 0;
    for (long elapsed = 0; elapsed < seconds; elapsed = time(NULL) - start) {
        bool most_last = elapsed / PHASE_SECONDS % 2 == 0;
        model_step(&graphs[number]);
        ballast_churn(&lasting, most_last ? 2000 : 20);
        ballast_churn(&passing, most_last ? 20 : 2000);
        if (number == 0 && elapsed >= next_inspection) {
            ballast_check(&lasting);
            inspect(own, elapsed);
            next_inspection = time(NULL) - start + 3;
        }
    }
    model_finish(&graphs[number]);
    ballast_finish(&passing);
    ballast_finish(&lasting);
}

/* Whether the second half of the run needed little more memory than the first. */
static bool report(void) {
    size_t halves[2] = {0, 0};
    printf("peak MiB resident in each tenth:");
    for (size_t i = 0; i < PARTS; i++) {
        size_t *half = &halves[2 * i / PARTS];
        *half = *half > peaks[i] ? *half : peaks[i];
        printf(" %zu", peaks[i] / MIB);
    }
    strata_gc_statistics figures = statistics();
    printf("\n%llu MiB allocated, %llu full and %llu minor collections, %llu pauses\n",
           (unsigned long long)(figures.allocated_bytes / MIB),
           (unsigned long long)figures.collections, (unsigned long long)figures.minor_collections,
           (unsigned long long)figures.pauses);
    return halves[1] <= halves[0] / 100 * (100 + MOST_GROWTH_PERCENT);
}

int main(int argc, char **argv) {
    seconds = argc == 3 ? strtol(argv[2], NULL, 10) : 0;
    if (seconds <= 0 || !strata_gc_collector_named(argv[1], &options.collector) || is_counted()) {
        fputs("usage: gc_soak TRACING_COLLECTOR SECONDS\n", stderr);
        return 2;
    }
    reopen_heap();
    model_define_types();
    start = time(NULL);
    run_threads(soak);
    bool is_level = report();
    close_test_heap(NULL);
    return is_level ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* What the cases share. A program's first argument names a case, and numbers follow. */
#ifndef BENCH_FOOTPRINT_CASE_H
#define BENCH_FOOTPRINT_CASE_H

#include "../malloc/bench.h"

#include <pthread.h>
#include <unistd.h>

typedef struct {
    const char *name;
    double (*run)(const size_t *numbers); /* returns the case's figure */
} named_case;

static inline double resident_mib(void) {
    char text[128];
    FILE *file = fopen("/proc/self/statm", "r");
    require(file != NULL && fgets(text, sizeof text, file) != NULL, "reading statm");
    fclose(file);
    return strtod(strchr(text, ' '), NULL) * (double)sysconf(_SC_PAGESIZE) / (1 << 20);
}

static inline int run_case(const named_case *cases, int count, char **arguments) {
    size_t numbers[4] = {0};
    for (int i = 2; i < count && i < 6; i++) {
        numbers[i - 2] = strtoul(arguments[i], NULL, 10);
    }
    for (; count > 1 && cases->name != NULL; cases++) {
        if (strcmp(cases->name, arguments[1]) == 0) {
            printf("%.2f\n", cases->run(numbers));
            return 0;
        }
    }
    return 2;
}

#endif

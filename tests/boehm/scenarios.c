/* Short programs whose output or end process_test.py looks at. The argument chooses one. */
#define GC_DEBUG
#include "tests/boehm/support.h"

#include <stdio.h>
#include <string.h>

static char *volatile held;

static void report(void) {
    size_t initial = GC_get_heap_size();
    GC_start_mark_threads();
    for (size_t i = 0; i < 100000; i++) {
        void **cell = GC_malloc(40);
        if (cell != NULL) {
            *cell = held;
            held = (char *)cell;
        }
    }
    for (size_t i = 0; i < 400000; i++) {
        (void)!GC_malloc_atomic(40);
    }
    printf("{\"initial\": %zu, \"heap\": %zu, \"collections\": %lu, \"helpers\": %d}\n", initial,
           GC_get_heap_size(), GC_get_gc_no(), GC_get_parallel());
}

APART void lose_objects(void) {
    for (size_t i = 0; i < WATCHED; i++) {
        held = GC_MALLOC(33);
        held = GC_REALLOC(GC_STRDUP("not lost"), 100);
        GC_FREE(held);
    }
    held = GC_MALLOC(55);
}

static void leak(void) {
    lose_objects();
}

static void smash(void) {
    volatile size_t bytes = 10;
    held = GC_MALLOC(bytes);
    held[bytes] = 0;
    GC_gcollect();
    GC_gcollect();
}

static void free_twice(void) {
    held = GC_malloc(10);
    GC_free(held);
    GC_free(held);
}

static void free_interior(void) {
    held = GC_malloc(100);
    GC_free(held + 16);
}

static void debug_free_twice(void) {
    held = GC_MALLOC(10);
    GC_FREE(held);
    GC_FREE(held);
}

static void print_value(void *object, void *data) {
    printf("%s %s\n", (char *)object, (char *)data);
}

APART void drop_finalizable(void) {
    for (size_t i = 0; i < WATCHED; i++) {
        GC_REGISTER_FINALIZER(GC_STRDUP("object"), print_value, "data", NULL, NULL);
    }
}

static void debug_finalizer(void) {
    drop_finalizable();
    collect();
}

static void leave_object(void) {
    held = GC_MALLOC(10);
    GC_same_obj(held + 5, held);
    puts("inside");
    fflush(stdout);
    GC_same_obj(held + 500, held);
}

int main(int count, char **arguments) {
    static const struct {
        const char *name;
        void (*run)(void);
    } scenarios[] = {
        {"report", report},
        {"leak", leak},
        {"smash", smash},
        {"free-twice", free_twice},
        {"free-interior", free_interior},
        {"debug-free-twice", debug_free_twice},
        {"debug-finalizer", debug_finalizer},
        {"leave-object", leave_object},
        {"dump", GC_dump},
    };
    GC_INIT();
    for (size_t i = 0; count == 2 && i < sizeof scenarios / sizeof *scenarios; i++) {
        if (strcmp(arguments[1], scenarios[i].name) == 0) {
            scenarios[i].run();
            return 0;
        }
    }
    return 2;
}

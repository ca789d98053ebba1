#include "support.h"

#include "neighbours.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

strata_gc_options options;
strata_gc *heap;
strata_gc_mutator *mutator;
pair *roots[ROOT_COUNT];
strata_gc_type pair_type;
strata_gc_type vector_type;
strata_gc_type text_type;
strata_gc_type hooked_type;
long reclaimed;

static strata_gc_options group_options;
bool has_neighbours;

void requirement_failed(const char *condition, const char *file, int line) {
    fprintf(stderr, "%s:%d: %s does not hold\n", file, line, condition);
    abort();
}

strata_gc_type define(strata_gc_description description) {
    strata_gc_type type;
    REQUIRE(strata_gc_define(heap, &description, &type));
    return type;
}

static void add_to_reclaimed(void *object, void *context) {
    (void)context;
    reclaimed += ((const pair *)object)->number;
}

void reopen_heap(void) {
    static const strata_gc_layout pair_layout = {.size = sizeof(pair), .slots = PAIR_SLOTS};
    static const strata_gc_layout byte = {.size = 1};
    static strata_gc_frame frame;
    stop_neighbours();
    strata_gc_destroy(heap);
    reclaimed = 0;
    heap = strata_gc_create(&options);
    REQUIRE(heap != NULL);
    mutator = strata_gc_attach(heap);
    REQUIRE(mutator != NULL);
    memset(roots, 0, sizeof roots);
    strata_gc_push(mutator, &frame, roots, ROOT_COUNT);
    pair_type = define((strata_gc_description){.name = "pair", .layout = pair_layout});
    hooked_type =
        define((strata_gc_description){.layout = pair_layout, .reclaim = add_to_reclaimed});
    vector_type =
        define((strata_gc_description){.layout.size = sizeof(vector), .flags = STRATA_GC_HAS_TAIL});
    text_type = define((strata_gc_description){
        .layout.size = sizeof(text), .flags = STRATA_GC_HAS_TAIL, .tail = &byte});
    if (has_neighbours) {
        start_neighbours();
    }
}

static pair *new_of_type(void *slot, strata_gc_type type, long number) {
    strata_gc_safepoint(mutator);
    pair *made = strata_gc_allocate(mutator, slot, type);
    REQUIRE(made != NULL);
    made->number = number;
    return made;
}

pair *new_pair(void *slot, long number) {
    return new_of_type(slot, pair_type, number);
}

pair *new_hooked(void *slot, long number) {
    return new_of_type(slot, hooked_type, number);
}

void prepend(pair **list, long number) {
    pair *head = NULL;
    strata_gc_frame frame;
    strata_gc_push(mutator, &frame, &head, 1);
    new_pair(&head, number);
    STORE(head, right, *list);
    SET(*list, head);
    strata_gc_pop(mutator, &frame);
}

void make_garbage(size_t bytes) {
    pair *garbage = NULL;
    strata_gc_frame frame;
    strata_gc_push(mutator, &frame, &garbage, 1);
    for (size_t i = 0; i < (options.stress ? 20 : bytes / 32); i++) {
        new_pair(&garbage, -1);
    }
    strata_gc_pop(mutator, &frame);
}

static void count_one(void *object, size_t bytes, void *context) {
    (void)bytes;
    *(size_t *)context += !belongs_to_neighbours(object);
}

size_t count_objects(void) {
    size_t count = 0;
    strata_gc_walk(mutator, count_one, &count);
    return count;
}

size_t count_survivors(void) {
    strata_gc_collect(mutator);
    const char *complaint = strata_gc_verify(mutator);
    assert_string_equal(complaint != NULL ? complaint : "", "");
    return count_objects();
}

strata_gc_statistics statistics(void) {
    strata_gc_statistics figures;
    strata_gc_get_statistics(mutator, &figures, sizeof figures);
    return figures;
}

size_t resident_bytes(void) {
    char line[200];
    FILE *file = fopen("/proc/self/statm", "r");
    REQUIRE(file != NULL && fgets(line, sizeof line, file) != NULL);
    fclose(file);
    return strtoull(strchr(line, ' '), NULL, 10) * (size_t)sysconf(_SC_PAGESIZE);
}

int open_test_heap(void **state) {
    (void)state;
    options = group_options;
    reopen_heap();
    return 0;
}

int close_test_heap(void **state) {
    (void)state;
    stop_neighbours();
    strata_gc_destroy(heap);
    heap = NULL;
    return 0;
}

int run_on_every_collector(const struct CMUnitTest *tests, size_t count) {
    int failures = 0;
    for (int i = 0; strata_gc_collector_name(i) != NULL; i++) {
        group_options.collector = i;
        if (has_neighbours && i == STRATA_GC_REFCOUNT) {
            continue;
        }
        printf("%s%s%s\n", strata_gc_collector_name(i),
               group_options.stress ? ", under stress" : "",
               has_neighbours ? ", beside other threads" : "");
        failures += _cmocka_run_group_tests(strata_gc_collector_name(i), tests, count, NULL, NULL);
    }
    return failures;
}

int run_with_and_without_stress(const struct CMUnitTest *tests, size_t count) {
    int failures = run_on_every_collector(tests, count);
    group_options.stress = true;
    failures += run_on_every_collector(tests, count);
    group_options.stress = false;
    return failures;
}

int run_in_every_way(const struct CMUnitTest *tests, size_t count) {
    int failures = run_with_and_without_stress(tests, count);
    has_neighbours = true;
    failures += run_on_every_collector(tests, count);
    has_neighbours = false;
    return failures;
}

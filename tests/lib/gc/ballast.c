#include "ballast.h"

#include "model.h"

enum { TABLE, LIST, NEWEST };

static vector *table_of(const ballast *load) {
    return model_object(load->slots[TABLE]);
}

static long sum_of(const void *list) {
    long sum = 0;
    for (const pair *each = model_object((uintptr_t)list); each != NULL;
         each = model_object((uintptr_t)each->right)) {
        sum += each->number;
    }
    return sum;
}

void ballast_start(ballast *load, strata_gc_mutator *on, uint64_t seed, size_t lists) {
    *load = (ballast){.mutator = on, .seed = seed};
    strata_gc_push(on, &load->frame, load->slots, COUNT_OF(load->slots));
    REQUIRE(strata_gc_allocate_array(on, &load->slots[TABLE], vector_type, lists) != NULL);
}

static void replace_list(ballast *load, size_t index) {
    strata_gc_set(load->mutator, &load->slots[LIST], NULL);
    for (size_t left = 2 + random_below(&load->seed, 12); left > 0; left--) {
        pair *newest = strata_gc_allocate(load->mutator, &load->slots[NEWEST], pair_type);
        REQUIRE(newest != NULL);
        newest->number = random_below(&load->seed, 1000);
        load->sum += newest->number;
        strata_gc_store(load->mutator, newest, &newest->right, (void *)load->slots[LIST]);
        strata_gc_set(load->mutator, &load->slots[LIST], (void *)load->slots[NEWEST]);
    }
    vector *table = table_of(load);
    load->sum -= sum_of(table->items[index]);
    strata_gc_store(load->mutator, table, &table->items[index], (void *)load->slots[LIST]);
}

static void swap_tails(ballast *load, pair *first, pair *second) {
    if (first != NULL && second != NULL) {
        strata_gc_set(load->mutator, &load->slots[LIST], first->right);
        strata_gc_store(load->mutator, first, &first->right, second->right);
        strata_gc_store(load->mutator, second, &second->right, (void *)load->slots[LIST]);
    }
}

void ballast_churn(ballast *load, size_t rounds) {
    size_t lists = table_of(load)->length;
    for (size_t round = 0; round < rounds; round++) {
        replace_list(load, random_below(&load->seed, lists));
        pair *const *items = table_of(load)->items;
        pair *first = model_object((uintptr_t)items[random_below(&load->seed, lists)]);
        swap_tails(load, first, model_object((uintptr_t)items[random_below(&load->seed, lists)]));
    }
}

void ballast_check(const ballast *load) {
    long sum = 0;
    for (size_t i = 0; i < table_of(load)->length; i++) {
        sum += sum_of(table_of(load)->items[i]);
    }
    REQUIRE(sum == load->sum);
}

void ballast_finish(ballast *load) {
    ballast_check(load);
    strata_gc_pop(load->mutator, &load->frame);
}

/* The memory behind tasks' stacks. */
#include "lib/os/checker.h"
#include "lib/os/memory.h"
#include "tests/lib/frame/fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { TASKS = 4000, MACHINE_BYTES = 520 << 10, LOW_END_BYTES = 64 };

static const strata_control_options options = {
    .task_machine_bytes = MACHINE_BYTES, .task_stack_bytes = 64 << 10, .display_depth = 4};

static void *slots[TASKS];
static strata_task *tasks[TASKS];
static char *stack_ends[TASKS];
static size_t live_stacks, most_live_stacks;

/* Of those in a range; none if it is no longer mapped. */
static size_t resident_pages(const char *start, size_t size) {
    unsigned char pages[MACHINE_BYTES / 4096 + 1] = {0};
    size_t page = strata_os_page_size();
    size_t count = 0;
    if (mincore((void *)((uintptr_t)start & -page), size, pages) == 0) {
        for (size_t i = 0; i < size / page; i++) {
            count += pages[i] & 1;
        }
    }
    return count;
}

static size_t resident_machine_pages(void) {
    size_t count = 0;
    for (size_t i = 0; i < TASKS; i++) {
        count += resident_pages(stack_ends[i], MACHINE_BYTES);
    }
    return count;
}

/* Marks both ends of the machine stack, and the control stack, with the task's own address. */
static void sign_and_wait(void *argument) {
    (void)argument;
    strata_task *volatile on_top = control.task;
    strata_task **low_end = strata_task_stack_end(control.task);
    strata_task **reserved = strata_frame_reserve(&control, sizeof *reserved);
    assert_true((char *)__builtin_frame_address(0) - (char *)low_end > MACHINE_BYTES - 1024);
    memset(low_end, 0xff, LOW_END_BYTES);
    *low_end = *reserved = control.task;
    strata_task_suspend(&control);
    assert_true(on_top == control.task && *low_end == control.task && *reserved == control.task);
}

static void spawn(size_t index) {
    tasks[index] = strata_task_new(&control, &slots[index], sign_and_wait, NULL, NULL);
    assert_non_null(tasks[index]);
    stack_ends[index] = strata_task_stack_end(tasks[index]);
    assert_true(strata_task_resume(&control, tasks[index]));
}

static void finish(size_t index) {
    assert_true(strata_task_resume(&control, tasks[index]));
    assert_true(strata_task_destroy(&control, tasks[index]));
}

/* One task in sixteen stays, so that no mapping is wholly free. */
static void spawn_many_and_finish_most(void) {
    for (size_t i = 0; i < TASKS; i++) {
        spawn(i);
    }
    assert_in_range(resident_machine_pages(), TASKS, TASKS + TASKS / 10);
    for (size_t i = 0; i < TASKS; i++) {
        if (i % 16 != 0) {
            finish(i);
        }
    }
    assert_in_range(resident_machine_pages(), 1, TASKS * 2 / 5);
    for (size_t i = 0; i < TASKS; i += 16) {
        finish(i);
    }
}

static void a_machine_stack_takes_one_page_and_gives_it_back(void **state) {
    (void)state;
    run_explicit(options, spawn_many_and_finish_most);
}

static size_t mapped_bytes(void) {
    char text[64];
    FILE *file = fopen("/proc/self/statm", "r");
    assert_non_null(fgets(text, sizeof text, file));
    fclose(file);
    return strtoul(text, NULL, 10) * strata_os_page_size();
}

static void spawn_a_few(void) {
    enum { FEW = 10 };
    size_t before = mapped_bytes();
    for (size_t i = 0; i < FEW; i++) {
        spawn(i);
    }
    size_t added = mapped_bytes() - before;
    for (size_t i = 0; i < FEW; i++) {
        finish(i);
    }
    /* An emulator's and a sanitizer's own mappings would count too. */
    assert_true(added <= (size_t)2 * FEW * MACHINE_BYTES || EMULATED || strata_checker_find());
}

static void a_few_tasks_map_only_a_few_stacks(void **state) {
    (void)state;
    run_explicit(options, spawn_a_few);
}

static void spawn_and_finish_at_random(void) {
    uint64_t seed = 1;
    memset(tasks, 0, sizeof tasks);
    for (int round = 0; round <= 4; round++) {
        for (size_t i = 0; i < TASKS; i++) {
            if (tasks[i] != NULL && (round == 4 || random_below(&seed, 4) != 0)) {
                finish(i);
                tasks[i] = NULL;
            }
        }
        for (size_t i = 0; i < TASKS && round < 4; i++) {
            if (tasks[i] == NULL && random_below(&seed, 3) != 0) {
                spawn(i);
            }
        }
    }
}

static void giving_memory_back_spares_the_neighbours(void **state) {
    (void)state;
    run_explicit(options, spawn_and_finish_at_random);
}

static void note_reclaimed(void *object) {
    (void)object;
    live_stacks--;
}

/* It holds itself, so that counting alone does not reclaim it. */
static void wait_in_a_cycle(void *argument) {
    (void)argument;
    void *self = control.task;
    strata_gc_frame roots;
    push_roots(&roots, &self, 1);
    strata_cleanup cleanup;
    strata_cleanup_push(&control, &cleanup, note_reclaimed, note_reclaimed, NULL);
    if (++live_stacks > most_live_stacks) {
        most_live_stacks = live_stacks;
    }
    strata_task_suspend(&control);
    abort();
}

static void spawn_into(size_t slot_count, size_t task_count) {
    strata_gc_frame roots;
    memset(slots, 0, sizeof slots);
    push_roots(&roots, slots, slot_count);
    live_stacks = most_live_stacks = 0;
    for (size_t i = 0; i < task_count; i++) {
        void **slot = &slots[i % slot_count];
        assert_true(strata_task_resume(
            &control, strata_task_new(&control, slot, wait_in_a_cycle, NULL, NULL)));
    }
    pop_roots(&roots);
    collect();
    assert_int_equal(live_stacks, 0);
}

static void spawn_and_drop(void) {
    spawn_into(10, 20000);
    assert_in_range(most_live_stacks, 10, 3000);
}

static void dropped_tasks_bring_on_a_collection(void **state) {
    (void)state;
    run_collected(options, false, spawn_and_drop);
}

static void spawn_and_keep(void) {
    spawn_into(TASKS, TASKS);
    strata_gc_statistics statistics;
    strata_gc_get_statistics(mutator, &statistics, sizeof statistics);
    assert_in_range(statistics.collections, 1, 7);
}

static void kept_tasks_bring_on_few_collections(void **state) {
    (void)state;
    run_collected(options, false, spawn_and_keep);
}

static void ask_for_too_much(void) {
    void *slot = NULL;
    assert_null(strata_task_new(&control, &slot, sign_and_wait, NULL, NULL));
}

static void a_stack_that_cannot_be_mapped_gives_null(void **state) {
    (void)state;
    run_everywhere((strata_control_options){.task_machine_bytes = (size_t)1 << 56},
                   ask_for_too_much);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_few_tasks_map_only_a_few_stacks),
        cmocka_unit_test(a_machine_stack_takes_one_page_and_gives_it_back),
        cmocka_unit_test(giving_memory_back_spares_the_neighbours),
        cmocka_unit_test(dropped_tasks_bring_on_a_collection),
        cmocka_unit_test(kept_tasks_bring_on_few_collections),
        cmocka_unit_test(a_stack_that_cannot_be_mapped_gives_null),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

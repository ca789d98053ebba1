/* What a heap costs the process, by the system's own account, on every collector. The linker routes
 * the question of the container's limit, and requests to commit memory, through this file. */
#include "tests/smaps.h"
#include "tests/unit.h"

#include <errno.h>
#include <strata/gc.h>
#include <sys/mman.h>

#define MIB ((size_t)1 << 20)

enum { COLLECTORS = 5, HEAPS = 3000 };

typedef struct {
    strata_gc *heap;
    strata_gc_mutator *mutator;
    strata_gc_type cell_type;
    strata_gc_type bytes_type;
    void **list;
    void **newest;
} client;

typedef struct {
    void *next;
    void *data;
    char rest[40];
} cell;

static size_t container_limit = SIZE_MAX;
static size_t commit_allowance = SIZE_MAX;

size_t __wrap_strata_os_container_room(void) {
    return container_limit;
}

int __real_mprotect(void *start, size_t size, int protection);

/* As under strict overcommit. */
int __wrap_mprotect(void *start, size_t size, int protection) {
    if (size > commit_allowance) {
        errno = ENOMEM;
        return -1;
    }
    commit_allowance -= size;
    return __real_mprotect(start, size, protection);
}

static client open_client(int collector) {
    static const strata_gc_description cells = {
        .name = "cell",
        .layout = {.size = sizeof(cell),
                   .slots = STRATA_GC_SLOT(cell, next) | STRATA_GC_SLOT(cell, data)}};
    static const strata_gc_layout byte = {.size = 1};
    static const strata_gc_description bytes = {
        .name = "bytes", .layout.size = sizeof(size_t), .flags = STRATA_GC_HAS_TAIL, .tail = &byte};
    client made = {.heap = strata_gc_create(&(strata_gc_options){.collector = collector})};
    if (made.heap == NULL) {
        abort();
    }
    assert_true(strata_gc_define(made.heap, &cells, &made.cell_type));
    assert_true(strata_gc_define(made.heap, &bytes, &made.bytes_type));
    made.mutator = strata_gc_attach(made.heap);
    made.list = strata_gc_new_handle(made.mutator, NULL);
    made.newest = strata_gc_new_handle(made.mutator, NULL);
    return made;
}

static bool prepend(const client *user) {
    cell *added = strata_gc_allocate(user->mutator, user->newest, user->cell_type);
    if (added != NULL) {
        strata_gc_store(user->mutator, added, &added->next, *user->list);
        strata_gc_set(user->mutator, user->list, added);
    }
    return added != NULL;
}

/* Returns the bytes of cells that it added. */
static size_t fill(const client *user, size_t most) {
    size_t bytes = 0;
    while (bytes < most && prepend(user)) {
        bytes += sizeof(cell);
    }
    return bytes;
}

static void reservations_are_neither_charged_nor_dumped(void **state) {
    (void)state;
    for (int collector = 0; collector < COLLECTORS; collector++) {
        mapping_totals before = read_smaps();
        client user = open_client(collector);
        fill(&user, 24 * MIB);
        mapping_totals now = read_smaps();
        assert_in_range(now.writable - before.writable, 24 * MIB, 96 * MIB);
        assert_in_range(now.dumped - before.dumped, 24 * MIB, 96 * MIB);
        if (system_has_huge_pages()) {
            assert_true(now.huge_wanted >= before.huge_wanted + 16 * MIB);
            assert_true(now.huge_if_always <= before.huge_if_always + MIB);
        }
        strata_gc_destroy(user.heap);
    }
}

static void sparse_objects_cost_what_is_touched(void **state) {
    (void)state;
    enum { COUNT = 300 };
    for (int collector = 0; collector < COLLECTORS; collector++) {
        size_t before = read_smaps().resident;
        client user = open_client(collector);
        for (int i = 0; i < 3 * COUNT; i++) {
            if (i % COUNT == 0) {
                strata_gc_set(user.mutator, user.list, NULL);
            }
            prepend(&user);
            char *bytes = strata_gc_allocate_array(user.mutator, user.newest, user.bytes_type, MIB);
            bytes[100] = 1;
            cell *holder = *user.list;
            if (holder == NULL) {
                abort();
            }
            strata_gc_store(user.mutator, holder, &holder->data, bytes);
        }
        assert_true(read_smaps().resident < before + 12 * MIB + (size_t)4 * COUNT * getpagesize());
        strata_gc_destroy(user.heap);
    }
}

static void thousands_of_heaps_leave_room(void **state) {
    (void)state;
    static client users[HEAPS];
    for (int i = 0; i < HEAPS; i++) {
        users[i] = open_client(i % COLLECTORS);
        fill(&users[i], 1000);
        strata_gc_collect(users[i].mutator);
    }
    mapping_totals now = read_smaps();
    assert_true(now.addresses < (size_t)1 << 46 && now.count < 40000);
    const client *last = &users[HEAPS - 1];
    assert_non_null(
        strata_gc_allocate_array(last->mutator, last->newest, last->bytes_type, 1024 * MIB));
    for (int i = 0; i < HEAPS; i++) {
        strata_gc_destroy(users[i].heap);
    }
}

static void fill_up_and_recover(int collector) {
    client user = open_client(collector);
    assert_in_range(fill(&user, 64 * MIB), 4 * MIB, 32 * MIB);
    strata_gc_set(user.mutator, user.list, NULL);
    strata_gc_set(user.mutator, user.newest, NULL);
    assert_true(fill(&user, MIB) >= MIB);
    strata_gc_destroy(user.heap);
}

static void the_default_limit_follows_the_container(void **state) {
    (void)state;
    container_limit = 32 * MIB;
    for (int collector = 0; collector < COLLECTORS; collector++) {
        fill_up_and_recover(collector);
    }
    container_limit = SIZE_MAX;
}

static void a_refused_commitment_gives_null(void **state) {
    (void)state;
    for (int collector = 0; collector < COLLECTORS; collector++) {
        commit_allowance = 32 * MIB;
        fill_up_and_recover(collector);
    }
    commit_allowance = SIZE_MAX;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reservations_are_neither_charged_nor_dumped),
        cmocka_unit_test(sparse_objects_cost_what_is_touched),
        cmocka_unit_test(thousands_of_heaps_leave_room),
        cmocka_unit_test(the_default_limit_follows_the_container),
        cmocka_unit_test(a_refused_commitment_gives_null),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

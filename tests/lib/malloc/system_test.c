/* The allocator on other systems: ones with large pages, and ones that refuse. The linker routes
 * its calls to lib/os through the wrappers here. */
#include "lib/malloc/audit.h"
#include "lib/os/memory.h"
#include "tests/lib/malloc/churn.h"

enum { SLOTS = 3000 };

static _Atomic(uint64_t *) slots[SLOTS];
static size_t page_size;
static uint64_t refusal_percent;
static uint64_t refusal_seed;

size_t __real_strata_os_page_size(void);
void *__real_strata_os_map(size_t size, size_t alignment);
void *__real_strata_os_remap(void *start, size_t size, size_t new_size);
bool __real_strata_os_unmap(void *start, size_t size);
bool __real_strata_os_discard(void *start, size_t size);

static bool refused(void) {
    return random_below(&refusal_seed, 100) < refusal_percent;
}

size_t __wrap_strata_os_page_size(void) {
    return larger(page_size, __real_strata_os_page_size());
}

static void require_whole_pages(const void *start, size_t size) {
    REQUIRE(((uintptr_t)start | size) % __wrap_strata_os_page_size() == 0);
}

void *__wrap_strata_os_map(size_t size, size_t alignment) {
    size_t page = __wrap_strata_os_page_size();
    return refused() ? NULL : __real_strata_os_map(round_up(size, page), larger(alignment, page));
}

/* The real call could move a block to an address that is aligned only to a real page. */
void *__wrap_strata_os_remap(void *start, size_t size, size_t new_size) {
    require_whole_pages(start, size | new_size);
    bool may_move = new_size > size && page_size > 0;
    return may_move || refused() ? NULL : __real_strata_os_remap(start, size, new_size);
}

bool __wrap_strata_os_unmap(void *start, size_t size) {
    require_whole_pages(start, size);
    return !refused() && __real_strata_os_unmap(start, size);
}

bool __wrap_strata_os_discard(void *start, size_t size) {
    require_whole_pages(start, size);
    return !refused() && __real_strata_os_discard(start, size);
}

/* Returns how many allocations failed. */
static size_t churn_and_audit(uint64_t seed, size_t rounds) {
    size_t failures = 0;
    strata_malloc_set_option(STRATA_MALLOC_KEEP_BYTES, 0);
    strata_malloc_set_option(STRATA_MALLOC_MAPPING_BYTES, 500 * KIB);
    for (size_t round = 0; round < rounds; round++) {
        for (size_t i = 0; i < SLOTS; i++) {
            failures += !churn(&slots[random_below(&seed, SLOTS)], &seed);
        }
        REQUIRE(strata_malloc_audit() == NULL);
        empty_slots(slots, round % 3 == 2 ? SLOTS : SLOTS / 2);
    }
    empty_slots(slots, SLOTS);
    REQUIRE(statistics().live_bytes == 0);
    return failures;
}

static void churn_with_large_pages(void) {
    REQUIRE(churn_and_audit(page_size, 9) == 0);
    REQUIRE(statistics().returned_bytes > 0);
    REQUIRE((uintptr_t)strata_valloc(1) % page_size == 0);
    REQUIRE(strata_malloc_usable_size(strata_pvalloc(1)) >= page_size);
}

static void any_page_size_works(void **state) {
    (void)state;
    for (page_size = 16 * KIB; page_size <= 256 * KIB; page_size *= 4) {
        expect_clean_child(churn_with_large_pages);
    }
    page_size = 0;
}

static void churn_with_refusals(void) {
    refusal_percent = 85;
    REQUIRE(churn_and_audit(refusal_seed, 3) > 0);
    refusal_percent = 0;
    REQUIRE(churn_and_audit(refusal_seed, 1) == 0);
}

static void any_call_to_the_system_may_fail(void **state) {
    (void)state;
    for (refusal_seed = 1; refusal_seed <= 12; refusal_seed++) {
        expect_clean_child(churn_with_refusals);
    }
}

/* Fills the address space with a list of blocks, frees it, and returns the bytes that it held. */
static size_t exhaust(size_t size) {
    void **list = NULL;
    size_t total = 0;
    for (void **block = NULL; (block = strata_malloc(size)) != NULL; total += size) {
        *block = list;
        list = block;
    }
    REQUIRE(errno == ENOMEM);
    while (list != NULL) {
        void **next = *list;
        strata_free(list);
        list = next;
    }
    return total;
}

static void exhaust_and_recover(void) {
    static const size_t sizes[] = {48, 70 * MIB, 40 * KIB, 3000, 7 * MIB, 70 * MIB, 256};
    rlim_t limit = process_bytes(0) + 160 * MIB;
    REQUIRE(setrlimit(RLIMIT_AS, &(struct rlimit){limit, limit}) == 0);
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        REQUIRE(exhaust(sizes[i]) >= 125 * MIB);
        REQUIRE(strata_malloc_audit() == NULL);
    }
    void *grown = strata_realloc(strata_malloc(100 * MIB), 140 * MIB);
    REQUIRE(grown != NULL);
}

static void a_limit_gives_null_and_then_recovery(void **state) {
    (void)state;
    if (SANITIZED || EMULATED) {
        skip(); /* A sanitizer needs address space of its own, and qemu ignores the limit. */
    }
    expect_clean_child(exhaust_and_recover);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_page_size_works),
        cmocka_unit_test(any_call_to_the_system_may_fail),
        cmocka_unit_test(a_limit_gives_null_and_then_recovery),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

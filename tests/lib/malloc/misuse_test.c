/* Each misuse must abort a child with the right message, for blocks of every kind. */
#include "tests/lib/malloc/support.h"

#include <strata/pages.h>
#include <string.h>

enum { CROWD = 3000 };

static size_t size;
static void *crowd[CROWD];

/* Hides a pointer's history from the compiler and the analyser, which would refuse the misuse. */
static void *(*volatile allocate)(size_t) = CALL(malloc);
static void *(*volatile resize)(void *, size_t) = CALL(realloc);
static void (*volatile release)(void *) = CALL(free);

static void *release_in_thread(void *block) {
    release(block);
    return NULL;
}

static void twice_at_once(void) {
    void *block = allocate(size);
    release(block);
    release(block);
}

static void twice_with_others_between(void) {
    size_t count = smaller(CROWD, 256 * MIB / size);
    for (size_t i = 0; i < count; i++) {
        crowd[i] = allocate(size);
    }
    for (size_t i = 0; i < count; i += 2) {
        release(crowd[i]);
    }
    release(crowd[count / 4 * 2]);
}

static void twice_after_the_memory_went_back(void) {
    void *block = allocate(size);
    release(block);
    strata_malloc_trim(0);
    release(block);
}

static pthread_barrier_t barrier;

static void *release_when_told(void *block) {
    pthread_barrier_wait(&barrier);
    return release_in_thread(block);
}

/* The thread starts first, because starting it allocates and could take the freed address. */
static void again_from_another_thread(void) {
    void *block = allocate(size);
    pthread_barrier_init(&barrier, NULL, 2);
    pthread_t thread = start_thread(release_when_told, block);
    release(block);
    pthread_barrier_wait(&barrier);
    pthread_join(thread, NULL);
}

static void again_after_another_thread(void) {
    void *block = allocate(size);
    in_thread(release_in_thread, block);
    release(block);
}

static void resize_when_freed(void) {
    void *block = allocate(size);
    release(block);
    resize(block, size);
}

static void one_byte_inside(void) {
    release((char *)allocate(size) + 1);
}

static void half_way_inside(void) {
    release((char *)allocate(size) + size / 2);
}

static void resize_inside(void) {
    resize((char *)allocate(size) + size / 2, 1);
}

static void stack_address(void) {
    _Alignas(16) char local[64] = {0};
    release(local + 16);
}

static void static_address(void) {
    release(&crowd[2]);
}

static void address_with_high_bits(void) {
    release((void *)((uintptr_t)allocate(size) | (UINTPTR_MAX - UINTPTR_MAX / 256)));
}

static void size_too_large(void) {
    CALL(free_sized)(allocate(size), 2 * size + 1);
}

static void write_to_link(void) {
    void **block = allocate(size);
    release(block);
    *block = crowd;
    allocate(size);
}

static void write_to_link_on_a_page(void) {
    for (size_t i = 0; i < CROWD; i++) {
        crowd[i] = allocate(size);
    }
    for (size_t i = 0; i < CROWD; i += 2) {
        release(crowd[i]);
    }
    *(uintptr_t *)crowd[CROWD / 2] ^= 16;
    for (size_t i = 0; i < CROWD; i++) {
        allocate(size);
    }
}

static void twice_in_a_first_class_heap(void) {
    strata_pages *heap = strata_pages_create(0);
    void *block = strata_pages_allocate(heap, size);
    strata_pages_release_sized(heap, block, size);
    strata_pages_release_sized(heap, block, size);
}

static void after_the_heap_is_destroyed(void) {
    strata_pages *heap = strata_pages_create(0);
    void *block = strata_pages_allocate(heap, size);
    strata_pages_destroy(heap);
    release(block);
}

static void into_the_wrong_heap(void) {
    strata_pages_release(strata_pages_create(0), allocate(size));
}

typedef struct {
    const char *name;
    void (*run)(void);
    const char *message; /* a part of it */
    size_t largest;
} misuse;

#define MISUSE(run, message, largest)                                                              \
    { #run, run, message, largest }

static misuse misuses[] = {
    MISUSE(twice_at_once, "freed", SIZE_MAX),
    MISUSE(twice_with_others_between, "freed", SIZE_MAX),
    MISUSE(twice_after_the_memory_went_back, "freed", SIZE_MAX),
    MISUSE(again_from_another_thread, "freed", SIZE_MAX),
    MISUSE(again_after_another_thread, "freed", SIZE_MAX),
    MISUSE(resize_when_freed, "strata: realloc(0x", SIZE_MAX),
    MISUSE(one_byte_inside, "inside a block", SIZE_MAX),
    MISUSE(half_way_inside, "invalid pointer", SIZE_MAX),
    MISUSE(resize_inside, "invalid pointer", SIZE_MAX),
    MISUSE(stack_address, "invalid pointer", 16),
    MISUSE(static_address, "invalid pointer", 16),
    MISUSE(address_with_high_bits, "invalid pointer", 16),
    MISUSE(size_too_large, "smaller than", SIZE_MAX),
    MISUSE(write_to_link, "written to after it was freed", MAX_SMALL_SIZE),
    MISUSE(write_to_link_on_a_page, "written to after it was freed", 5000),
    MISUSE(twice_in_a_first_class_heap, "freed", SIZE_MAX),
    MISUSE(after_the_heap_is_destroyed, "freed", SIZE_MAX),
    MISUSE(into_the_wrong_heap, "another heap", SIZE_MAX),
};

static void is_stopped(void **state) {
    static const size_t sizes[] = {16, 96, 1024, 5000, 32 * KIB, 100 * KIB, 3 * MIB, 80 * MIB};
    const misuse *which = *state;
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes && sizes[i] <= which->largest; i++) {
        size = sizes[i];
        outcome result = in_child(which->run);
        if (!WIFSIGNALED(result.status) || WTERMSIG(result.status) != SIGABRT ||
            strstr(result.errors, which->message) == NULL) {
            fail_msg("size %zu: status %#x, message \"%s\"", size, result.status, result.errors);
        }
    }
}

int main(void) {
    enum { COUNT = sizeof misuses / sizeof *misuses };
    struct CMUnitTest tests[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        tests[i] = (struct CMUnitTest){
            .name = misuses[i].name, .test_func = is_stopped, .initial_state = &misuses[i]};
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}

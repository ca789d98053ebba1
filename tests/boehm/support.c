#include "tests/boehm/support.h"

#include <string.h>

static GC_hidden_pointer links[WATCHED];
static size_t link_count;

int forget_watched(void **state) {
    (void)state;
    while (link_count > 0) {
        GC_unregister_disappearing_link((void **)&links[--link_count]);
    }
    return 0;
}

void *watch(void *object) {
    assert_non_null(object);
    assert_true(link_count < WATCHED);
    links[link_count] = GC_HIDE_POINTER(object);
    GC_general_register_disappearing_link((void **)&links[link_count++], GC_base(object));
    return object;
}

APART void clear_stack(void) {
    char unused[32 * KIB];
    explicit_bzero(unused, sizeof unused);
}

void collect(void) {
    clear_stack();
    GC_gcollect();
}

size_t survivors(void) {
    collect();
    size_t count = 0;
    for (size_t i = 0; i < link_count; i++) {
        count += links[i] != 0;
    }
    return count;
}

void churn(size_t bytes) {
    uint64_t seed = bytes;
    for (size_t done = 0; done < bytes;) {
        size_t size = 1 + random_below(&seed, 300);
        memset(size % 2 == 0 ? GC_malloc(size) : GC_malloc_atomic(size), 0x5a, size);
        done += size;
    }
}

#include "subject.h"

#include <cstdint>
#include <new>
#include <vector>

#ifdef REPLACES_NEW
void *operator new(size_t size) { // NOLINT: the lack of operator delete is the point
    void *block = malloc(size);
    return block != nullptr ? block : throw std::bad_alloc();
}
#endif

namespace shop {
struct order {
    ~order() {
        hidden(this);
    }
    std::vector<long> lines;
    __attribute__((noinline)) void add() {
        lines.resize(100); /* @resize */
        hidden(this);
    }
};
order current;
} // namespace shop

static void delete_array(void) {
    delete hidden(new char[10]); /* @delete_array */
    hidden(nullptr);
}

static void delete_objects(void) {
    delete (shop::order *)hidden(new shop::order[3]); /* @delete_objects */
    hidden(nullptr);
}

static void free_new(void) {
    free(hidden(new char)); /* @free_new */
    hidden(nullptr);
}

static void hold(void) {
    shop::current.add();
    std::quick_exit(0);
}

static void behave(void) {
    struct alignas(256) wide {};
    wide *aligned = new wide[2];
    REQUIRE((uintptr_t)hidden(aligned) % 256 == 0);
    delete[] aligned;
    delete hidden(new char);
    delete[] hidden(new (std::nothrow) char[5]);
    size_t huge = (size_t)hidden((void *)(SIZE_MAX / 4));
    REQUIRE(hidden(new (std::nothrow) char[huge]) == nullptr);
    try {
        hidden(new char[huge]);
    } catch (const std::bad_alloc &) {
        puts("caught");
    }
}

PLAY(SCENE(delete_array), SCENE(delete_objects), SCENE(free_new), SCENE(hold), SCENE(behave))

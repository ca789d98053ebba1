// Every form of operator new and operator delete. It is built as a program, as a program that
// replaces the basic forms (REPLACED), and as a plug-in for a C program.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <strata/pages.h> // It must compile as C++.

namespace {

int failures;
int handler_calls;
int replaced_news;
int replaced_deletes;
const std::align_val_t wide{4096};

void expect(bool holds, const char *what) {
    if (!holds) {
        std::fprintf(stderr, "failed: %s\n", what);
        failures++;
    }
}

void *aligned(void *block) {
    expect(block != nullptr && reinterpret_cast<std::uintptr_t>(block) % 4096 == 0, "alignment");
    return block;
}

// The analyser does not follow a replaced operator.
// NOLINTBEGIN(clang-analyzer-unix.*,clang-analyzer-cplusplus.NewDeleteLeaks)

void pair_every_form() {
    operator delete(operator new(0));
    operator delete(operator new(10), 10);
    operator delete(operator new(10, std::nothrow), std::nothrow);
    operator delete[](operator new[](10));
    operator delete[](operator new[](10), 10);
    operator delete[](operator new[](10, std::nothrow), std::nothrow);
    operator delete(aligned(operator new(10, wide)), wide);
    operator delete(aligned(operator new(10, wide)), 10, wide);
    operator delete(aligned(operator new(10, wide, std::nothrow)), wide, std::nothrow);
    operator delete[](aligned(operator new[](10, wide)), wide);
    operator delete[](aligned(operator new[](10, wide)), 10, wide);
    operator delete[](aligned(operator new[](10, wide, std::nothrow)), wide, std::nothrow);
}

void give_up_at_the_third_call() {
    if (++handler_calls == 3) {
        std::set_new_handler(nullptr);
    }
}

template <typename Allocate> void expect_failure(bool throws, Allocate allocate) {
    handler_calls = 0;
    std::set_new_handler(give_up_at_the_third_call);
    try {
        expect(allocate() == nullptr && !throws, "returns null");
    } catch (const std::bad_alloc &) {
        expect(throws, "throws");
    }
    expect(handler_calls == 3, "calls the new-handler");
}

[[maybe_unused]] void fail_in_every_form(std::size_t size) {
    expect_failure(true, [=] { return operator new(size); });
    expect_failure(true, [=] { return operator new[](size); });
    expect_failure(true, [=] { return operator new(size, wide); });
    expect_failure(true, [=] { return operator new[](size, wide); });
    expect_failure(false, [=] { return operator new(size, std::nothrow); });
    expect_failure(false, [=] { return operator new[](size, std::nothrow); });
    expect_failure(false, [=] { return operator new(size, wide, std::nothrow); });
    expect_failure(false, [=] { return operator new[](size, wide, std::nothrow); });
}

// NOLINTEND(clang-analyzer-unix.*,clang-analyzer-cplusplus.NewDeleteLeaks)

} // namespace

#ifdef REPLACED
// The sized forms are left to the library on purpose.
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wsized-deallocation"
#endif

void *operator new(std::size_t size) {
    replaced_news++;
    return std::malloc(size + 1);
}

void *operator new(std::size_t size, std::align_val_t alignment) {
    replaced_news++;
    return std::aligned_alloc(static_cast<std::size_t>(alignment), size);
}

void operator delete(void *block) noexcept {
    replaced_deletes++;
    std::free(block);
}

void operator delete(void *block, std::align_val_t) noexcept {
    replaced_deletes++;
    std::free(block);
}
#endif

extern "C" int count_failures() {
    pair_every_form();
#ifdef REPLACED
    expect(replaced_news == 12, "each new reaches the replacement");
#else
    fail_in_every_form(SIZE_MAX / 4);
    fail_in_every_form(SIZE_MAX);
#endif
    expect(replaced_deletes == replaced_news, "each delete reaches the replacement");
    return failures;
}

int main() {
    return count_failures();
}

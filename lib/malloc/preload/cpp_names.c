/* C++'s operator new and operator delete, under their names in the Itanium ABI.
 *
 * The library must not depend on a C++ run time, so when memory is short it hands the request to
 * that run time's own operator, which calls malloc again, runs the new-handler and throws.
 *
 * As the standard requires, each derived form calls the basic one, which a program may replace. */
#include <strata/malloc.h>

#include "lib/malloc/fast.h"

#include <dlfcn.h>

#if SIZE_MAX > UINT32_MAX
#define SIZE "m"
#else
#define SIZE "j"
#endif
#define ALIGN "St11align_val_t"
#define NOTHROW "RKSt9nothrow_t"
#define NEW "_Znw" SIZE
#define NEW_ARRAY "_Zna" SIZE
#define DELETE "_ZdlPv"
#define DELETE_ARRAY "_ZdaPv"

STRATA_API void *new_one(size_t size) __asm__(NEW);
STRATA_API void *new_array(size_t size) __asm__(NEW_ARRAY);
STRATA_API void *new_aligned(size_t size, size_t alignment) __asm__(NEW ALIGN);
STRATA_API void *new_aligned_array(size_t size, size_t alignment) __asm__(NEW_ARRAY ALIGN);
STRATA_API void *try_one(size_t size, const void *tag) __asm__(NEW NOTHROW);
STRATA_API void *try_array(size_t size, const void *tag) __asm__(NEW_ARRAY NOTHROW);
STRATA_API void *try_aligned(size_t size, size_t alignment,
                             const void *tag) __asm__(NEW ALIGN NOTHROW);
STRATA_API void *try_aligned_array(size_t size, size_t alignment,
                                   const void *tag) __asm__(NEW_ARRAY ALIGN NOTHROW);
STRATA_API void delete_one(void *block) __asm__(DELETE);
STRATA_API void delete_array(void *block) __asm__(DELETE_ARRAY);
STRATA_API void delete_aligned(void *block, size_t alignment) __asm__(DELETE ALIGN);
STRATA_API void delete_aligned_array(void *block, size_t alignment) __asm__(DELETE_ARRAY ALIGN);

/* The run time may have been opened privately, by a plug-in of a C program. */
static void *runtime_operator(const char *name) {
    static const char *const runtimes[] = {"libstdc++.so.6", "libc++.so.1"};
    void *found = dlsym(RTLD_NEXT, name);
    for (size_t i = 0; found == NULL && i < sizeof runtimes / sizeof *runtimes; i++) {
        void *runtime = dlopen(runtimes[i], RTLD_LAZY | RTLD_NOLOAD);
        found = runtime != NULL ? dlsym(runtime, name) : NULL;
    }
    return found;
}

static void *throwing_operator(const char *name) {
    void *found = runtime_operator(name);
    if (found == NULL) {
        strata_misuse("operator new", NULL, "out of memory, with no C++ run time to throw from");
    }
    return found;
}

static __attribute__((noinline)) void *new_slow(size_t size) {
    void *block = strata_malloc_slow(size);
    return block != NULL ? block : ((void *(*)(size_t))throwing_operator(NEW))(size);
}

static void *own_new(size_t size) {
    void *block = NULL;
    return fast_take(size, &block) ? block : new_slow(size);
}

static void *own_new_array(size_t size) {
    return new_one(size);
}

/* A run time that rounds the size up to the alignment would overflow on the largest ones. */
static void *own_new_aligned(size_t size, size_t alignment) {
    void *block = strata_aligned_alloc(alignment, size);
    if (block != NULL) {
        return block;
    }
    void *(*runtime)(size_t, size_t) = (void *(*)(size_t, size_t))throwing_operator(NEW ALIGN);
    return runtime(smaller(size, PTRDIFF_MAX), alignment);
}

static void *own_new_aligned_array(size_t size, size_t alignment) {
    return new_aligned(size, alignment);
}

void *new_one(size_t size) __attribute__((alias("own_new")));
void *new_array(size_t size) __attribute__((alias("own_new_array")));
void *new_aligned(size_t size, size_t alignment) __attribute__((alias("own_new_aligned")));
void *new_aligned_array(size_t size, size_t alignment)
    __attribute__((alias("own_new_aligned_array")));

/* Only the run time can catch what a replaced operator throws. The addresses are read through
 * volatile because a compiler takes an alias to be equal to its target. */
static void *try_plain(const char *name, size_t size, const void *tag) {
    void *(*volatile one)(size_t) = new_one;
    void *(*volatile array)(size_t) = new_array;
    void *block = one == own_new && array == own_new_array ? fast_malloc(size) : NULL;
    void *found = block == NULL ? runtime_operator(name) : NULL;
    return found != NULL ? ((void *(*)(size_t, const void *))found)(size, tag) : block;
}

static void *try_with_alignment(const char *name, size_t size, size_t alignment, const void *tag) {
    void *(*volatile one)(size_t, size_t) = new_aligned;
    void *(*volatile array)(size_t, size_t) = new_aligned_array;
    bool own = one == own_new_aligned && array == own_new_aligned_array;
    void *block = own ? strata_aligned_alloc(alignment, size) : NULL;
    void *found = block == NULL ? runtime_operator(name) : NULL;
    return found != NULL ? ((void *(*)(size_t, size_t, const void *))found)(size, alignment, tag)
                         : block;
}

void *try_one(size_t size, const void *tag) {
    return try_plain(NEW NOTHROW, size, tag);
}

void *try_array(size_t size, const void *tag) {
    return try_plain(NEW_ARRAY NOTHROW, size, tag);
}

void *try_aligned(size_t size, size_t alignment, const void *tag) {
    return try_with_alignment(NEW ALIGN NOTHROW, size, alignment, tag);
}

void *try_aligned_array(size_t size, size_t alignment, const void *tag) {
    return try_with_alignment(NEW_ARRAY ALIGN NOTHROW, size, alignment, tag);
}

void delete_one(void *block) {
    fast_free(block);
}

void delete_array(void *block) {
    delete_one(block);
}

void delete_aligned(void *block, size_t alignment) {
    (void)alignment;
    strata_free(block);
}

void delete_aligned_array(void *block, size_t alignment) {
    delete_aligned(block, alignment);
}

/* Defines the operator `symbol`, which passes on all but its size or its nothrow tag. */
#define DERIVED_DELETE(function, symbol, parameters, call)                                         \
    STRATA_API void function parameters __asm__(symbol);                                           \
    void function parameters {                                                                     \
        (void)ignored;                                                                             \
        call;                                                                                      \
    }

/* clang-format off */
DERIVED_DELETE(delete_sized, DELETE SIZE,
               (void *block, size_t ignored), delete_one(block))
DERIVED_DELETE(delete_sized_array, DELETE_ARRAY SIZE,
               (void *block, size_t ignored), delete_array(block))
DERIVED_DELETE(delete_tagged, DELETE NOTHROW,
               (void *block, const void *ignored), delete_one(block))
DERIVED_DELETE(delete_tagged_array, DELETE_ARRAY NOTHROW,
               (void *block, const void *ignored), delete_array(block))
DERIVED_DELETE(delete_sized_aligned, DELETE SIZE ALIGN,
               (void *block, size_t ignored, size_t unit), delete_aligned(block, unit))
DERIVED_DELETE(delete_sized_aligned_array, DELETE_ARRAY SIZE ALIGN,
               (void *block, size_t ignored, size_t unit), delete_aligned_array(block, unit))
DERIVED_DELETE(delete_tagged_aligned, DELETE ALIGN NOTHROW,
               (void *block, size_t unit, const void *ignored), delete_aligned(block, unit))
DERIVED_DELETE(delete_tagged_aligned_array, DELETE_ARRAY ALIGN NOTHROW,
               (void *block, size_t unit, const void *ignored), delete_aligned_array(block, unit))
/* clang-format on */

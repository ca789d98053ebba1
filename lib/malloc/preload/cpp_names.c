/* C++'s operator new and operator delete, under their names in the Itanium ABI.
 *
 * The library must not depend on a C++ run time, so when memory is short it hands the request to
 * that run time's own operator, which calls malloc again, runs the new-handler and throws.
 *
 * As the standard requires, each derived form calls the basic one, which a program may replace. */
#include <strata/malloc.h>

#include "lib/malloc/fast.h"
#include "lib/malloc/preload/program.h"

#include <dlfcn.h>
#include <link.h>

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

static void *operator_in(const char *path, const char *name) {
    void *library = path != NULL ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (library == NULL) {
        return NULL;
    }
    void *found = dlsym(library, name);
    dlclose(library);
    Dl_info home;
    Dl_info ours;
    bool is_other = found != NULL && dladdr(found, &home) && dladdr(&strata_program, &ours) &&
                    home.dli_fbase != ours.dli_fbase;
    return is_other ? found : NULL;
}

typedef struct {
    size_t to_skip;
    const char *path;
} library_search;

static int note_path(struct dl_phdr_info *library, size_t size, void *context) {
    (void)size;
    library_search *search = context;
    search->path = library->dlpi_name;
    return search->to_skip-- == 0;
}

/* The run time may have been opened privately by a plug-in, or be linked into one. That of the
 * caller is best, since it knows the caller's new-handler. */
static void *runtime_operator(const char *name, const void *caller) {
    void *found = dlsym(RTLD_NEXT, name);
    Dl_info home;
    if (found == NULL && dladdr(caller, &home)) {
        found = operator_in(home.dli_fname, name);
    }
    for (size_t index = 0; found == NULL; index++) {
        library_search search = {.to_skip = index};
        if (dl_iterate_phdr(note_path, &search) == 0) {
            break;
        }
        found = operator_in(search.path, name);
    }
    return found;
}

static void *throwing_operator(const char *name, const void *caller) {
    void *found = runtime_operator(name, caller);
    if (found == NULL) {
        strata_misuse("operator new", NULL, "out of memory, with no C++ run time to throw from");
    }
    return found;
}

#define CALLER __builtin_return_address(0)

static __attribute__((noinline)) void *new_slow(size_t size) {
    void *block = program_replaces_malloc() ? strata_program.malloc(larger(size, 1))
                                            : strata_malloc_slow(size);
    return block != NULL ? block : ((void *(*)(size_t))throwing_operator(NEW, CALLER))(size);
}

static void *own_new(size_t size) {
    void *block = NULL;
    return !program_replaces_malloc() && fast_take(size, &block) ? block : new_slow(size);
}

/* aligned_alloc may insist on a size that is a multiple of the alignment. */
static void *allocate_aligned(size_t size, size_t alignment) {
    return size > MAX_REQUEST
               ? NULL
               : strata_program.aligned_alloc(alignment, round_up(larger(size, 1), alignment));
}

static void *own_new_array(size_t size) {
    return new_one(size);
}

/* A run time that rounds the size up to the alignment would overflow on the largest ones. */
static void *own_new_aligned(size_t size, size_t alignment) {
    void *block = allocate_aligned(size, alignment);
    if (block != NULL) {
        return block;
    }
    void *(*runtime)(size_t, size_t) =
        (void *(*)(size_t, size_t))throwing_operator(NEW ALIGN, CALLER);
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
    void *block =
        one == own_new && array == own_new_array ? strata_program.malloc(larger(size, 1)) : NULL;
    void *found = block == NULL ? runtime_operator(name, CALLER) : NULL;
    return found != NULL ? ((void *(*)(size_t, const void *))found)(size, tag) : block;
}

static void *try_with_alignment(const char *name, size_t size, size_t alignment, const void *tag) {
    void *(*volatile one)(size_t, size_t) = new_aligned;
    void *(*volatile array)(size_t, size_t) = new_aligned_array;
    bool own = one == own_new_aligned && array == own_new_aligned_array;
    void *block = own ? allocate_aligned(size, alignment) : NULL;
    void *found = block == NULL ? runtime_operator(name, CALLER) : NULL;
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
    if (program_replaces_free()) {
        strata_program.free(block);
    } else {
        fast_free(block);
    }
}

void delete_array(void *block) {
    delete_one(block);
}

void delete_aligned(void *block, size_t alignment) {
    (void)alignment;
    strata_program.free(block);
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

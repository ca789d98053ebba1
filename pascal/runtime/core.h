/* What a compiled program tells the run time about itself, and how it names a place in its source.
 *
 * The chain of activations. One mapping holds the chain, growing up, and the machine's stack,
 * growing down:
 *
 *   low | chain: one call site per activation -> | reserve | free | <- machine stack | high
 *                                    ^ Chain                       ^ stack pointer
 *
 * Each routine is handed `Chain`, its own entry, and stores a site there when it calls. Nothing is
 * undone on return, and the stack's limit is `Chain` plus a constant, so it needs no load. */
#ifndef PASCAL_RUNTIME_CORE_H
#define PASCAL_RUNTIME_CORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <strata/frame.h>

/* Where nothing is optimised, as under --debug, expanding each use would only slow the build. */
#ifdef __OPTIMIZE__
#define PAS_INLINE static inline __attribute__((always_inline))
#else
#define PAS_INLINE static inline
#endif
#define PAS_FAULT __attribute__((noreturn, cold))
#define PAS_RARELY(condition) __builtin_expect(!!(condition), 0)
#define PAS_USUALLY(condition) __builtin_expect(!!(condition), 1)

/* For memset and memmove. Told a size of more than a few registers, gcc uses `rep movs`, which
 * starts slowly and crawls on unaligned data. The C library does better, so the size is hidden. */
enum { PAS_LONGEST_INLINE_COPY = 256 };

PAS_INLINE size_t pas_bulk_size(uint64_t bytes) {
    if (!__builtin_constant_p(bytes) || bytes > PAS_LONGEST_INLINE_COPY) {
        __asm__("" : "+r"(bytes));
    }
    return bytes;
}

/* A unit or an included file, whose text lies after the program's own. */
typedef struct pas_source_file {
    const char *path;
    uint32_t start;
    bool is_library;
} pas_source_file;

typedef struct pas_source {
    const char *path;
    const char *text;
    uint32_t length;
    const pas_source_file *files;
    uint32_t file_count;
} pas_source;

/* A piece of source that can fault or call. */
typedef struct pas_site {
    uint32_t start, end;
    const char *routine;
    /* How to show its values: null for integers, "" for characters, or an enumeration's names,
     * each followed by a space. */
    const char *values;
    bool is_in_library; /* in a built-in unit */
} pas_site;

typedef struct pas_activation {
    uint32_t site;
} pas_activation;

/* A site in the running activation. A program that needs no chain has none. */
typedef struct pas_at {
    pas_activation *chain;
    uintptr_t site; /* a whole register, or each check would have to keep the padding after it */
} pas_at;

/* Turbo Pascal's `extended`. Heaps and records align to 8 bytes only. */
typedef long double pas_extended __attribute__((aligned(8)));

/* The forms that a type takes in a collected heap. */
enum { PAS_OBJECT_FORM, PAS_ARRAY_FORM, PAS_COUNTED_FORM, PAS_FORMS };

typedef struct pas_tagged_address *pas_pointer;

/* A type of which the program makes objects. */
typedef struct pas_type {
    const char *name;
    uint64_t bytes;
    void (*drop)(void *object);   /* null if it holds no file, unique pointer or counted value */
    void (*retain)(void *object); /* null if it holds no counted value */
    bool is_character;
    bool is_weakly_held; /* so a word after the object holds its weak pointers' value */
    bool holds_file;
    int64_t trace_row;              /* in an instrumented program */
    const strata_gc_layout *layout; /* under a collector, if it holds pointers */
    strata_gc_type *handles;        /* under a collector: one for each form */
} pas_type;

typedef const pas_type *pas_type_address;

/* Under a collector: a type that an object of another may be used as, through a cast pointer. */
typedef struct pas_view {
    const pas_type *object, *view;
} pas_view;

/* A routine whose records lie on the heap. */
typedef struct pas_record_type {
    const strata_frame_shape *shape;
    strata_gc_type *handle;
} pas_record_type;

typedef struct pas_program {
    pas_source source;
    const pas_site *sites;
    uint32_t site_count;
    void (*body)(pas_activation *chain);
    bool checks, strict, stats, leaks, trace;
    const char *dialect;
    bool is_turbo, has_extents, has_new;
    bool is_watched, has_tags, counts_objects, keeps_cycles, stress;
    const struct pas_heap_kind *heap_kind;
    const char *heap;
    const pas_type_address *types;       /* ended by a null */
    const pas_view *views;               /* ended by nulls */
    const pas_record_type *record_types; /* ended by a null shape */
    bool has_control_stack;
    uint32_t display_depth, shallow_names;
    uint64_t heap_size, stack_size; /* 0 for the default */
    uint64_t stack_reserve;         /* headroom for the frames that no check precedes */
    uint64_t static_bytes;
    const struct model_program *tables; /* both null unless it is instrumented */
    const struct pas_tracer *tracer;
} pas_program;

/* The registers of lib/frame. */
extern strata_control pas_control;

/* A root that carries a pointer from a call or an allocation to its user, who then clears it. */
extern pas_pointer pas_returned;

/* Zeroed storage for a static variable too large for the executable's own data. */
void *pas_map_static(pas_at at, uint64_t bytes);

int pas_run(const pas_program *program, int argc, char **argv);

#endif

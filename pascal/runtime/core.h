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

#define PAS_INLINE static inline __attribute__((always_inline))
#define PAS_FAULT __attribute__((noreturn, cold))
#define PAS_RARELY(condition) __builtin_expect(!!(condition), 0)

typedef struct pas_source {
    const char *path;
    const char *text;
    uint32_t length;
} pas_source;

/* A piece of source that can fault or call. */
typedef struct pas_site {
    uint32_t start, end;
    const char *routine;
    /* How to show its values: null for integers, "" for characters, or an enumeration's names,
     * each followed by a space. */
    const char *values;
} pas_site;

typedef struct pas_activation {
    uint32_t site;
} pas_activation;

/* A site in the running activation. Without checks there is no chain. */
typedef struct pas_at {
    pas_activation *chain;
    uint32_t site;
} pas_at;

typedef struct pas_program {
    pas_source source;
    const pas_site *sites;
    uint32_t site_count;
    void (*body)(pas_activation *chain);
    bool checks, strict, stats, leaks, trace;
    const char *heap;               /* null for `pages` */
    uint64_t heap_size, stack_size; /* 0 for the default */
    uint64_t stack_reserve;         /* room for the frames that no check precedes */
    uint64_t static_bytes;
} pas_program;

/* A procedure or function passed as a parameter, with its access link. */
typedef struct pas_routine {
    void (*code)(void);
    void *link;
} pas_routine;

/* An entry of the clean-up list. Entries lie in their owners' frames, newest first; a routine that
 * returns takes its own off, and a non-local goto runs all that it passes. */
typedef struct pas_cleanup {
    struct pas_cleanup *previous;
    void (*drop)(void *object);
    void *object;
} pas_cleanup;

extern pas_cleanup *pas_cleanups;

PAS_INLINE void pas_enter_scope(pas_cleanup *entry, void (*drop)(void *), void *object) {
    *entry = (pas_cleanup){pas_cleanups, drop, object};
    pas_cleanups = entry;
}

PAS_INLINE void pas_leave_scope(pas_cleanup *entry) {
    pas_cleanups = entry->previous;
    entry->drop(entry->object);
}

/* Zeroed room for a static variable too large for the executable's own data. */
void *pas_map_static(pas_at at, uint64_t bytes);

int pas_run(const pas_program *program, int argc, char **argv);

#endif

/* Roots: the words outside the heap that point into it. */
#ifndef CLI_CHECK_HEAP_ROOTS_H
#define CLI_CHECK_HEAP_ROOTS_H

#include "cli/check/heap/sites.h"
#include "cli/check/process/threads.h"

/* In the order of how much their names tell a reader. */
typedef enum root_kind {
    ROOT_GLOBAL,
    ROOT_THREAD,  /* in a thread's frames or registers */
    ROOT_MAPPING, /* thread-local, or in memory that the program mapped, as its own allocator may */
    ROOT_LOADER,  /* a block of the dynamic loader's, which keeps pointers in disguise */
} root_kind;

typedef struct root {
    uintptr_t address; /* 0 for a register */
    uintptr_t value;
    node block;
    root_kind kind;
    const stopped_thread *thread;
} root;

/* An stb_ds array in the order of their kinds, with only the first root of each block. In
 * the thread that is `exiting`, if any, the frames of exit itself are left out. */
root *find_roots(const heap_graph *graph, const site_table *sites, stopped_thread *threads,
                 const stopped_thread *exiting);

/* The caller frees it. */
char *name_root(const target *process, const stopped_thread *threads, const root *named);

/* Whether it is a variable of the C library or the like. */
bool is_runtime_root(const target *process, const root *found);

#endif

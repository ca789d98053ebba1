/* | file | line | size | guard | the client's object | guard |
 * ^ cell                       ^ what the client gets */
#include "lib/libgc/debug.h"

#include "lib/gc/base/list.h"
#include "lib/gc/base/table.h"
#include "lib/libgc/allocation/allocate.h"
#include "lib/libgc/allocation/kinds.h"
#include "lib/libgc/finalization/finalize.h"
#include "lib/libgc/marking/mark_bits.h"
#include "lib/libgc/report.h"
#include "lib/libgc/settings.h"

#include <errno.h>
#include <string.h>

typedef struct header {
    const char *file;
    GC_word line;
    size_t bytes;
    uint64_t guard;
} header;

_Static_assert(sizeof(header) == 32, "clients compile in the size of libgc's header");

static const uint64_t guard = 0xd3a5c3b5e1d7c9abU;

static gc_table annotated; /* from each cell that has a header to the size of its object */
static size_t leak_count;  /* in this collection */

/* libgc's header declares it const only to its own build. */
STRATA_API size_t GC_debug_header_size = sizeof(header);

STRATA_API size_t GC_get_debug_header_size(void) {
    return sizeof(header);
}

STRATA_API void GC_debug_register_displacement(size_t offset) {
    GC_register_displacement(offset);
    GC_register_displacement(offset + sizeof(header));
}

/* ---- Reports ---- */

static void describe(const char *problem, const header *cell, size_t bytes) {
    bool is_sound = cell->guard == guard && cell->bytes == bytes && cell->file != NULL;
    GC_err_printf("%s object at %p (%s:%d, sz= %zu)\n", problem, (const void *)(cell + 1),
                  is_sound ? cell->file : "unknown", is_sound ? (int)cell->line : 0, bytes);
}

/* It mends the guards, so that one fault is reported once. */
static void check_guards(header *cell, size_t bytes) {
    char *end = (char *)(cell + 1) + bytes;
    if (cell->guard == guard && cell->bytes == bytes && memcmp(end, &guard, sizeof guard) == 0) {
        return;
    }
    describe("Smashed", cell, bytes);
    if (cell->guard != guard || cell->bytes != bytes) {
        *cell = (header){.bytes = bytes, .guard = guard};
    }
    memcpy(end, &guard, sizeof guard);
}

static void report_leak(char *cell) {
    const gc_entry *entry = strata_gc_table_find(&annotated, cell);
    leak_count++;
    if (entry != NULL) {
        describe("Leaked", (const header *)cell, entry->value);
    } else {
        GC_err_printf("Leaked object at %p (in a cell of %zu bytes)\n", (void *)cell,
                      block_of(cell)->cell_bytes);
    }
}

static void report_leaks(void) {
    leak_count = 0;
    boehm_each_unmarked(UINT32_MAX, report_leak);
    if (leak_count > 0) {
        GC_err_printf("Found %zu leaked objects\n", leak_count);
        if (boehm_settings.aborts_on_leak) {
            boehm_abort("strata libgc: GC_ABORT_ON_LEAK is set");
        }
    }
}

void boehm_check_heap(void) {
    if (GC_find_leak) {
        report_leaks();
    }
    gc_list dead = {0};
    for (size_t i = 0; i < annotated.capacity; i++) {
        const gc_entry *entry = &annotated.entries[i];
        if (entry->key != NULL && cell_around(entry->key) == entry->key) {
            check_guards(entry->key, entry->value);
        }
        if (boehm_is_dead(entry->key)) {
            list_push(&dead, entry->key);
        }
    }
    while (dead.count > 0) {
        strata_gc_table_remove(&annotated, strata_gc_table_find(&annotated, list_pop(&dead)));
    }
    strata_gc_list_free(&dead);
}

/* ---- Allocation ---- */

STRATA_API void *GC_debug_generic_or_special_malloc(size_t bytes, int kind, const char *file,
                                                    int line) {
    GC_register_displacement(sizeof(header));
    header *cell = GC_malloc_kind(saturating_add(bytes, sizeof(header) + sizeof guard), kind);
    if (cell == NULL) {
        GC_err_printf("No memory for %zu bytes (%s:%d)\n", bytes, file, line);
        return NULL;
    }
    *cell = (header){file, (GC_word)line, bytes, guard};
    memcpy((char *)(cell + 1) + bytes, &guard, sizeof guard);
    boehm_lock();
    strata_gc_table_enter(&annotated, cell)->value = bytes;
    boehm_unlock();
    return cell + 1;
}

#define DEBUG_ALLOCATOR(name, kind)                                                                \
    STRATA_API void *name(size_t bytes, const char *file, int line) {                              \
        return GC_debug_generic_or_special_malloc(bytes, kind, file, line);                        \
    }

DEBUG_ALLOCATOR(GC_debug_malloc, KIND_NORMAL)
DEBUG_ALLOCATOR(GC_debug_malloc_ignore_off_page, KIND_NORMAL)
DEBUG_ALLOCATOR(GC_debug_malloc_stubborn, KIND_NORMAL)
DEBUG_ALLOCATOR(GC_debug_malloc_atomic, KIND_ATOMIC)
DEBUG_ALLOCATOR(GC_debug_malloc_atomic_ignore_off_page, KIND_ATOMIC)
DEBUG_ALLOCATOR(GC_debug_malloc_uncollectable, KIND_UNCOLLECTABLE)
DEBUG_ALLOCATOR(GC_debug_malloc_atomic_uncollectable, KIND_ATOMIC_UNCOLLECTABLE)

STRATA_API void *GC_debug_malloc_replacement(size_t bytes) {
    return GC_debug_malloc(bytes, "unknown", 0);
}

STRATA_API char *GC_debug_strndup(const char *text, size_t most, const char *file, int line) {
    size_t length = strnlen(text, most);
    char *copy = GC_debug_malloc_atomic(length + 1, file, line);
    if (copy == NULL) {
        errno = ENOMEM;
        return NULL;
    }
    copy[length] = '\0';
    return memcpy(copy, text, length);
}

STRATA_API char *GC_debug_strdup(const char *text, const char *file, int line) {
    return text != NULL ? GC_debug_strndup(text, strlen(text), file, line) : NULL;
}

/* With the lock: the entry of the object's cell. */
static gc_entry *entry_of(void *object) {
    gc_entry *entry = strata_gc_table_find(&annotated, (header *)object - 1);
    if (entry == NULL) {
        boehm_unlock();
        GC_err_printf("%p is no object, or was freed before\n", object);
        boehm_abort("strata libgc: GC_debug_free or GC_debug_realloc was given a bad pointer");
    }
    return entry;
}

/* It also takes an object that has no header. */
STRATA_API void GC_debug_free(void *object) {
    if (object != NULL && GC_base(object) != object) {
        boehm_lock();
        gc_entry *entry = entry_of(object);
        object = entry->key;
        check_guards(object, entry->value);
        strata_gc_table_remove(&annotated, entry);
        boehm_unlock();
    }
    GC_free(object);
}

STRATA_API void *GC_debug_realloc(void *object, size_t bytes, const char *file, int line) {
    if (object == NULL) {
        return GC_debug_malloc(bytes, file, line);
    }
    if (GC_base(object) == object) {
        return GC_realloc(object, bytes);
    }
    boehm_lock();
    gc_entry old = *entry_of(object);
    boehm_unlock();
    void *moved = NULL;
    if (bytes > 0) {
        moved = GC_debug_generic_or_special_malloc(bytes, block_of(old.key)->kind, file, line);
        if (moved == NULL) {
            return NULL;
        }
        memcpy(moved, object, size_min(bytes, old.value));
    }
    GC_debug_free(object);
    return moved;
}

STRATA_API void *GC_debug_realloc_replacement(void *object, size_t bytes) {
    return GC_debug_realloc(object, bytes, "unknown", 0);
}

static void check_in_heap(const void *object) {
    if (cell_around(object) == NULL) {
        boehm_abort("strata libgc: GC_END_STUBBORN_CHANGE was not given an object");
    }
}

STRATA_API void GC_debug_change_stubborn(const void *object) {
    (void)object;
}

STRATA_API void GC_debug_end_stubborn_change(const void *object) {
    check_in_heap(object);
}

/* ---- Finalizers ---- */

static boehm_finalizer finalizer_for(void *object, GC_finalization_proc run, void *data,
                                     boehm_order order) {
    char *cell = GC_base(object);
    unsigned offset = cell != NULL ? (unsigned)((char *)object - cell) : 0;
    return (boehm_finalizer){cell, run, data, order, offset};
}

#define DEBUG_REGISTRAR(name, order)                                                               \
    STRATA_API void name(void *object, GC_finalization_proc run, void *data,                       \
                         GC_finalization_proc *old_run, void **old_data) {                         \
        boehm_set_finalizer(finalizer_for(object, run, data, order), old_run, old_data);           \
    }

DEBUG_REGISTRAR(GC_debug_register_finalizer, ORDER_FIRST)
DEBUG_REGISTRAR(GC_debug_register_finalizer_ignore_self, ORDER_IGNORE_SELF)
DEBUG_REGISTRAR(GC_debug_register_finalizer_no_order, ORDER_NONE)
DEBUG_REGISTRAR(GC_debug_register_finalizer_unreachable, ORDER_LAST)

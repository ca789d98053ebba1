#include "lib/libgc/finalization/links.h"

#include "lib/gc/base/list.h"
#include "lib/gc/base/table.h"
#include "lib/libgc/marking/mark_bits.h"
#include "lib/libgc/report.h"
#include "lib/libgc/statistics.h"

/* From the address of each link to its object. */
static gc_table short_links;
static gc_table long_links;

static gc_list doomed; /* links to remove, once a walk through their table is over */

static bool is_aligned(void **link) {
    return (uintptr_t)link % sizeof *link == 0;
}

static void check_link(void **link) {
    if (link == NULL || !is_aligned(link)) {
        boehm_abort("strata libgc: a disappearing link must be an aligned word");
    }
}

static int add_link(gc_table *links, void **link, const void *object) {
    check_link(link);
    if (GC_find_leak) {
        return GC_UNIMPLEMENTED;
    }
    boehm_lock();
    size_t count = links->count;
    strata_gc_table_enter(links, link)->value = (uintptr_t)object;
    bool is_new = links->count > count;
    boehm_counts.registered += is_new ? TABLE_BYTES_PER_KEY : 0;
    boehm_unlock();
    return is_new ? GC_SUCCESS : GC_DUPLICATE;
}

static int remove_link(gc_table *links, void **link) {
    boehm_lock();
    gc_entry *entry = strata_gc_table_find(links, link);
    if (entry != NULL) {
        strata_gc_table_remove(links, entry);
    }
    boehm_unlock();
    return entry != NULL;
}

static int move_link(gc_table *links, void **link, void **new_link) {
    check_link(new_link);
    boehm_lock();
    gc_entry *entry = strata_gc_table_find(links, link);
    int result = entry != NULL ? GC_SUCCESS : GC_NOT_FOUND;
    if (entry != NULL && new_link != link) {
        if (strata_gc_table_find(links, new_link) != NULL) {
            result = GC_DUPLICATE;
        } else {
            uintptr_t object = entry->value;
            strata_gc_table_remove(links, entry);
            strata_gc_table_enter(links, new_link)->value = object;
        }
    }
    boehm_unlock();
    return result;
}

STRATA_API int GC_general_register_disappearing_link(void **link, const void *object) {
    return add_link(&short_links, link, object);
}

STRATA_API int GC_register_disappearing_link(void **link) {
    const void *object = GC_base(link);
    if (object == NULL) {
        boehm_abort("strata libgc: GC_register_disappearing_link needs a link inside an object");
    }
    return add_link(&short_links, link, object);
}

STRATA_API int GC_unregister_disappearing_link(void **link) {
    return remove_link(&short_links, link);
}

STRATA_API int GC_move_disappearing_link(void **link, void **new_link) {
    return move_link(&short_links, link, new_link);
}

STRATA_API int GC_register_long_link(void **link, const void *object) {
    return add_link(&long_links, link, object);
}

STRATA_API int GC_unregister_long_link(void **link) {
    return remove_link(&long_links, link);
}

STRATA_API int GC_move_long_link(void **link, void **new_link) {
    return move_link(&long_links, link, new_link);
}

static void remove_doomed(gc_table *links) {
    for (size_t i = 0; i < doomed.count; i++) {
        strata_gc_table_remove(links, strata_gc_table_find(links, doomed.items[i]));
    }
    strata_gc_list_reset(&doomed);
}

static void clear_links_to_dead(gc_table *links) {
    for (size_t i = 0; i < links->capacity; i++) {
        const gc_entry *entry = &links->entries[i];
        if (entry->key != NULL && boehm_is_dead((void *)entry->value)) {
            *(void **)entry->key = NULL;
            list_push(&doomed, entry->key);
        }
    }
    remove_doomed(links);
}

static void forget_links_in_dead(gc_table *links) {
    for (size_t i = 0; i < links->capacity; i++) {
        if (boehm_is_dead(links->entries[i].key)) {
            list_push(&doomed, links->entries[i].key);
        }
    }
    remove_doomed(links);
}

void boehm_clear_short_links(void) {
    clear_links_to_dead(&short_links);
}

void boehm_finish_links(void) {
    forget_links_in_dead(&short_links);
    clear_links_to_dead(&long_links);
    forget_links_in_dead(&long_links);
}

static void dump(const gc_table *links, const char *name) {
    for (size_t i = 0; i < links->capacity; i++) {
        const gc_entry *entry = &links->entries[i];
        if (entry->key != NULL) {
            GC_printf("%s link at %p to %p\n", name, entry->key, (void *)entry->value);
        }
    }
}

void boehm_dump_links(void) {
    dump(&short_links, "Short");
    dump(&long_links, "Long");
}

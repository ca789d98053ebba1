#include "pascal/runtime/heap/variable_table.h"

#include "pascal/runtime/heap/block_map.h"
#include "pascal/runtime/heap/extent_table.h"
#include "pascal/runtime/heap/heap_kind.h"
#include "pascal/runtime/state.h"

#include <stdlib.h>

/* Only every third class is used, which makes searches short and chains only a little longer. */
enum { BUCKETS = 1 << 18, SMALLEST_CLASS = 6, CLASS_STEP = 3 };

uint64_t pas_variables_tagged;

static pas_variable *buckets[BUCKETS];
static uint64_t classes_in_use;

static int class_of(uint64_t bytes) {
    int size_class = SMALLEST_CLASS;
    while (bytes >> size_class != 0) {
        size_class += CLASS_STEP;
    }
    return size_class;
}

static pas_variable **bucket_of(uintptr_t address, int size_class) {
    return &buckets[(address >> size_class) % BUCKETS];
}

static uintptr_t add(pas_variable *added, const void *address, uint64_t bytes) {
    int size_class = class_of(bytes);
    pas_variable **bucket = bucket_of((uintptr_t)address, size_class);
    uintptr_t tag = PAS_FIRST_VARIABLE_TAG + pas_variables_tagged++ % PAS_TAGS_OF_A_KIND;
    if (PAS_RARELY(!pas_has_zone((uintptr_t)address))) {
        pas_add_zone((uintptr_t)address);
    }
    classes_in_use |= (uint64_t)1 << size_class;
    added->start = pas_tagged(address, tag);
    added->bytes = bytes;
    added->next = *bucket;
    *bucket = added;
    return tag;
}

/* It is nearly always the first of its chain, since activations end newest first. */
static void end_variable(void *entry) {
    const pas_variable *ended = entry;
    pas_variable **link = bucket_of((uintptr_t)pas_address(ended->start), class_of(ended->bytes));
    while (*link != ended) {
        link = &(*link)->next;
    }
    *link = ended->next;
    pas_end_extent((pas_extent){ended->start, ended->bytes, ended->kind, ended->site}, true);
}

uintptr_t pas_enter_variable(pas_at at, pas_variable *entry, const void *address, int64_t bytes) {
    entry->site = at.site;
    entry->kind = PAS_VARIABLE;
    pas_enter_scope(&entry->entry, end_variable, end_variable, entry);
    return add(entry, address, (uint64_t)bytes);
}

void pas_leave_variable(pas_variable *entry) {
    strata_cleanup_pop(&pas_control, &entry->entry);
    end_variable(entry);
}

static uintptr_t add_lasting(pas_variable description, const void *address, int64_t bytes) {
    pas_variable *entry = malloc(sizeof *entry);
    if (entry == NULL) {
        pas_fail("the system is out of memory for the checks of pointers");
    }
    *entry = description;
    for (int64_t offset = 0; offset < bytes; offset += (int64_t)1 << PAS_ZONE_SHIFT) {
        pas_add_zone((uintptr_t)address + (uintptr_t)(bytes - offset));
    }
    return add(entry, address, (uint64_t)bytes);
}

uintptr_t pas_lasting_variable(pas_at at, const void *address, int64_t bytes) {
    return add_lasting((pas_variable){.site = at.site, .kind = PAS_VARIABLE}, address, bytes);
}

/* A constant is entered when a pointer to it is first made. */
pas_pointer pas_constant_pointer(const void *address, int64_t bytes) {
    const pas_variable *each = *bucket_of((uintptr_t)address, class_of((uint64_t)bytes));
    for (; each != NULL; each = each->next) {
        if (pas_address(each->start) == address && each->bytes == (uint64_t)bytes) {
            return each->start;
        }
    }
    pas_variable constant = {.site = PAS_NO_SITE, .kind = PAS_CONSTANT};
    return pas_tagged(address, add_lasting(constant, address, bytes));
}

static const pas_variable *find_in(const pas_variable *chain, pas_pointer pointer) {
    for (; chain != NULL; chain = chain->next) {
        if (pas_tag_of(pointer) != 0 ? (uintptr_t)pointer - (uintptr_t)chain->start <= chain->bytes
                                     : pas_distance(chain->start, pointer) < chain->bytes) {
            break;
        }
    }
    return chain;
}

const pas_variable *pas_variable_around(pas_pointer pointer) {
    uintptr_t address = (uintptr_t)pas_address(pointer);
    const pas_variable *found = NULL;
    for (uint64_t left = classes_in_use; left != 0 && found == NULL; left &= left - 1) {
        int size_class = __builtin_ctzll(left);
        uintptr_t earlier = address - ((uintptr_t)1 << size_class);
        found = find_in(*bucket_of(address, size_class), pointer);
        found = found != NULL ? found : find_in(*bucket_of(earlier, size_class), pointer);
    }
    return found;
}

static int64_t gap(const pas_variable *variable, pas_pointer pointer) {
    return llabs((int64_t)pas_distance(variable->start, pas_address(pointer)));
}

const pas_variable *pas_nearest_variable(pas_pointer pointer) {
    const pas_variable *nearest = NULL;
    for (size_t i = 0; i < BUCKETS; i++) {
        for (const pas_variable *each = buckets[i]; each != NULL; each = each->next) {
            if (pas_tag_of(each->start) == pas_tag_of(pointer) &&
                (nearest == NULL || gap(each, pointer) < gap(nearest, pointer))) {
                nearest = each;
            }
        }
    }
    return nearest;
}

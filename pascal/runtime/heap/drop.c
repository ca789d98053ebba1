/* Drop actions: ending all that a unique pointer owns, and whole arrays.
 *
 * Ending an object drops its fields, which end their own objects. Done by recursion, a long list
 * would overflow the stack. So an inner call only adds its object to a work list, and the outermost
 * call empties that. */
#include "pascal/runtime/heap/heap_kind.h"
#include "pascal/runtime/state.h"

typedef struct owned {
    pas_pointer pointer;
    const pas_type *type;
} owned;

typedef struct owned_list {
    owned *items;
    size_t count, capacity;
} owned_list;

pas_at pas_dropping_at;
bool pas_is_abandoning;

static owned_list waiting, ended;
static bool is_releasing;

static void append(owned_list *list, owned object) {
    list->items = pas_grow(list->items, list->count, &list->capacity, sizeof object);
    list->items[list->count++] = object;
}

static void end_object(const pas_heap_kind *heap, owned object) {
    if (!heap->is_live(object.pointer)) {
        return;
    }
    if (heap->is_held(object.pointer)) {
        pas_fault(pas_dropping_at, "this releases a unique pointer's object while a var parameter "
                                   "or a 'with' still uses it");
    }
    if (object.type->drop != NULL) {
        object.type->drop(heap->address(object.pointer));
    }
    PAS_TRACE(ended, object.pointer);
    heap->end(pas_dropping_at, object.pointer, object.type);
    if (heap->empty != NULL) {
        append(&ended, object);
    }
}

void pas_release_owned(pas_pointer pointer, const pas_type *type) {
    const pas_heap_kind *heap = pas_running.program->heap_kind;
    if (pointer == NULL || pas_is_abandoning) {
        return;
    }
    append(&waiting, (owned){pointer, type});
    if (is_releasing) {
        return;
    }
    is_releasing = true;
    while (waiting.count > 0) {
        end_object(heap, waiting.items[--waiting.count]);
    }
    /* Last first: under counting, each object is then still held by its owner. */
    while (ended.count > 0) {
        heap->empty(pas_dropping_at, ended.items[--ended.count].pointer);
    }
    is_releasing = false;
}

void pas_abandon(void (*drop)(void *), void *object) {
    bool was_abandoning = pas_is_abandoning;
    pas_is_abandoning = true;
    drop(object);
    pas_is_abandoning = was_abandoning;
}

static void drop_elements(void *entry) {
    const pas_array_cleanup *array = entry;
    for (uint64_t offset = 0; offset < array->bytes; offset += array->element_bytes) {
        array->drop_element(array->elements + offset);
    }
}

static void abandon_elements(void *entry) {
    pas_abandon(drop_elements, entry);
}

void pas_enter_array_scope(pas_array_cleanup *entry, void (*drop)(void *), void *elements,
                           int64_t bytes, int64_t element_bytes) {
    *entry = (pas_array_cleanup){.drop_element = drop,
                                 .elements = elements,
                                 .bytes = (uint64_t)bytes,
                                 .element_bytes = (uint64_t)element_bytes};
    pas_enter_scope(&entry->entry, drop_elements, abandon_elements, entry);
}

#include "pascal/runtime/values/counted.h"

#include "pascal/runtime/heap/heap_kind.h"
#include "pascal/runtime/state.h"
#include "pascal/runtime/values/text.h"

#include <inttypes.h>
#include <string.h>

/* A block's size is rounded up to this, which the allocators would do anyway. */
enum { GRAIN_BYTES = 16 };

static char *item_at(pas_pointer value, const pas_type *element, int64_t index) {
    return (char *)pas_items(value) + (uint64_t)index * element->bytes;
}

PAS_INLINE pas_pointer allocate(pas_at at, const pas_type *element, int64_t length) {
    uint64_t bytes = 0;
    if (__builtin_mul_overflow((uint64_t)length + 1, element->bytes, &bytes) ||
        bytes > INT64_MAX / 4) {
        pas_fault_heap(at, INT64_MAX);
    }
    int64_t capacity = length + 1;
    if (element->bytes == 1) {
        capacity += -(capacity + (int64_t)sizeof(pas_counted)) & (GRAIN_BYTES - 1);
    }
    pas_pointer made = pas_running.program->heap_kind->new_counted(at, element, capacity);
    *pas_head(made) = (pas_counted){capacity, 0, 1};
    PAS_TRACE(made, at, made, element, sizeof(pas_counted) + (uint64_t)capacity * element->bytes);
    return made;
}

PAS_INLINE void apply(void (*action)(void *), char *first, const pas_type *element, int64_t count) {
    if (action != NULL) {
        pas_apply_each(action, first, count * (int64_t)element->bytes, (int64_t)element->bytes);
    }
}

static void trace_items(pas_pointer value, const pas_type *element, int64_t index, int64_t count) {
    PAS_TRACE(stored, item_at(value, element, index), count * (int64_t)element->bytes);
}

static void let_go(pas_pointer value, const pas_type *element) {
    bool stays = pas_is_shared(value) || (value != NULL && element->handles != NULL);
    pas_release(value, element);
    if (stays) {
        PAS_TRACE(stored, &pas_head(value)->references, sizeof(long long));
    }
}

PAS_INLINE void move_items(pas_pointer to, const pas_type *element, int64_t index, const void *from,
                           int64_t count) {
    if (element->layout != NULL) {
        strata_gc_copy(pas_control.mutator, to, item_at(to, element, index), from, element->layout,
                       (size_t)count);
    } else if (count > 0) {
        memmove(item_at(to, element, index), from, (size_t)count * element->bytes);
    }
    trace_items(to, element, index, count);
}

static void clear_items(pas_pointer value, const pas_type *element, int64_t index, int64_t count) {
    if (element->layout != NULL) {
        strata_gc_clear(pas_control.mutator, value, item_at(value, element, index), element->layout,
                        (size_t)count);
    }
    memset(item_at(value, element, index), 0, (size_t)count * element->bytes);
}

PAS_INLINE pas_pointer with_length(pas_pointer value, const pas_type *element, int64_t length) {
    pas_head(value)->length = length;
    PAS_TRACE(stored, value, sizeof(pas_counted));
    if (element->bytes == 1) {
        *item_at(value, element, length) = '\0';
    }
    return value;
}

void pas_end_counted(pas_pointer value, const pas_type *element) {
    apply(element->drop, pas_items(value), element, pas_head(value)->length);
    PAS_TRACE(ended, value);
    pas_running.program->heap_kind->free_counted(value, element);
}

/* A new block with the first `kept` elements of the old. */
static pas_pointer copy_to_new(pas_at at, pas_pointer old, const pas_type *element, int64_t kept,
                               int64_t capacity) {
    pas_pointer made = allocate(at, element, capacity);
    if (old == NULL) {
        return with_length(made, element, 0);
    }
    move_items(made, element, 0, pas_items(old), kept);
    if (pas_is_shared(old)) {
        apply(element->retain, pas_items(made), element, kept);
    } else {
        pas_head(old)->length = 0;
    }
    let_go(old, element);
    return with_length(made, element, kept);
}

pas_pointer pas_unshare(pas_at at, pas_pointer old, const pas_type *element) {
    int64_t length = pas_length(old);
    return pas_is_shared(old) ? copy_to_new(at, old, element, length, length) : old;
}

/* One that is added to grows by half at least, so adding an element at a time is linear. */
pas_pointer pas_ensure_capacity(pas_at at, pas_pointer old, const pas_type *element,
                                int64_t length) {
    if (length == 0 || (old != NULL && !pas_is_shared(old) && length < pas_head(old)->capacity)) {
        return old;
    }
    int64_t kept = pas_length(old);
    int64_t grown = pas_is_shared(old) ? 0 : kept + kept / 2;
    return copy_to_new(at, old, element, kept, length > grown ? length : grown);
}

static pas_pointer shorten(pas_at at, pas_pointer old, const pas_type *element, int64_t length) {
    if (length == 0) {
        let_go(old, element);
        return NULL;
    }
    if (pas_is_shared(old)) {
        return copy_to_new(at, old, element, length, length);
    }
    int64_t removed = pas_length(old) - length;
    apply(element->drop, item_at(old, element, length), element, removed);
    if (element->layout != NULL) {
        clear_items(old, element, length, removed);
    }
    with_length(old, element, length);
    bool is_wasteful =
        (uint64_t)(pas_head(old)->capacity - 4 * length) * element->bytes - 1024 < INT64_MAX;
    return is_wasteful ? copy_to_new(at, old, element, length, length) : old;
}

pas_pointer pas_resize(pas_at at, pas_pointer old, const pas_type *element, int64_t length) {
    int64_t kept = pas_length(old);
    if (length < 0 && element->is_character) {
        length = 0;
    } else if (length < 0) {
        pas_fault(at, "an array cannot have the length %" PRId64, length);
    }
    if (length <= kept) {
        return shorten(at, old, element, length);
    }
    pas_pointer made = pas_ensure_capacity(at, old, element, length);
    memset(item_at(made, element, kept), 0, (size_t)(length - kept) * element->bytes);
    trace_items(made, element, kept, length - kept);
    return with_length(made, element, length);
}

/* The caller holds a reference to `source`, so it is never changed here. */
pas_pointer pas_insert_items(pas_at at, pas_pointer old, const pas_type *element, int64_t index,
                             pas_pointer source, int64_t first, int64_t count) {
    int64_t kept = pas_length(old);
    count += first < 0 && count > 0 ? first : 0;
    first = pas_clamp(first, pas_length(source));
    count = pas_clamp(count, pas_length(source) - first);
    if (count == 0) {
        return old;
    }
    index = pas_clamp(index, kept);
    pas_pointer made = old == NULL ? allocate(at, element, count)
                                   : pas_ensure_capacity(at, old, element, kept + count);
    if (index < kept) {
        move_items(made, element, index + count, item_at(made, element, index), kept - index);
    }
    move_items(made, element, index, item_at(source, element, first), count);
    apply(element->retain, item_at(made, element, index), element, count);
    return with_length(made, element, kept + count);
}

pas_pointer pas_delete_items(pas_at at, pas_pointer old, const pas_type *element, int64_t index,
                             int64_t count) {
    int64_t length = pas_length(old);
    if (index < 0 || index >= length || count <= 0) {
        return old;
    }
    count = pas_clamp(count, length - index);
    if (index + count == length) {
        return shorten(at, old, element, index);
    }
    pas_pointer made = pas_unshare(at, old, element);
    apply(element->drop, item_at(made, element, index), element, count);
    move_items(made, element, index, item_at(made, element, index + count), length - index - count);
    if (element->layout != NULL) {
        clear_items(made, element, length - count, count);
    }
    return with_length(made, element, length - count);
}

void pas_fault_item(pas_at at, int64_t index, int64_t first, int64_t length) {
    const char *whole = first == 1 ? "string" : "array";
    if (length == 0) {
        pas_fault(at, "index %" PRId64 " is outside the %s, which is empty, in '%s'%s", index,
                  whole, pas_subject(at).text,
                  first == 1 ? "" : "; give it elements with setlength");
    }
    pas_fault(at, "index %" PRId64 " is outside the %s's bounds %" PRId64 "..%" PRId64 ", in '%s'",
              index, whole, first, first + length - 1, pas_subject(at).text);
}

void pas_fault_slice(pas_at at, int64_t count, int64_t length) {
    pas_fault(at, "'%s', of %" PRId64 " elements, does not lie within the array's %" PRId64,
              pas_subject(at).text, count, length);
}

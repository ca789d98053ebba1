/* Keeps a cast pointer from corrupting a collected heap: an object may be used as another type only
 * where the two agree on which words are pointers. */
#include "pascal/runtime/heap/collected.h"
#include "pascal/runtime/heap/collected_types.h"
#include "pascal/runtime/state.h"

#include <inttypes.h>

static const pas_type *live_type(pas_at at, pas_pointer pointer) {
    const pas_type *type = pas_object_type(pointer);
    if (pointer != NULL && type == NULL) {
        pas_fault(
            at,
            "under the collector '%s', only an object from new can be used as the target of '%s'",
            pas_running.program->heap, pas_subject(at).text);
    }
    pas_check_pointer(at, pointer);
    return type;
}

/* Whether a pointer lies in the bytes `from` to before `end` of a value, which they may overhang.
 */
static bool has_pointer_in(const strata_gc_layout *layout, int64_t from, int64_t end) {
    enum { WORD = sizeof(void *) };
    if (layout == NULL) {
        return true;
    }
    for (int64_t word = from > 0 ? from / WORD : 0; word < 64 && word * WORD < end; word++) {
        if ((layout->slots >> word & 1) != 0) {
            return true;
        }
    }
    for (const strata_gc_part *part = layout->parts;
         part != NULL && part < layout->parts + layout->part_count; part++) {
        int64_t size = part->layout != NULL ? (int64_t)part->layout->size : WORD;
        int64_t index = from > (int64_t)part->offset ? (from - (int64_t)part->offset) / size : 0;
        int64_t start = (int64_t)part->offset + index * size;
        for (; index < (int64_t)part->count && start < end; index++, start += size) {
            if (has_pointer_in(part->layout, from - start, end - start)) {
                return true;
            }
        }
    }
    return false;
}

void pas_check_object_data(pas_at at, pas_pointer pointer, const void *place, int64_t bytes) {
    const pas_type *type = live_type(at, pointer);
    int64_t offset = (int64_t)pas_distance(pointer, place);
    if (!pas_lies_within((uint64_t)offset, (uint64_t)bytes, type->bytes)) {
        pas_fault(at,
                  "overrun: this uses %" PRId64 " bytes at offset %" PRId64
                  ", but '%s' leads to an object of %" PRIu64 " bytes",
                  bytes, offset, pas_subject(at).text, type->bytes);
    }
    if (type->layout != NULL && has_pointer_in(type->layout, offset, offset + bytes)) {
        pas_fault(at,
                  "'%s' leads to an object that was made as %s, and this would use a pointer in it "
                  "as plain data, which the collector '%s' cannot allow",
                  pas_subject(at).text, type->name, pas_running.program->heap);
    }
}

int64_t pas_data_bytes_left(pas_at at, pas_pointer pointer, const void *place) {
    if (pointer == NULL || pas_tag_of(pointer) != 0) {
        return pas_bytes_left(at, pointer, place);
    }
    const pas_type *type = live_type(at, pointer);
    uint64_t offset = pas_distance(pointer, place);
    if (offset > type->bytes) {
        return PAS_OUTSIDE;
    }
    uint64_t end = type->layout != NULL ? offset : type->bytes;
    while (end < type->bytes && !has_pointer_in(type->layout, (int64_t)end, (int64_t)end + 1)) {
        end = pas_whole_words(end + 1);
    }
    return (int64_t)((end < type->bytes ? end : type->bytes) - offset);
}

static void unpin(void *object) {
    if (object != NULL) {
        strata_gc_unpin(pas_control.mutator, object);
    }
}

void pas_lend_object(pas_at at, pas_loan *loan, pas_pointer object, const void *start,
                     int64_t bytes) {
    bool is_collected = object != NULL && (bytes >= 0 || !pas_is_outside_heap(object));
    pas_enter_scope(&loan->entry, unpin, NULL, is_collected ? object : NULL);
    if (is_collected) {
        strata_gc_pin(pas_control.mutator, object);
        pas_enter_variable(at, &loan->extent, start,
                           bytes >= 0 ? bytes : (int64_t)live_type(at, object)->bytes);
    }
}

void pas_end_loan(pas_at at, pas_loan *loan) {
    if (loan->entry.object != NULL) {
        pas_leave_variable(&loan->extent);
    }
    pas_leave_scope(at, loan);
}

void pas_find_view(pas_at at, pas_pointer pointer, const pas_type *view) {
    if (pas_tag_of(pointer) != 0) {
        pas_check_extent(at, pointer, pas_address(pointer));
    }
    const pas_type *type = live_type(at, pointer);
    for (const pas_view *each = pas_running.program->views; each->object != NULL; each++) {
        /* A large program has several copies of a pas_type, which share their handles. */
        if (each->object->handles == type->handles && each->view->handles == view->handles) {
            return;
        }
    }
    pas_fault(at,
              "'%s' leads to an object that was made as %s, and the collector '%s' cannot let it "
              "be used as %s: their sizes or their pointers differ",
              pas_subject(at).text, type->name, pas_running.program->heap, view->name);
}

#include "pascal/runtime/untyped.h"

#include "pascal/runtime/heap_kind.h"
#include "pascal/runtime/state.h"

#include <inttypes.h>
#include <string.h>

void pas_check_span(pas_at at, pas_span span, int64_t count) {
    if (count > 0 && count > span.length) {
        pas_fault(at,
                  "'%s' needs %" PRId64 " bytes, but its variable has %" PRId64 " from there on",
                  pas_subject(at).text, count, span.length > 0 ? span.length : 0);
    }
}

void pas_fill_bytes(pas_at at, pas_span target, int64_t count, int64_t byte) {
    pas_check_span(at, target, count);
    if (count > 0) {
        memset((char *)target.at, (int)byte, (size_t)count);
        PAS_NARRATE(stored, target.at, count);
    }
}

void pas_fill_words(pas_at at, pas_span target, int64_t count, int64_t value, int64_t bytes) {
    pas_check_span(at, target, pas_clamp(count, INT64_MAX / bytes) * bytes);
    for (int64_t i = 0; i < count; i++) {
        memcpy((char *)target.at + i * bytes, &value, (size_t)bytes);
    }
    PAS_NARRATE(stored, target.at, count > 0 ? count * bytes : 0);
}

void pas_move(pas_at at, pas_span source, pas_span target, int64_t count) {
    pas_check_span(at, source, count);
    pas_check_span(at, target, count);
    if (count > 0) {
        memmove((char *)target.at, source.at, (size_t)count);
        PAS_NARRATE(stored, target.at, count);
    }
}

int64_t pas_compare_bytes(pas_at at, pas_span one, pas_span other, int64_t count) {
    pas_check_span(at, one, count);
    pas_check_span(at, other, count);
    int order = count > 0 ? memcmp(one.at, other.at, (size_t)count) : 0;
    return (order > 0) - (order < 0);
}

void pas_zero_values(pas_at at, pas_pointer base, pas_span target, int64_t count,
                     const pas_type *type) {
    pas_check_span(at, target, count);
    if (count <= 0) {
        return;
    }
    if ((uint64_t)count % type->bytes != 0) {
        pas_fault(at, "'%s' clears only part of a value that holds pointers", pas_subject(at).text);
    }
    if (type->drop != NULL) {
        pas_dropping_at = at;
        pas_apply_each(type->drop, (char *)target.at, count, (int64_t)type->bytes);
    }
    if (type->layout != NULL) {
        strata_gc_clear(pas_control.mutator, base, (char *)target.at, type->layout,
                        (size_t)count / type->bytes);
    }
    memset((char *)target.at, 0, (size_t)count);
    PAS_NARRATE(stored, target.at, count);
}

pas_pointer pas_get_block(pas_at at, int64_t bytes) {
    if (bytes < 0) {
        pas_fault(at, "a block cannot have %" PRId64 " bytes", bytes);
    }
    pas_pointer made = pas_running.program->heap_kind->new_block(at, (uint64_t)bytes);
    PAS_NARRATE(made, at, made, NULL, (uint64_t)bytes);
    return made;
}

void pas_free_block(pas_at at, pas_pointer block) {
    if (block != NULL) {
        pas_running.program->heap_kind->free_block(at, block);
        PAS_NARRATE(ended, block);
    }
}

pas_pointer pas_resize_block(pas_at at, pas_pointer block, int64_t bytes) {
    const pas_heap_kind *heap = pas_running.program->heap_kind;
    pas_pointer made = bytes != 0 ? pas_get_block(at, bytes) : NULL;
    if (made != NULL && block != NULL) {
        int64_t kept = pas_clamp(bytes, (int64_t)heap->block_bytes(at, block));
        memcpy(heap->address(made), heap->address(block), (size_t)kept);
        PAS_NARRATE(stored, heap->address(made), kept);
    }
    pas_free_block(at, block);
    return made;
}

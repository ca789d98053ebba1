/* Pointer maps, by which a precise collector finds the pointers in an object or a record.
 *
 * A map has a bit for each of the first 64 words, which is all that most types need. What lies
 * further on, or is an array of records, is a run: so many values of one type, side by side. A map
 * thus grows with the type's declaration, and not with its size. */
#include "pascal/plan/pointer_map.h"

/* Each word before this has a bit in a map's `words`. */
enum { MASKED_BYTES = 64 * sizeof(void *) };

static void add_part(compilation *job, pointer_map *map, uint64_t offset, const type *of) {
    uint64_t count = 1;
    for (; of->kind == TYPE_ARRAY; of = of->element) {
        count *= (uint64_t)of->index->high - (uint64_t)of->index->low + 1;
    }
    if (!of->holds_pointer || count == 0) {
        return;
    }
    if (of->kind == TYPE_POINTER && offset + count * sizeof(void *) <= MASKED_BYTES) {
        map->words |= UINT64_MAX >> (64 - count) << offset / sizeof(void *);
        return;
    }
    pointer_run *added = NEW(&job->memory, pointer_run);
    *added = (pointer_run){NULL, offset, count, of};
    *(map->last_run != NULL ? &map->last_run->next : &map->runs) = added;
    map->last_run = added;
}

pointer_map map_type(compilation *job, const type *of) {
    pointer_map map = {.bytes = known_shape(job, of)->extent.size};
    if (of->kind != TYPE_RECORD) {
        add_part(job, &map, 0, of);
    }
    for (const field *member = of->all_fields; member != NULL; member = member->next_in_record) {
        add_part(job, &map, field_shape_of(job, member)->offset, member->type);
    }
    return map;
}

pointer_map map_record(compilation *job, const routine_plan *planned) {
    pointer_map map = {.bytes = planned->record.size};
    for (slot **each = planned->fields; *each != NULL; each++) {
        if (holds_pointer(*each)) {
            add_part(job, &map, (*each)->offset, (*each)->type);
        }
    }
    return map;
}

#include "pascal/runtime/heap/collected_types.h"

#include "pascal/runtime/heap/census.h"
#include "pascal/runtime/heap/collected.h"
#include "pascal/runtime/state.h"
#include "pascal/runtime/values/counted.h"

#include <stdlib.h>

/* Each of the program's types is defined in all its forms, one after another. */
static uint32_t first_number, type_count;
static strata_gc_part (*weakly_held_parts)[2];

bool pas_follows_deaths(void) {
    return pas_running.program->counts_objects || pas_running.program->leaks;
}

static const pas_type *type_of(const void *object) {
    return pas_running.program->types[(strata_gc_type_of(object) - first_number) / PAS_FORMS];
}

bool pas_is_outside_heap(pas_pointer pointer) {
    const pas_program *program = pas_running.program;
    return program->has_extents && (pas_tag_of(pointer) != 0 || !program->has_new);
}

const pas_type *pas_object_type(pas_pointer pointer) {
    if (pointer == NULL || pas_is_outside_heap(pointer)) {
        return NULL;
    }
    uint32_t number = strata_gc_type_of(pointer) - first_number;
    return number % PAS_FORMS == PAS_OBJECT_FORM && number / PAS_FORMS < type_count
               ? type_of(pointer)
               : NULL;
}

static void reclaim_object(void *object, void *context) {
    (void)context;
    const pas_type *type = type_of(object);
    if (!pas_is_live(object)) {
        return;
    }
    if (type->holds_file) {
        pas_abandon(type->drop, object);
    }
    pas_count_death(pas_running.program->leaks ? *pas_site_word(object, type) : 0, type->bytes,
                    false);
}

static void reclaim_array(void *array, void *context) {
    (void)context;
    const pas_type *type = type_of(array);
    for (size_t i = 0; i < *(size_t *)array; i++) {
        pas_abandon(type->drop, (char *)array + PAS_ARRAY_OFFSET + i * type->bytes);
    }
}

static strata_gc_layout object_layout(const pas_type *type, strata_gc_part parts[2]) {
    strata_gc_layout layout = type->layout != NULL ? *type->layout : (strata_gc_layout){0};
    if (type->is_weakly_held) {
        parts[0] = (strata_gc_part){pas_whole_words(type->bytes), 1, NULL};
        parts[1] = (strata_gc_part){0, 1, type->layout};
        layout = (strata_gc_layout){.parts = parts, .part_count = type->layout != NULL ? 2 : 1};
    }
    layout.size = pas_whole_words(pas_object_bytes(type));
    layout.size += pas_running.program->leaks ? sizeof(uint64_t) : 0;
    return layout;
}

/* --strict knows each value's state by its address, so it keeps objects in place. */
static bool define_type(strata_gc *heap, const pas_type *type, strata_gc_part parts[2],
                        strata_gc_layout *plain) {
    strata_gc_description object = {
        .name = type->name,
        .layout = object_layout(type, parts),
        .flags = pas_running.program->strict ? STRATA_GC_FIXED : 0,
        .reclaim = type->holds_file || pas_follows_deaths() ? reclaim_object : NULL};
    plain->size = type->bytes;
    strata_gc_description array = {.name = "variable-length array",
                                   .layout = {.size = PAS_ARRAY_OFFSET},
                                   .flags = STRATA_GC_HAS_TAIL | STRATA_GC_FIXED,
                                   .tail = type->layout != NULL ? type->layout : plain,
                                   .reclaim = type->holds_file ? reclaim_array : NULL};
    strata_gc_description counted = {.name = type->is_character ? "string" : "dynamic array",
                                     .layout = {.size = sizeof(pas_counted)},
                                     .flags = array.flags,
                                     .tail = array.tail};
    return strata_gc_define(heap, &object, &type->handles[PAS_OBJECT_FORM]) &&
           strata_gc_define(heap, &array, &type->handles[PAS_ARRAY_FORM]) &&
           strata_gc_define(heap, &counted, &type->handles[PAS_COUNTED_FORM]);
}

void pas_define_types(strata_gc *heap) {
    static strata_gc_layout *plain_layouts;
    const pas_type *const *types = pas_running.program->types;
    size_t count = 0;
    while (types[count] != NULL) {
        count++;
    }
    weakly_held_parts = calloc(count + 1, sizeof *weakly_held_parts);
    plain_layouts = calloc(count + 1, sizeof *plain_layouts);
    bool is_defined = weakly_held_parts != NULL && plain_layouts != NULL;
    for (size_t i = 0; is_defined && i < count; i++) {
        is_defined = define_type(heap, types[i], weakly_held_parts[i], &plain_layouts[i]);
    }
    for (const pas_record_type *each = pas_running.program->record_types;
         is_defined && each->shape != NULL; each++) {
        is_defined = strata_frame_define(&pas_control, each->shape, each->handle);
    }
    if (!is_defined) {
        pas_fail("heap exhausted: the collector cannot take all of the program's types");
    }
    type_count = (uint32_t)count;
    first_number = count > 0 ? strata_gc_type_number(types[0]->handles[0]) : 0;
}

#include "pascal/runtime/trace/language.h"

#include "model/run/extents.h"
#include "pascal/runtime/control/activation.h"
#include "pascal/runtime/heap/explicit.h"
#include "pascal/runtime/heap/heap_kind.h"
#include "pascal/runtime/state.h"

/* A null and a line end lie between two files. The built-in units are left out. */
static void list_files(model_language *language, pas_source source) {
    enum { SEPARATOR_BYTES = 2 };
    model_file *files = model_allocate((source.file_count + 1) * sizeof *files);
    pas_source_file file = {.path = source.path};
    for (uint32_t next = 0; next <= source.file_count; next++) {
        bool is_last = next == source.file_count;
        uint32_t end = is_last ? source.length : source.files[next].start - SEPARATOR_BYTES;
        if (!file.is_library) {
            files[language->file_count++] =
                (model_file){file.path, source.text + file.start, file.start, end - file.start};
        }
        file = is_last ? file : source.files[next];
    }
    language->files = files;
}

static pas_pointer strengthened(pas_pointer weak) {
    const pas_heap_kind *heap = pas_running.program->heap_kind;
    if (!heap->is_collected) {
        return pas_weak_cell_object(weak);
    }
    pas_pointer object = strata_gc_weak_key(pas_control.mutator, weak);
    return object != NULL && heap->is_live(object) ? object : NULL;
}

/* Turbo Pascal's `@` makes pointers to variables and into objects. Any other must lead to the
 * start of a live object. */
static model_target follow(const model_type *type, const void *word) {
    const pas_heap_kind *heap = pas_running.program->heap_kind;
    pas_pointer pointer = *(const pas_pointer *)word;
    if (pointer != NULL && type->kind == MODEL_IS_WEAK) {
        pointer = strengthened(pointer);
    }
    if (pointer == NULL) {
        return (model_target){0};
    }
    const model_extent *within = model_extent_at(heap->address(pointer));
    bool is_object = within != NULL && within->number != 0;
    bool is_possible =
        (is_object || pas_running.program->has_extents) && (within == NULL || !within->is_dead);
    return (model_target){heap->address(pointer), !is_possible || !heap->is_live(pointer)};
}

const model_language *pas_language(void) {
    static model_language language;
    const pas_program *program = pas_running.program;
    language = (model_language){.kind = MODEL_PASCAL,
                                .program = program->tables,
                                .heap = program->heap,
                                .control = &pas_control,
                                .program_frame = &pas_program_frame,
                                .has_control_stack = program->has_control_stack,
                                .follow = follow,
                                .flush = pas_flush_output};
    list_files(&language, program->source);
    return &language;
}

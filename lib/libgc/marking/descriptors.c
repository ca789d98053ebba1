#include "lib/libgc/marking/descriptors.h"

#include "lib/libgc/allocation/kinds.h"

enum { WORD_BITS = 64 };

/* Follows a descriptor that says where in the object, or in its type, the real one is. */
static GC_word resolved(const char *object, GC_word descriptor) {
    while ((descriptor & GC_DS_TAGS) == GC_DS_PER_OBJECT) {
        intptr_t offset = (intptr_t)(descriptor - GC_DS_PER_OBJECT);
        if (offset >= 0) {
            descriptor = *(const any_word *)(object + offset);
            continue;
        }
        const char *type = (const char *)*(const any_word *)object;
        descriptor = type != NULL ? *(const any_word *)(type - offset - GC_INDIR_PER_OBJ_BIAS) : 0;
    }
    return descriptor;
}

GC_word boehm_descriptor_of(const char *cell) {
    const gc_block *block = block_of(cell);
    const boehm_kind *kind = &boehm_kinds[block->kind];
    return resolved(cell, kind->descriptor + (kind->adds_size ? block->cell_bytes : 0));
}

/* The highest bit stands for the first word. */
static void mark_by_bitmap(boehm_marker *marker, const char *object, size_t bytes, GC_word bitmap) {
    for (; bitmap != 0; bitmap &= bitmap - 1) {
        size_t index = WORD_BITS - 1 - lowest_bit(bitmap);
        if (index < bytes / sizeof(GC_word)) {
            boehm_mark_word(marker, ((const any_word *)object)[index]);
        }
    }
}

void boehm_mark_described(boehm_marker *marker, char *object, size_t bytes, GC_word descriptor) {
    descriptor = resolved(object, descriptor);
    if ((descriptor & GC_DS_TAGS) == GC_DS_LENGTH) {
        boehm_mark_words(marker, object, size_min(descriptor, bytes));
    } else if ((descriptor & GC_DS_TAGS) == GC_DS_BITMAP) {
        mark_by_bitmap(marker, object, bytes, descriptor - GC_DS_BITMAP);
    } else {
        GC_word choice = descriptor >> GC_DS_TAG_BITS;
        struct GC_ms_entry *handle = (struct GC_ms_entry *)marker;
        boehm_procedures[choice % GC_MAX_MARK_PROCS]((GC_word *)object, handle,
                                                     (struct GC_ms_entry *)(marker + 1),
                                                     choice >> GC_LOG_MAX_MARK_PROCS);
    }
}

void boehm_mark_contents(char *cell) {
    boehm_mark_described(&boehm_main_marker, cell, block_of(cell)->cell_bytes,
                         boehm_descriptor_of(cell));
}

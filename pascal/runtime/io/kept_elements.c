#include "pascal/runtime/io/kept_elements.h"

#include "pascal/runtime/heap/heap_kind.h"
#include "pascal/runtime/io/stream.h"
#include "pascal/runtime/state.h"

#include <stdlib.h>
#include <string.h>

typedef struct element {
    struct element *next;
    strata_gc_root root;
    _Alignas(8) unsigned char value[];
} element;

struct pas_kept {
    pas_kept *next_closed;
    pas_stream *stream;
    const strata_gc_layout *layout;
    strata_gc_root buffer_root;
    element *first, **end, *unread;
    _Alignas(8) unsigned char arrival[];
};

/* Those that a collector's hook has closed; it may not remove their roots. */
static pas_kept *closed;

static void *allocate(pas_at at, size_t bytes) {
    void *block = calloc(1, bytes);
    if (block == NULL) {
        pas_fault(at, "out of memory for the file '%s'", pas_subject(at).text);
    }
    return block;
}

static void free_closed(void) {
    while (closed != NULL) {
        pas_kept *kept = closed;
        closed = kept->next_closed;
        pas_kept_forget(kept);
        strata_gc_remove_root(pas_control.mutator, &kept->buffer_root);
        free(kept->stream);
        free(kept);
    }
}

void pas_root_file(pas_at at, pas_file *file, const strata_gc_layout *element) {
    free_closed();
    void *buffer = pas_buffer(at, file, (int64_t)element->size);
    pas_stream *stream = (pas_stream *)*file;
    if (stream->kept_elements == NULL) {
        pas_kept *kept = stream->kept_elements = allocate(at, sizeof *kept + element->size);
        *kept = (pas_kept){.stream = stream, .layout = element, .end = &kept->first};
        strata_gc_add_root(pas_control.mutator, &kept->buffer_root, buffer, element, 1);
    }
}

void pas_kept_append(pas_at at, pas_kept *kept) {
    element *added = *kept->end = allocate(at, sizeof *added + kept->layout->size);
    kept->end = &added->next;
    strata_gc_add_root(pas_control.mutator, &added->root, added->value, kept->layout, 1);
    strata_gc_copy(pas_control.mutator, NULL, added->value, kept->stream->element, kept->layout, 1);
}

void pas_kept_rewind(pas_kept *kept) {
    kept->unread = kept->first;
}

void pas_kept_forget(pas_kept *kept) {
    while (kept->first != NULL) {
        element *gone = kept->first;
        kept->first = gone->next;
        strata_gc_remove_root(pas_control.mutator, &gone->root);
        free(gone);
    }
    kept->end = &kept->first;
    kept->unread = NULL;
}

unsigned char *pas_kept_arrival(pas_kept *kept) {
    return kept->arrival;
}

static void set_to_nil(unsigned char *value, const strata_gc_layout *layout) {
    for (uint64_t slots = layout != NULL ? layout->slots : 1; slots != 0; slots &= slots - 1) {
        memset(value + sizeof(pas_pointer) * (size_t)__builtin_ctzll(slots), 0,
               sizeof(pas_pointer));
    }
    for (size_t i = 0; layout != NULL && i < layout->part_count; i++) {
        const strata_gc_part *part = &layout->parts[i];
        size_t stride = part->layout != NULL ? part->layout->size : sizeof(pas_pointer);
        for (size_t j = 0; j < part->count; j++) {
            set_to_nil(value + part->offset + j * stride, part->layout);
        }
    }
}

void pas_kept_load(pas_kept *kept) {
    const unsigned char *value = kept->arrival;
    if (kept->unread != NULL) {
        value = kept->unread->value;
        kept->unread = kept->unread->next;
    } else {
        set_to_nil(kept->arrival, kept->layout);
    }
    strata_gc_copy(pas_control.mutator, NULL, kept->stream->element, value, kept->layout, 1);
}

void pas_kept_close(pas_kept *kept) {
    kept->next_closed = closed;
    closed = kept;
    if (!pas_is_abandoning) {
        free_closed();
    }
}

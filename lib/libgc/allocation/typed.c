/* Objects whose layout the client describes. */
#include "lib/libgc/allocation/allocate.h"
#include "lib/libgc/allocation/cache.h"
#include "lib/libgc/allocation/kinds.h"
#include "lib/libgc/marking/descriptors.h"
#include "lib/libgc/report.h"

#include <string.h>

enum { WORD_BITS = 64, SHORT_BITMAP_BITS = WORD_BITS - GC_DS_TAG_BITS };

/* A layout too long for a descriptor, which holds its address instead. */
typedef struct long_bitmap {
    size_t length;
    uint64_t bits[];
} long_bitmap;

/* At the end of an array's cell. */
typedef struct array_shape {
    size_t count;
    size_t element_bytes;
    GC_word descriptor;
} array_shape;

static GC_word describe_by_long_bitmap(const uint64_t *bits, size_t length) {
    size_t bytes = size_round_up(length, WORD_BITS) / 8;
    long_bitmap *copy = boehm_take_cell(sizeof *copy + bytes, KIND_ATOMIC_UNCOLLECTABLE);
    if (copy == NULL) {
        return length * sizeof(GC_word) | GC_DS_LENGTH;
    }
    copy->length = length;
    memcpy(copy->bits, bits, bytes);
    return procedure_descriptor(PROCEDURE_LONG_BITMAP, (GC_word)copy);
}

STRATA_API GC_word GC_make_descriptor(const GC_word *bits, size_t length) {
    while (length > 0 && !bits_get(bits, length - 1)) {
        length--;
    }
    if (bits_find(bits, 0, length, false) == length) {
        return length * sizeof(GC_word) | GC_DS_LENGTH;
    }
    if (length > SHORT_BITMAP_BITS) {
        return describe_by_long_bitmap(bits, length);
    }
    GC_word descriptor = GC_DS_BITMAP;
    for (size_t i = 0; i < length; i++) {
        descriptor |= bits_get(bits, i) ? bit_at(WORD_BITS - 1 - i) : 0;
    }
    return descriptor;
}

struct GC_ms_entry *boehm_mark_long_bitmap(GC_word *object, struct GC_ms_entry *marker,
                                           struct GC_ms_entry *limit, GC_word environment) {
    (void)limit;
    const long_bitmap *layout = (const long_bitmap *)environment;
    for (size_t i = bits_find(layout->bits, 0, layout->length, true); i < layout->length;
         i = bits_find(layout->bits, i + 1, layout->length, true)) {
        boehm_mark_word((boehm_marker *)marker, object[i]);
    }
    return marker;
}

/* The last `bytes` of a cell. */
static void *tail_of(void *cell, size_t bytes) {
    return (char *)cell + block_of(cell)->cell_bytes - bytes;
}

struct GC_ms_entry *boehm_mark_array(GC_word *object, struct GC_ms_entry *marker,
                                     struct GC_ms_entry *limit, GC_word environment) {
    (void)limit;
    (void)environment;
    const array_shape *shape = tail_of(object, sizeof *shape);
    for (size_t i = 0; i < shape->count; i++) {
        boehm_mark_described((boehm_marker *)marker, (char *)object + i * shape->element_bytes,
                             shape->element_bytes, shape->descriptor);
    }
    return marker;
}

/* What follows the object serves as its padding too. */
STRATA_API void *GC_malloc_explicitly_typed(size_t bytes, GC_word descriptor) {
    void *cell = boehm_take_cell(saturating_add(bytes, sizeof descriptor), KIND_DESCRIBED);
    if (cell == NULL) {
        return GC_oom_fn(bytes);
    }
    *(GC_word *)tail_of(cell, sizeof descriptor) = descriptor;
    return cell;
}

STRATA_API void *GC_malloc_explicitly_typed_ignore_off_page(size_t bytes, GC_word descriptor) {
    return GC_malloc_explicitly_typed(bytes, descriptor);
}

STRATA_API void *GC_calloc_explicitly_typed(size_t count, size_t element_bytes,
                                            GC_word descriptor) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, element_bytes, &bytes)) {
        return GC_oom_fn(SIZE_MAX);
    }
    if (descriptor == 0 || descriptor == (element_bytes | GC_DS_LENGTH) || bytes == 0) {
        return GC_malloc_explicitly_typed(bytes, descriptor == 0 ? 0 : bytes & ~(size_t)GC_DS_TAGS);
    }
    void *cell = boehm_take_cell(saturating_add(bytes, sizeof(array_shape)), KIND_DESCRIBED_ARRAY);
    if (cell == NULL) {
        return GC_oom_fn(bytes);
    }
    array_shape *shape = tail_of(cell, sizeof *shape);
    shape->element_bytes = element_bytes;
    shape->descriptor = descriptor;
    keep_order(); /* A collection may come at any moment. */
    shape->count = count;
    return cell;
}

STRATA_API int GC_gcj_kind = KIND_GCJ;

STRATA_API void GC_init_gcj_malloc(int index, void *procedure) {
    if (index < 0 || index >= PROCEDURE_LONG_BITMAP) {
        boehm_abort("strata libgc: GC_init_gcj_malloc was given a bad index");
    }
    GC_init();
    boehm_lock();
    boehm_procedures[index] = (GC_mark_proc)procedure;
    boehm_unlock();
}

STRATA_API void *GC_gcj_malloc(size_t bytes, void *type) {
    void **object = GC_malloc_kind(bytes, KIND_GCJ);
    if (object != NULL) {
        *object = type;
    }
    return object;
}

STRATA_API void *GC_gcj_malloc_ignore_off_page(size_t bytes, void *type) {
    return GC_gcj_malloc(bytes, type);
}

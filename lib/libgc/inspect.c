/* Questions about addresses, and the checks of pointer arithmetic. None takes the lock. */
#include "lib/libgc/marking/mark.h"
#include "lib/libgc/report.h"

void *GC_base(void *address) {
    return cell_around(address);
}

static bool is_in_heap(const void *address) {
    uintptr_t position = (uintptr_t)address - (uintptr_t)boehm_blocks.start;
    return position >> BLOCK_SHIFT < boehm_blocks.top;
}

STRATA_API int GC_is_heap_ptr(const void *address) {
    return is_in_heap(address);
}

/* For an address in the heap. */
static const gc_block *first_block_of(const void *address) {
    const gc_block *block = block_of(address);
    return block->state == BLOCK_REST ? block - block->cell_bytes : block;
}

size_t GC_size(const void *object) {
    return is_in_heap(object) ? first_block_of(object)->cell_bytes : 0;
}

STRATA_API int GC_get_kind_and_size(const void *object, size_t *bytes) {
    if (bytes != NULL) {
        *bytes = GC_size(object);
    }
    return is_in_heap(object) ? first_block_of(object)->kind : KIND_PLAIN;
}

static void refuse_pair(void *first, void *second) {
    GC_err_printf("%p and %p are not in one object\n", first, second);
    boehm_abort("strata libgc: GC_same_obj failed");
}

static void refuse_displacement(void *address) {
    GC_err_printf("%p would not keep an object alive\n", address);
    boehm_abort("strata libgc: GC_is_valid_displacement failed");
}

static void refuse_slot(void *address) {
    GC_err_printf("a pointer at %p would not be seen\n", address);
    boehm_abort("strata libgc: GC_is_visible failed");
}

STRATA_API void (*GC_same_obj_print_proc)(void *, void *) = refuse_pair;
STRATA_API void (*GC_is_valid_displacement_print_proc)(void *) = refuse_displacement;
STRATA_API void (*GC_is_visible_print_proc)(void *) = refuse_slot;

STRATA_API void *GC_same_obj(void *first, void *second) {
    if (cell_around(first) != cell_around(second)) {
        GC_same_obj_print_proc(first, second);
    }
    return first;
}

STRATA_API void *GC_is_valid_displacement(void *address) {
    const char *cell = cell_around(address);
    if (is_in_heap(address) &&
        (cell == NULL || !boehm_is_valid_offset((size_t)((char *)address - cell)))) {
        GC_is_valid_displacement_print_proc(address);
    }
    return address;
}

/* As in libgc built for threads, any aligned place outside the heap passes: it may be a stack. */
STRATA_API void *GC_is_visible(void *slot) {
    if ((uintptr_t)slot % sizeof slot != 0 || (is_in_heap(slot) && cell_around(slot) == NULL)) {
        GC_is_visible_print_proc(slot);
    }
    return slot;
}

STRATA_API void *GC_pre_incr(void **pointer, ptrdiff_t bytes) {
    *pointer = GC_is_valid_displacement(GC_same_obj((char *)*pointer + bytes, *pointer));
    return *pointer;
}

STRATA_API void *GC_post_incr(void **pointer, ptrdiff_t bytes) {
    void *before = *pointer;
    GC_pre_incr(pointer, bytes);
    return before;
}

STRATA_API void GC_debug_ptr_store_and_dirty(void *slot, const void *value) {
    *(void **)GC_is_visible(slot) = GC_is_valid_displacement((void *)value);
}

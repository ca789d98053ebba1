/* run_calls POLICY SIZE: makes the calls on standard input in a buffer of SIZE bytes, and exits
 * with 1 if one fails. A call is "SLOT SIZE ALIGNMENT": a size of 0 releases the slot's block, and
 * any other allocates or resizes it. */
#include "strata_heap.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    static _Alignas(4096) unsigned char buffer[16 << 20];
    static void *blocks[4096];
    if (argc != 3) {
        return 2;
    }
    strata_heap *heap = strata_heap_create(strata_heap_policy_named(argv[1]), buffer,
                                           strtoul(argv[2], NULL, 10), NULL);
    unsigned slot = 0;
    unsigned size = 0;
    unsigned alignment = 0;
    while (heap != NULL && scanf("%u %u %u", &slot, &size, &alignment) == 3) {
        void **block = &blocks[slot];
        if (size == 0) {
            strata_heap_release(heap, *block);
            *block = NULL;
            continue;
        }
        *block = *block == NULL ? strata_heap_allocate_aligned(heap, size, alignment)
                                : strata_heap_reallocate(heap, *block, size);
        if (*block == NULL) {
            return 1;
        }
    }
    return heap != NULL && strata_heap_verify(heap) ? 0 : 2;
}

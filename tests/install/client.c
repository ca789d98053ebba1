/* A client of the installed library, in the part of C that is also C++. */
#include <stdio.h>
#include <strata/gc.h>
#include <strata/malloc.h>

int main(void) {
    static strata_gc_options options;
    strata_gc *heap = strata_gc_create(&options);
    void *block = strata_malloc(10);
    puts(heap != NULL && block != NULL ? "linked" : "failed");
    strata_free(block);
    strata_gc_destroy(heap);
    return 0;
}

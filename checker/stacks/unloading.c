#include "checker/stacks/unloading.h"

#include "checker/preload/next.h"
#include "checker/stacks/depot.h"

#include <link.h>

DECLARE_NEXT(dlclose)

static int count_unloaded(struct dl_phdr_info *library, size_t size, void *count) {
    (void)size;
    *(unsigned long long *)count = library->dlpi_subs;
    return 1;
}

int close_library(void *handle) {
    unsigned long long before = 0;
    unsigned long long after = 0;
    dl_iterate_phdr(count_unloaded, &before);
    int result = next_dlclose()(handle);
    dl_iterate_phdr(count_unloaded, &after);
    if (after != before) {
        depot_begin_generation();
    }
    return result;
}

#include "lib/gc/base/basics.h"

#include "lib/os/memory.h"
#include "lib/os/process.h"

#include <stdlib.h>
#include <string.h>

void strata_gc_fatal(const char *problem) {
    strata_os_write_error("strata: ");
    strata_os_write_error(problem);
    strata_os_write_error("\n");
    abort();
}

bool strata_gc_copy_known(void *to, size_t known_bytes, const void *from, size_t bytes) {
    memset(to, 0, known_bytes);
    memcpy(to, from, size_min(bytes, known_bytes));
    for (size_t i = known_bytes; i < bytes; i++) {
        if (((const char *)from)[i] != 0) {
            return false;
        }
    }
    return true;
}

bool strata_gc_discard(char *start, char *end) {
    size_t page = strata_os_page_size();
    uintptr_t first = size_round_up((uintptr_t)start, page);
    uintptr_t last = (uintptr_t)end & ~(page - 1);
    return first < last && strata_os_discard((void *)first, last - first) &&
           first == (uintptr_t)start && last == (uintptr_t)end;
}

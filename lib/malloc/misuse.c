/* Diagnosing a bad pointer. The fast paths only decide that an address is not plainly a live
 * block; this file works out whether it is one after all, and if not, which mistake the program
 * has made. */
#include "lib/malloc/misuse.h"

#include "lib/malloc/arena/map.h"
#include "lib/malloc/pages/holes.h"
#include "lib/malloc/pages/recut.h"
#include "lib/os/checker.h"
#include "lib/os/process.h"

#include <stdio.h>
#include <stdlib.h>

uintptr_t strata_seal_secret;

void strata_misuse(const char *call, const void *address, const char *problem) {
    char message[200];
    snprintf(message, sizeof message, "strata: %s(%p): %s\n", call, address, problem);
    strata_os_write_error(message);
    abort();
}

void strata_misuse_damaged(const void *block) {
    char message[200];
    snprintf(message, sizeof message, "strata: block %p was written to after it was freed\n",
             block);
    strata_os_write_error(message);
    abort();
}

static const char already_free[] = "double free, or use of a freed block";
static const char inside[] = "invalid pointer: it points inside a block";
static const char unknown[] = "invalid pointer: not the start of a heap block, or freed already";

static const char *problem_in_page(const span *page, const void *block) {
    uint32_t offset = (uint32_t)((const char *)block - page->start);
    if (offset % page->block_size != 0) {
        return inside;
    }
    if (offset / page->block_size >= page->capacity) {
        return unknown;
    }
    bool is_free = (page_vacant(page) > 0 && strata_holes_is_vacant(page, offset)) ||
                   (page->former != NULL && strata_recut_is_blocked(page, offset)) ||
                   strata_block_is_sealed(block, strata_seal_key(page->size_class));
    return is_free ? already_free : NULL;
}

static const char *problem_with(map_entry entry, const span *found, const void *block) {
    if (found == NULL) {
        return unknown;
    }
    if ((entry & ENTRY_FREE) || found->kind == SPAN_SPARE) {
        return already_free;
    }
    if (found->kind == SPAN_PAGE) {
        return problem_in_page(found, block);
    }
    return block == found->start ? NULL : inside;
}

span *strata_span_of_live_block(const char *call, const void *block) {
    map_entry entry = map_get(block);
    span *home = home_of(entry, block);
    checker_pause();
    const char *problem = problem_with(entry, home, block);
    checker_resume();
    if (problem != NULL) {
        strata_misuse(call, block, problem);
    }
    return home;
}

#include "lib/gc/base/pager.h"

#include "lib/os/memory.h"
#include "lib/os/process.h"

/* So little is used so often that huge pages repay any price. */
#define ALWAYS_HUGE (32 * GC_MIB)

enum { DEAR_NANOSECONDS = 2000000 };

gc_pager strata_gc_pager_for(char *start) {
    return (gc_pager){.next = start + ALWAYS_HUGE};
}

void strata_gc_pager_note_cost(gc_pager *pager, uint64_t nanoseconds) {
    bool is_dear = nanoseconds > DEAR_NANOSECONDS;
    if (pager->huge_left > 0) {
        pager->huge_left--;
    } else if (pager->small_left == 0) {
        pager->small_left = is_dear ? PAGER_STRETCH : 0;
    } else if (is_dear) {
        pager->small_left = 0;
        pager->huge_left = PAGER_STRETCH / 4;
    } else {
        pager->small_left--;
    }
}

void strata_gc_pager_reach(gc_pager *pager, const char *end) {
    if (pager->next == NULL || end <= pager->next) {
        return;
    }
    pager->next = (char *)size_round_up((uintptr_t)end, GC_HUGE_PAGE);
    char *step = pager->next - GC_HUGE_PAGE;
    bool is_small = pager->small_left > 0;
    if (is_small) {
        strata_os_advise_huge(step, GC_HUGE_PAGE, false);
    }
    uint64_t before = strata_os_thread_nanoseconds();
    strata_os_populate(step, GC_HUGE_PAGE);
    strata_gc_pager_note_cost(pager, strata_os_thread_nanoseconds() - before);
    if (is_small) {
        strata_os_advise_huge(step, GC_HUGE_PAGE, true);
    }
}

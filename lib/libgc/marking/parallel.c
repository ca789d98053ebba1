/* Parallel marking, by work sharing. Each marker drains a stack of its own. One that sees another
 * without work, and none on offer, offers half of its stack. Marking is over when nobody is busy
 * and nothing is on offer, so a helper that wakes late delays no one. */
#include "lib/libgc/marking/parallel.h"

#include "lib/libgc/marking/mark.h"
#include "lib/libgc/settings.h"
#include "lib/libgc/statistics.h"
#include "lib/os/futex.h"
#include "lib/os/interrupt.h"
#include "lib/os/memory.h"
#include "lib/os/thread.h"

enum {
    USUAL_MOST_MARKERS = 8, /* more gain little, and cost the machine's other programs */
    MOST_MARKERS = 64,
    WORK_ALONE = 4096,         /* objects, before it pays to wake a helper */
    WORK_BETWEEN_OFFERS = 512, /* some microseconds, which is the most that an idle marker waits */
    OFFER_SLICES = 8,
    SPIN_NANOSECONDS = 50000, /* about what it costs to sleep and be woken */
    IDLE_SECONDS = 2,
};

#define LEAST_BYTES_FOR_HELPERS GC_MIB

static struct {
    strata_os_lock lock;
    gc_list offered;
    char *requested_page;
    pthread_t helpers[MOST_MARKERS];
    unsigned helper_count;
    unsigned busy_count; /* the collecting thread too */
    atomic_uint sleeper_count;
    atomic_bool wants_work; /* a marker is idle, and nothing is on offer */
    atomic_uint news;       /* changes with an offer or a request, and when marking is over */
} team = {.lock = STRATA_OS_UNLOCKED};

STRATA_THREAD_LOCAL bool boehm_is_helper;

/* As under libgc, a program that has one thread keeps one. */
static bool client_expects_helpers;

static unsigned wanted_helpers(void) {
    if (boehm_settings.marker_count == 0) {
        boehm_settings.marker_count = size_min(strata_os_processor_count(), USUAL_MOST_MARKERS);
    }
    return (unsigned)size_min(boehm_settings.marker_count, MOST_MARKERS) - 1;
}

/* ---- With the team's lock ---- */

static void note_demand(void) {
    bool wants_work = team.offered.count == 0 && team.busy_count <= team.helper_count;
    atomic_store_explicit(&team.wants_work, wants_work, memory_order_relaxed);
}

/* Lets go of the lock meanwhile. Returns false if `seconds` went by with no news. */
static bool await_news(unsigned seconds) {
    unsigned seen = atomic_load(&team.news);
    bool is_marking = team.busy_count > 0;
    strata_os_release(&team.lock);
    bool has_news = is_marking && strata_os_spin_while(&team.news, seen, SPIN_NANOSECONDS);
    if (!has_news) {
        atomic_fetch_add(&team.sleeper_count, 1);
        has_news = strata_os_sleep_while(&team.news, seen, seconds);
        atomic_fetch_sub(&team.sleeper_count, 1);
    }
    strata_os_acquire(&team.lock);
    return has_news;
}

static void leave_team(void) {
    unsigned place = 0;
    while (!pthread_equal(team.helpers[place], pthread_self())) {
        place++;
    }
    team.helpers[place] = team.helpers[--team.helper_count];
}

/* ---- Without it ---- */

static void spread_news(void) {
    atomic_fetch_add(&team.news, 1);
    if (atomic_load(&team.sleeper_count) > 0) {
        strata_os_wake_sleepers(&team.news);
    }
}

/* Entries deep in a stack stand for more work than recent ones, so each side gets every other
 * slice. Neighbours stay together, since their marks tend to share a cache line. */
static void offer_half(gc_list *stack) {
    strata_os_acquire(&team.lock);
    size_t slice = stack->count / OFFER_SLICES + 1;
    size_t kept = 0;
    for (size_t i = 0; i < stack->count; i++) {
        if (i / slice % 2 == 0) {
            list_push(&team.offered, stack->items[i]);
        } else {
            stack->items[kept++] = stack->items[i];
        }
    }
    stack->count = kept;
    note_demand();
    strata_os_release(&team.lock);
    spread_news();
}

/* Adds what is on offer to the marker's stack, and drains that. It is called, and returns, with
 * the team's lock. */
static void work(boehm_marker *marker) {
    strata_gc_list_take_all(&marker->base.stack, &team.offered);
    team.busy_count++;
    note_demand();
    strata_os_release(&team.lock);
    while (!boehm_drain(marker, WORK_BETWEEN_OFFERS)) {
        if (marker->base.stack.count > 1 &&
            atomic_load_explicit(&team.wants_work, memory_order_relaxed)) {
            offer_half(&marker->base.stack);
        }
    }
    strata_os_acquire(&team.lock);
    team.busy_count--;
    note_demand();
}

/* The client may be using the page by now, so each write is one that changes nothing. It is called,
 * and returns, with the team's lock. */
__attribute__((no_sanitize("thread"))) static void fetch_requested_page(void) {
    char *start = team.requested_page;
    size_t step = strata_os_page_size();
    team.requested_page = NULL;
    strata_os_release(&team.lock);
    for (size_t offset = 0; offset < FRAME_BYTES; offset += step) {
        char zero = 0;
        __atomic_compare_exchange_n((volatile char *)start + offset, &zero, 0, false,
                                    __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    }
    strata_os_acquire(&team.lock);
}

static void *help(void *unused) {
    boehm_marker marker = {0};
    boehm_is_helper = true;
    strata_os_acquire(&team.lock);
    while (team.offered.count > 0 || team.requested_page != NULL || await_news(IDLE_SECONDS)) {
        if (team.offered.count > 0) {
            boehm_ready_marker(&marker, team.helper_count == 1 ? ROLE_ONLY_HELPER : ROLE_HELPER);
            work(&marker);
            strata_gc_list_reset(&marker.base.stack);
            if (team.busy_count == 0) {
                spread_news();
            }
        } else if (team.requested_page != NULL) {
            fetch_requested_page();
        }
    }
    leave_team();
    strata_os_release(&team.lock);
    strata_gc_list_free(&marker.base.stack);
    return unused;
}

void boehm_summon_helpers(void) {
    size_t expected = GC_gc_no > 0 ? boehm_counts.survivors.scanned_bytes : boehm_counts.allocated;
    if (expected < LEAST_BYTES_FOR_HELPERS || !client_expects_helpers) {
        return;
    }
    unsigned wanted = wanted_helpers();
    if (wanted == 0 || !boehm_commit_helpers_marks()) {
        return;
    }
    strata_os_acquire(&team.lock);
    while (team.helper_count < wanted &&
           strata_os_start_quiet_thread(&team.helpers[team.helper_count], help)) {
        team.helper_count++;
    }
    strata_os_release(&team.lock);
}

void boehm_drain_with_helpers(void) {
    /* One long chain has nothing to share. */
    do {
        if (boehm_drain(&boehm_main_marker, WORK_ALONE)) {
            return;
        }
    } while (boehm_main_marker.base.stack.count == 1);
    strata_os_acquire(&team.lock);
    if (team.helper_count > 0 && boehm_commit_helpers_marks()) {
        /* The system may wake a thread on the waker's processor, and leave it there for longer than
         * marking takes. */
        strata_os_keep_aside(team.helpers, team.helper_count);
        boehm_ready_marker(&boehm_main_marker, ROLE_LEADER);
        work(&boehm_main_marker);
        while (team.offered.count > 0 || team.busy_count > 0) {
            if (team.offered.count > 0) {
                work(&boehm_main_marker);
            } else {
                await_news(0);
            }
        }
        boehm_ready_marker(&boehm_main_marker, ROLE_ALONE);
        STRATA_ASSERT(boehm_main_marker.base.stack.count == 0);
        boehm_merge_helpers_marks();
        strata_gc_list_reset(&team.offered);
    }
    strata_os_release(&team.lock);
    boehm_drain(&boehm_main_marker, SIZE_MAX);
}

bool boehm_has_helpers(void) {
    return GC_parallel > 0;
}

void boehm_request_page(char *start) {
    strata_os_acquire(&team.lock);
    if (team.helper_count > 0) {
        team.requested_page = start;
        strata_os_keep_aside(team.helpers, team.helper_count);
    }
    strata_os_release(&team.lock);
    spread_news();
}

void boehm_forget_helpers(void) {
    client_expects_helpers = false;
    GC_parallel = 0;
    team.requested_page = NULL;
    team.lock = (strata_os_lock)STRATA_OS_UNLOCKED;
    team.helper_count = 0;
    team.sleeper_count = 0;
}

void GC_start_mark_threads(void) {
    GC_init();
    boehm_lock();
    client_expects_helpers = true;
    GC_parallel = (int)wanted_helpers();
    boehm_unlock();
}

#include "lib/os/reserve.h"

#include "lib/os/memory.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/mman.h>

#define TIB ((size_t)1 << 40)

/* Half of x86-64's addresses. */
#define MOST_RESERVED_BYTES (64 * TIB)

/* One that is in use takes two of the 65,530 mappings that Linux allows a process by default. New
 * ones are refused a little earlier, which leaves those that exist room to start. */
enum { MOST_IN_USE = 28000, MOST_IN_USE_TO_RESERVE = 27000 };

/* Commitments grow by a sixteenth, so they are few, and in steps of this at least. */
enum { COMMIT_STEP = 64 << 10 };

static atomic_size_t in_use_count;
static atomic_size_t reserved_bytes;

static size_t round_up(size_t size, size_t unit) {
    return (size + unit - 1) & ~(unit - 1);
}

static char *map_unbacked(size_t size, int protection) {
    int saved = errno;
    char *start = mmap(NULL, size, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    errno = saved;
    if (start == MAP_FAILED) {
        return NULL;
    }
    strata_os_advise_huge(start, size, false);
    return start;
}

void *strata_os_map_stacks(size_t size) {
    return map_unbacked(size, PROT_READ | PROT_WRITE);
}

bool strata_os_reserve(strata_os_reservation *reservation, size_t size, size_t alignment) {
    if (in_use_count >= MOST_IN_USE_TO_RESERVE || size > MOST_RESERVED_BYTES ||
        reserved_bytes + size > MOST_RESERVED_BYTES) {
        return false;
    }
    size = round_up(size, strata_os_page_size());
    char *start = map_unbacked(size + alignment, PROT_NONE);
    if (start == NULL) {
        return false;
    }
    if (alignment > 0) {
        size_t before = -(uintptr_t)start & (alignment - 1);
        if (before > 0) {
            strata_os_unmap(start, before);
        }
        strata_os_unmap(start + before + size, alignment - before);
        start += before;
    }
    int saved = errno;
    madvise(start, size, MADV_DONTDUMP);
    errno = saved;
    *reservation = (strata_os_reservation){.start = start, .size = size};
    reserved_bytes += size;
    return true;
}

static bool commit_exactly(strata_os_reservation *reservation, size_t size) {
    char *start = reservation->start + reservation->committed;
    size_t added = size - reservation->committed;
    int protection = PROT_READ | PROT_WRITE | (reservation->holds_code ? PROT_EXEC : 0);
    int saved = errno;
    bool done = mprotect(start, added, protection) == 0;
    if (done) {
        madvise(start, added, MADV_DODUMP);
        in_use_count += reservation->committed == 0;
        reservation->committed = size;
    }
    errno = saved;
    return done;
}

bool strata_os_commit(strata_os_reservation *reservation, size_t size) {
    if (size <= reservation->committed || size > reservation->size) {
        return size <= reservation->committed;
    }
    if (reservation->committed == 0 && in_use_count >= MOST_IN_USE) {
        return false;
    }
    size_t page = strata_os_page_size();
    size_t ample = round_up(round_up(size + reservation->committed / 16, COMMIT_STEP), page);
    return commit_exactly(reservation, ample < reservation->size ? ample : reservation->size) ||
           commit_exactly(reservation, round_up(size, page));
}

void strata_os_unreserve(strata_os_reservation *reservation, size_t keep) {
    if (reservation->start == NULL) {
        return;
    }
    if (keep < reservation->size) {
        strata_os_unmap(reservation->start + keep, reservation->size - keep);
    }
    in_use_count -= reservation->committed > 0;
    reserved_bytes -= reservation->size;
    *reservation = (strata_os_reservation){0};
}

strata_os_reservation strata_os_split(strata_os_reservation *reservation, size_t offset) {
    strata_os_reservation rest = *reservation;
    rest.start += offset;
    rest.size -= offset;
    reservation->size = offset;
    return rest;
}

/* The first few are free. Then each takes a 256th of what is left of a budget, down to a floor. */
size_t strata_os_fair_reservation(void) {
    const size_t budget = 24 * TIB;
    const size_t floor = (size_t)4 << 30;
    size_t reserved = reserved_bytes;
    size_t portion = reserved < budget ? (budget - reserved) / 256 : 0;
    return reserved < TIB ? MOST_RESERVED_BYTES / 4 : portion > floor ? portion : floor;
}

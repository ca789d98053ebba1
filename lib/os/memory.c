#include "lib/os/memory.h"

#include <errno.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

size_t strata_os_page_size(void) {
    return (size_t)sysconf(_SC_PAGESIZE);
}

size_t strata_os_address_limit(void) {
    static const int resources[] = {RLIMIT_AS, RLIMIT_DATA};
    int saved = errno;
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < sizeof resources / sizeof *resources; i++) {
        struct rlimit limit;
        if (getrlimit(resources[i], &limit) == 0 && limit.rlim_cur < least) {
            least = (size_t)limit.rlim_cur;
        }
    }
    errno = saved;
    return least;
}

static char *map_anywhere(size_t size) {
    int saved = errno;
    void *start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    errno = saved;
    if (start == MAP_FAILED) {
        return NULL;
    }
    strata_os_advise_huge(start, size, false);
    return start;
}

void *strata_os_map(size_t size, size_t alignment) {
    size_t page = strata_os_page_size();
    if (alignment <= page) {
        return map_anywhere(size);
    }
    size_t slack = alignment - page;
    char *start = size <= SIZE_MAX - slack ? map_anywhere(size + slack) : NULL;
    if (start == NULL) {
        return NULL;
    }
    size_t before = -(uintptr_t)start & (alignment - 1);
    if (before > 0) {
        strata_os_unmap(start, before);
    }
    if (before < slack) {
        strata_os_unmap(start + before + size, slack - before);
    }
    return start + before;
}

bool strata_os_unmap(void *start, size_t size) {
    int saved = errno;
    bool done = munmap(start, size) == 0;
    errno = saved;
    return done;
}

void *strata_os_remap(void *start, size_t size, size_t new_size) {
    int saved = errno;
    void *moved = mremap(start, size, new_size, MREMAP_MAYMOVE);
    errno = saved;
    return moved == MAP_FAILED ? NULL : moved;
}

static bool advise(void *start, size_t size, int advice) {
    int saved = errno;
    bool done = madvise(start, size, advice) == 0;
    errno = saved;
    return done;
}

bool strata_os_discard(void *start, size_t size) {
    return advise(start, size, MADV_DONTNEED);
}

void strata_os_abandon(void *start, size_t size) {
    advise(start, size, MADV_FREE);
}

void strata_os_omit_from_cores(void *start, size_t size) {
    advise(start, size, MADV_DONTDUMP);
}

void strata_os_populate(void *start, size_t size) {
    enum { POPULATE_WRITE = 23 }; /* MADV_POPULATE_WRITE, which older headers lack */
    advise(start, size, POPULATE_WRITE);
}

void strata_os_advise_huge(void *start, size_t size, bool wanted) {
    advise(start, size, wanted ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
}

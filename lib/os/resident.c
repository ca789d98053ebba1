#include "lib/os/resident.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PAGES_PER_CALL = 512 };

static size_t count_resident(char *start, size_t pages, size_t page_size) {
    unsigned char states[PAGES_PER_CALL];
    if (mincore(start, pages * page_size, states) != 0) {
        return 0;
    }
    size_t count = 0;
    for (size_t i = 0; i < pages; i++) {
        count += states[i] & 1;
    }
    return count;
}

size_t strata_os_resident_bytes(char *start, size_t size) {
    int saved = errno;
    size_t page_size = (size_t)sysconf(_SC_PAGESIZE);
    size_t pages = size / page_size;
    size_t count = 0;
    for (size_t done = 0; done < pages; done += PAGES_PER_CALL) {
        size_t batch = pages - done < PAGES_PER_CALL ? pages - done : PAGES_PER_CALL;
        count += count_resident(start + done * page_size, batch, page_size);
    }
    errno = saved;
    return count * page_size;
}

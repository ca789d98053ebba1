#include "lib/os/reserve.h"

#include "lib/os/memory.h"

#include <errno.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/sysinfo.h>

size_t strata_os_memory_bytes(void) {
    int saved = errno;
    struct sysinfo machine;
    bool is_known = sysinfo(&machine) == 0;
    errno = saved;
    return is_known ? (machine.totalram + machine.totalswap) * machine.mem_unit : (size_t)1 << 36;
}

void *strata_os_reserve(size_t size, size_t alignment) {
    int saved = errno;
    char *start = mmap(NULL, size + alignment, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    errno = saved;
    if (start == MAP_FAILED) {
        return NULL;
    }
    if (alignment == 0) {
        return start;
    }
    size_t before = -(uintptr_t)start & (alignment - 1);
    if (before > 0) {
        strata_os_unmap(start, before);
    }
    strata_os_unmap(start + before + size, alignment - before);
    return start + before;
}

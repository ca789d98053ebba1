#include "lib/os/capacity.h"

#include "lib/os/process.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysinfo.h>
#include <unistd.h>

enum { PATH_BYTES = 1024, LISTING_BYTES = 4096 };

/* Version 1 writes "no limit" as a number near 2^63. */
#define NO_LIMIT_FROM ((size_t)1 << 60)

#define LIMIT_KEPT_NANOSECONDS UINT64_C(1000000000)

/* Left for the program's code and stacks. */
#define PROGRAM_BYTES ((size_t)8 << 20)

size_t strata_os_memory_bytes(void) {
    int saved = errno;
    struct sysinfo machine;
    bool is_known = sysinfo(&machine) == 0;
    errno = saved;
    return is_known ? (machine.totalram + machine.totalswap) * machine.mem_unit : (size_t)1 << 36;
}

/* A file that cannot be read is empty. */
static void read_text(const char *path, char *text, size_t capacity) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t length = file >= 0 ? read(file, text, capacity - 1) : 0;
    text[length > 0 ? length : 0] = '\0';
    if (file >= 0) {
        close(file);
    }
}

/* A container often sees its own group at the top of the hierarchy, and not under the name that
 * /proc gives. Going up reaches it in either case. */
static size_t lowest_limit(const char *root, const char *hierarchy, const char *group,
                           const char *file) {
    size_t lowest = SIZE_MAX;
    for (int length = (int)strcspn(group, "\n"); length >= 0; length--) {
        if (length > 0 && group[length] != '/' && group[length] != '\n' && group[length] != '\0') {
            continue;
        }
        char path[PATH_BYTES];
        char text[32];
        snprintf(path, sizeof path, "%s%s%.*s/%s", root, hierarchy, length, group, file);
        read_text(path, text, sizeof text);
        size_t limit = strtoul(text, NULL, 10); /* 0 for "max" */
        if (limit > 0 && limit < NO_LIMIT_FROM && limit < lowest) {
            lowest = limit;
        }
    }
    return lowest;
}

/* Lines of the listing are NUMBER:CONTROLLERS:GROUP. Version 2 names no controllers. */
static const char *group_after(const char *listing, const char *controllers) {
    const char *found = strstr(listing, controllers);
    return found != NULL ? found + strlen(controllers) : "";
}

size_t strata_os_container_limit(const char *root) {
    int saved = errno;
    char path[PATH_BYTES];
    char listing[LISTING_BYTES];
    snprintf(path, sizeof path, "%s/proc/self/cgroup", root);
    read_text(path, listing, sizeof listing);
    size_t first = lowest_limit(root, "/sys/fs/cgroup/memory", group_after(listing, ":memory:"),
                                "memory.limit_in_bytes");
    size_t second = lowest_limit(root, "/sys/fs/cgroup", group_after(listing, "0::"), "memory.max");
    errno = saved;
    return first < second ? first : second;
}

/* Reading the limit opens a file for each level of the hierarchy, which is too slow for a program
 * that makes many heaps. A limit may be changed while the program runs, so it is not kept for good.
 */
static size_t recent_container_limit(void) {
    static _Atomic uint64_t expiry;
    static atomic_size_t limit;
    uint64_t now = strata_os_nanoseconds();
    if (now >= expiry) {
        limit = strata_os_container_limit("");
        expiry = now + LIMIT_KEPT_NANOSECONDS;
    }
    return limit;
}

size_t strata_os_container_room(void) {
    size_t limit = recent_container_limit();
    if (limit == SIZE_MAX) {
        return SIZE_MAX;
    }
    size_t portion = limit - limit / 8;
    return portion > 2 * PROGRAM_BYTES ? portion - PROGRAM_BYTES : portion / 2;
}

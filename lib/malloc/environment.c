#include "lib/malloc/environment.h"

#include "lib/os/process.h"

#include <strata/malloc.h>
#include <string.h>

_Atomic bool strata_huge_pages_refused;

static bool statistics_wanted;

static bool is_on(const char *name, bool otherwise) {
    const char *setting = strata_os_setting(name);
    return setting == NULL ? otherwise : strcmp(setting, "0") != 0;
}

/* They are read once, because the environment is not safe to read while a thread changes it. */
static __attribute__((constructor)) void read_environment(void) {
    strata_huge_pages_refused = !is_on("STRATA_MALLOC_HUGE_PAGES", true);
    statistics_wanted = is_on("STRATA_MALLOC_STATS", false);
}

static __attribute__((destructor)) void print_at_exit(void) {
    if (statistics_wanted) {
        strata_malloc_print_statistics();
    }
}

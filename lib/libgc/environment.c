/* The GC_* environment variables. */
#include "lib/libgc/settings.h"
#include "lib/os/log_file.h"
#include "lib/os/process.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static bool is_set(const char *name) {
    return strata_os_setting(name) != NULL;
}

/* Digits, and then K, M or G if wanted. */
static bool parse_number(const char *text, size_t *number) {
    static const char units[] = "KMG";
    char *end = NULL;
    errno = 0;
    *number = strtoul(text, &end, 10);
    if (!isdigit((unsigned char)*text) || errno != 0) {
        return false;
    }
    if (*end == '\0') {
        return true;
    }
    const char *unit = strchr(units, toupper((unsigned char)*end));
    return unit != NULL && end[1] == '\0' &&
           !__builtin_mul_overflow(*number, GC_KIB << 10 * (unit - units), number);
}

static size_t number_or(const char *name, size_t least, size_t otherwise) {
    const char *text = strata_os_setting(name);
    size_t number = 0;
    if (text == NULL) {
        return otherwise;
    }
    if (!parse_number(text, &number) || number < least) {
        GC_err_printf("GC Warning: %s=%s is ignored: it is not a number from %zu up\n", name, text,
                      least);
        return otherwise;
    }
    return number;
}

static void open_log(void) {
    const char *path = strata_os_setting("GC_LOG_FILE");
    if (path == NULL) {
        return;
    }
    int descriptor = strata_os_open_log(path);
    if (descriptor < 0) {
        GC_err_printf("GC Warning: GC_LOG_FILE=%s is ignored: %s\n", path, strerror(errno));
    } else {
        boehm_settings.log_descriptor = descriptor;
    }
}

void boehm_read_environment(void) {
    boehm_options *settings = &boehm_settings;
    open_log();
    settings->prints_statistics = is_set("GC_PRINT_STATS") || is_set("GC_PRINT_VERBOSE_STATS");
    settings->dumps_regularly = is_set("GC_DUMP_REGULARLY");
    settings->aborts_on_leak = is_set("GC_ABORT_ON_LEAK");
    GC_find_leak |= is_set("GC_FIND_LEAK");
    GC_all_interior_pointers |= is_set("GC_ALL_INTERIOR_POINTERS");
    GC_dont_gc += is_set("GC_DONT_GC");

    settings->initial_heap_bytes = number_or("GC_INITIAL_HEAP_SIZE", 1, 0);
    settings->most_heap_bytes = number_or("GC_MAXIMUM_HEAP_SIZE", 1, settings->most_heap_bytes);
    GC_free_space_divisor = number_or("GC_FREE_SPACE_DIVISOR", 1, GC_free_space_divisor);
    settings->never_shrinks = number_or("GC_UNMAP_THRESHOLD", 0, 1) == 0;
    settings->unmaps_on_request =
        number_or("GC_FORCE_UNMAP_ON_GCOLLECT", 0, settings->unmaps_on_request != 0) != 0;

    size_t markers = settings->marker_count;
    markers = number_or("GC_MARKERS", 1, markers != 0 ? markers : number_or("GC_NPROCS", 1, 0));
    settings->marker_count = (unsigned)size_min(markers, UINT_MAX);
}

#include "c/runtime/functions.h"

#include <string.h>

static const c_function functions[] = {
    /* Memory. */
    {"memcpy", {C_COPIES_BYTES, C_READS_BYTES}, 2},
    {"memmove", {C_COPIES_BYTES, C_READS_BYTES}, 2},
    {"mempcpy", {C_COPIES_BYTES, C_READS_BYTES}, 2},
    {"memset", {C_WRITES_BYTES}, 2},
    {"bzero", {C_WRITES_BYTES}, 1},
    {"memcmp", {C_READS_BYTES, C_READS_BYTES}, 2},
    {"qsort", {C_SORTS_ITEMS}, 2},
    {"qsort_r", {C_SORTS_ITEMS}, 2},

    /* Strings. */
    {"strcpy", {C_WRITES_TEXT, C_READS_TEXT}, 0},
    {"stpcpy", {C_WRITES_TEXT, C_READS_TEXT}, 0},
    {"strncpy", {C_WRITES_BYTES, C_READS_SOME_TEXT}, 2},
    {"strcat", {C_APPENDS_TEXT, C_READS_TEXT}, 0},
    {"strncat", {C_APPENDS_TEXT, C_READS_SOME_TEXT}, 2},
    {"strlen", {C_READS_TEXT}, 0},
    {"strnlen", {C_READS_SOME_TEXT}, 1},
    {"strcmp", {C_READS_TEXT, C_READS_TEXT}, 0},
    {"strcasecmp", {C_READS_TEXT, C_READS_TEXT}, 0},
    {"strncmp", {C_READS_SOME_TEXT, C_READS_SOME_TEXT}, 2},
    {"strncasecmp", {C_READS_SOME_TEXT, C_READS_SOME_TEXT}, 2},
    {"strchr", {C_READS_TEXT}, 0},
    {"strrchr", {C_READS_TEXT}, 0},
    {"strstr", {C_READS_TEXT, C_READS_TEXT}, 0},
    {"strspn", {C_READS_TEXT, C_READS_TEXT}, 0},
    {"strcspn", {C_READS_TEXT, C_READS_TEXT}, 0},
    {"strpbrk", {C_READS_TEXT, C_READS_TEXT}, 0},
    {"strtok", {C_SPLITS_TEXT, C_READS_TEXT}, 0},
    {"strtok_r", {C_SPLITS_TEXT, C_READS_TEXT, C_WRITES_POINTER}, 0},
    {"strdup", {C_READS_TEXT}, 0},
    {"strndup", {C_READS_SOME_TEXT}, 1},
    {"atoi", {C_READS_TEXT}, 0},
    {"atol", {C_READS_TEXT}, 0},
    {"atof", {C_READS_TEXT}, 0},
    {"strtol", {C_READS_TEXT, C_WRITES_POINTER}, 0},
    {"strtoul", {C_READS_TEXT, C_WRITES_POINTER}, 0},
    {"strtoll", {C_READS_TEXT, C_WRITES_POINTER}, 0},
    {"strtoull", {C_READS_TEXT, C_WRITES_POINTER}, 0},
    {"strtod", {C_READS_TEXT, C_WRITES_POINTER}, 0},
    {"strtof", {C_READS_TEXT, C_WRITES_POINTER}, 0},

    /* Output. */
    {"printf", {C_PRINTS}, 0},
    {"fprintf", {C_IGNORES, C_PRINTS}, 0},
    {"sprintf", {C_WRITES_TEXT, C_PRINTS}, 0},
    {"snprintf", {C_WRITES_SOME_TEXT, C_IGNORES, C_PRINTS}, 1},
    {"asprintf", {C_IGNORES, C_PRINTS}, 0},
    {"vsprintf", {C_WRITES_TEXT, C_READS_TEXT}, 0},
    {"vsnprintf", {C_WRITES_SOME_TEXT, C_IGNORES, C_READS_TEXT}, 1},
    {"puts", {C_READS_TEXT}, 0},
    {"fputs", {C_READS_TEXT}, 0},
    {"perror", {C_IGNORES}, 0},
    {"fwrite", {C_READS_ITEMS}, 2},
    {"write", {C_IGNORES, C_READS_BYTES}, 2},

    /* Input. */
    {"scanf", {C_SCANS}, 0},
    {"fscanf", {C_IGNORES, C_SCANS}, 0},
    {"sscanf", {C_READS_TEXT, C_SCANS}, 0},
    {"fgets", {C_WRITES_TEXT_IF_RESULT}, 0},
    {"gets", {C_WRITES_TEXT_IF_RESULT}, 0},
    {"fread", {C_WRITES_RESULT_ITEMS}, 2},
    {"read", {C_IGNORES, C_WRITES_RESULT_BYTES}, 0},
    {"fopen", {C_READS_TEXT, C_READS_TEXT}, 0},
};

/* These write nothing of the program's, or record what they write by themselves. */
static const char *const harmless_names[] = {
    "malloc",         "calloc",  "realloc",  "reallocarray", "free",
    "posix_memalign", "getline", "getdelim", "vasprintf",    "memchr",
    "bsearch",        "vprintf", "vfprintf", "longjmp",      "siglongjmp"};

static const char *const keeping_names[] = {"putenv",    "tsearch",    "hsearch",
                                            "hsearch_r", "on_exit",    "pthread_setspecific",
                                            "fmemopen",  "fopencookie"};

const c_function c_unknown_function = {"", {C_IGNORES}, 0};
const c_function c_keeping_function = {"", {C_IGNORES}, 0};

static bool is_among(const char *name, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (strcmp(names[i], name) == 0) {
            return true;
        }
    }
    return false;
}

const c_function *c_function_named(const char *name) {
    static const c_function harmless = {"", {C_IGNORES}, 0};
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
        if (strcmp(functions[i].name, name) == 0) {
            return &functions[i];
        }
    }
    if (is_among(name, harmless_names, sizeof harmless_names / sizeof *harmless_names)) {
        return &harmless;
    }
    return is_among(name, keeping_names, sizeof keeping_names / sizeof *keeping_names)
               ? &c_keeping_function
               : &c_unknown_function;
}

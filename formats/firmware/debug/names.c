#include "formats/firmware/debug/names.h"

#include <libiberty/demangle.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static const char *demangle(const char *symbol, int options, text_pool *pool) {
    char *text = strncmp(symbol, "_Z", 2) == 0 ? cplus_demangle_v3(symbol, options) : NULL;
    const char *kept = text != NULL ? pool_copy(pool, text) : symbol;
    free(text);
    return kept;
}

const char *demangled(const char *symbol, text_pool *pool) {
    return demangle(symbol, DMGL_PARAMS | DMGL_ANSI, pool);
}

const char *source_name(const char *symbol, text_pool *pool) {
    const char *dot = strchr(symbol, '.');
    bool is_clone = dot != NULL && dot != symbol;
    return demangle(is_clone ? pool_copy_part(pool, symbol, (size_t)(dot - symbol)) : symbol,
                    DMGL_ANSI, pool);
}

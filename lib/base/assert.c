#include "lib/base/assert.h"

#include "lib/os/process.h"

#include <stdlib.h>

void strata_assertion_failed(const char *message) {
    strata_os_write_error(message);
    abort();
}

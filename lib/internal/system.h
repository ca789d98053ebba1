/* For strata's own tools, and not installed: memory, locks and clocks that never call malloc,
 * the rules for unwinding, and the requests to Valgrind and AddressSanitizer. */
#ifndef LIB_INTERNAL_SYSTEM_H
#define LIB_INTERNAL_SYSTEM_H

#include "lib/os/cfi.h"
#include "lib/os/checker.h"
#include "lib/os/memory.h"
#include "lib/os/process.h"
#include "lib/os/thread.h"

#endif

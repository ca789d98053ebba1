/* For strata's own tools, and not installed: writing a trace, and the ring that carries it from a
 * traced program to the command. */
#ifndef LIB_INTERNAL_TRACING_H
#define LIB_INTERNAL_TRACING_H

#include "lib/trace/allocators.h"
#include "lib/trace/ring.h"
#include "lib/trace/writer.h"

#endif

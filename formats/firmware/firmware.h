/* What a linked Cortex-M program adds to its `.ci` files. */
#ifndef FORMATS_FIRMWARE_FIRMWARE_H
#define FORMATS_FIRMWARE_FIRMWARE_H

#include "formats/calls/routines.h"

typedef struct firmware_facts {
    ptrdiff_t entry; /* the routine that the program starts in, or NO_SUCH_ROUTINE */
    bool uses_fpu;
} firmware_facts;

/* Replaces the table's routines by those that were linked. Each has the larger of the frames that
 * the compiler and its code give, and the calls of both. */
bool read_firmware(routine_table *table, const char *path, firmware_facts *facts);

#endif

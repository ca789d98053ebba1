/* Finds a function's frame by abstract interpretation: it follows every path through the machine
 * code until what it knows at each block stops changing. */
#ifndef FORMATS_FIRMWARE_CODE_WALK_H
#define FORMATS_FIRMWARE_CODE_WALK_H

#include "formats/firmware/code/program.h"

/* Returns false, having added to the function's likely callees, if those must be walked first. */
bool walk_function(program *read, size_t index);

/* Walks a function again, to get the registers at each instruction. Release the frame. */
frame sample_function(program *read, size_t index);

#endif

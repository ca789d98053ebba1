/* Joins DWARF's variables to the walk's values, by where each variable is said to lie. */
#ifndef FORMATS_FIRMWARE_DEBUG_LOCATIONS_H
#define FORMATS_FIRMWARE_DEBUG_LOCATIONS_H

#include "formats/firmware/code/program.h"

/* sample_function's frame, with its samples in order of address. Release it. */
frame sorted_samples(program *read, size_t index);

/* The registers before an instruction, or null. */
const value *registers_at(const frame *sampled, uint32_t address);

/* Each value that a variable is known to have, and from where, in DWARF's order. `start` is where
 * its scope begins. An stb_ds array. */
frame_use *values_of_variable(const frame *sampled, Dwarf_Die *variable, uint32_t start);

/* A variable lies there in memory while the instructions from `start` up to `end` run. */
typedef struct frame_place {
    value place;
    uint32_t start, end;
} frame_place;

/* An stb_ds array. `registers` are those at some call. */
frame_place *places_of_variable(const frame *sampled, Dwarf_Die *variable, Dwarf_Die *host,
                                const value *registers);

#endif

/* Record layout: where each field of a record lies.
 *
 * A record is built by appending its fields in order and then finishing it, which gives the
 * offsets that a C compiler gives a struct. Sizes and alignments are the caller's, so any target
 * can be described. Each call returns false, and changes nothing, when an alignment is not a power
 * of two or a size would pass 2^64 - 1. */
#ifndef STRATA_LAYOUT_H
#define STRATA_LAYOUT_H

#include <stdbool.h>
#include <stdint.h>
#include <strata/api.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The room that a value needs, in bytes. An empty record is {0, 1}. */
typedef struct strata_extent {
    uint64_t size;
    uint64_t alignment;
} strata_extent;

/* Places `field` after all that `record` holds, and stores where in `offset`. */
STRATA_API bool strata_layout_append(strata_extent *record, strata_extent field, uint64_t *offset);

/* Makes `area` large enough to hold `variant` at offset 0, as a C union does. */
STRATA_API bool strata_layout_overlay(strata_extent *area, strata_extent variant);

/* Pads the end of `record`, so that each element of an array of it is aligned. */
STRATA_API bool strata_layout_finish(strata_extent *record);

/* Turns `element` into an array of `count` of it. */
STRATA_API bool strata_layout_repeat(strata_extent *element, uint64_t count);

#ifdef __cplusplus
}
#endif

#endif

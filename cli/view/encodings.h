/* Tells the page how to read each source file. */
#ifndef CLI_VIEW_ENCODINGS_H
#define CLI_VIEW_ENCODINGS_H

#include "pascal/compiler.h"

#include <jansson.h>

/* Returns false after printing which one a page cannot show. */
bool can_show_encodings(const pascal_outcome *compiled);

/* A JSON list with an item for each file: the label of a TextDecoder, or for an encoding of single
 * bytes their 256 code points, since browsers lack those of DOS. */
json_t *describe_encodings(const pascal_outcome *compiled);

#endif

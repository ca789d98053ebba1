/* The events with which a trace starts, and which say what the program is. */
#ifndef MODEL_DESCRIPTION_H
#define MODEL_DESCRIPTION_H

#include "model/schema.h"

#include <stddef.h>

/* An event whose numbers are followed by a text, unless that is null. */
void model_record_text(model_event kind, const uint64_t *numbers, size_t count, const char *text);

/* The options, the source and the tables. */
void model_record_description(void);

/* Where the executable's code, constants and static data lie. */
void model_record_segments(void);

#endif

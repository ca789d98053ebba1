/* The work list of a breadth-first search through objects and lasting records. One search runs at
 * a time, and takes each extent once. */
#ifndef MODEL_AT_QUEUE_H
#define MODEL_AT_QUEUE_H

#include "model/run/extents.h"

void model_start_search(void);
void model_enqueue(model_extent *extent);
/* Null when there are no more. */
model_extent *model_dequeue(void);
bool model_was_queued(const model_extent *extent);

#endif

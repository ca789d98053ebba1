/* The passes up to the plan, for whatever reads a plan. */
#ifndef PASCAL_PASSES_H
#define PASCAL_PASSES_H

#include "pascal/base/compilation.h"
#include "pascal/compiler.h"

/* The job and all that it points to last until the reader returns. */
typedef void plan_reader(compilation *job, void *context);

/* Calls `read` with the planned program, or prints its errors and returns false. */
bool pascal_plan(const pascal_source *source, const pascal_options *options, plan_reader *read,
                 void *context);

/* reading.c: the first two passes, in the dialect that the program turns out to be in. */
bool read_program(compilation *job, const pascal_source *source);
void release_job(compilation *job);

#endif

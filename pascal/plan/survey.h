/* What a program does with addresses, found by one walk over its typed tree before any storage is
 * planned. It decides whether the program needs the checks of runtime/heap/extent.h, and where.
 *
 * ADDRESSED: a pointer may come to lead into this variable, or an untyped parameter to name it. It
 *            is an extent while it lives. A parameter that is a reference finds its argument's
 *            extent on entry, so all that is passed to it is ADDRESSED too.
 * PARTIAL:   a parameter whose argument may be smaller than its type: an untyped one, or an array
 *            that lies in a block from getmem. Each use of it is checked against the extent. */
#ifndef PASCAL_PLAN_SURVEY_H
#define PASCAL_PLAN_SURVEY_H

#include "pascal/plan/plan.h"

void survey_program(compilation *job);

/* Marks the slots as ADDRESSED and PARTIAL, and gives each a slot for its tag. */
void plan_extents(compilation *job);

/* The entire variable, the `^` or the counted value's element that an access is part of. */
const expression *access_root(const expression *node);

/* Whether programs make a block smaller than this type on purpose, and use only its start. */
bool is_open_ended(const type *of);

/* storage.c */
void add_tag(compilation *job, slot *variable);

/* view.c. Notes the types that a collected object may be seen as, once all routines are lowered. */
void plan_views(compilation *job);

#endif

/* Finds the types of the values in a program's file. Each gives null after printing an error. */
#ifndef PASCAL_UPGRADE_ELEMENTS_H
#define PASCAL_UPGRADE_ELEMENTS_H

#include "pascal/plan/planner.h"

/* `word` names a type, a type of file or a file variable. */
type *element_named(compilation *job, const char *word);

/* The one type that all of the program's typed files hold. */
type *only_element(compilation *job);

#endif

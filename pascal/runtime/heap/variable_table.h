/* Finds the live variable or constant around any address, among those that pointers may lead to.
 *
 * A hash table, by size class and address. A variable of class n is smaller than 2^n bytes, and is
 * filed under the cell of that size where it starts. So for each class in use, a search tries the
 * address's own cell and the one before. */
#ifndef PASCAL_RUNTIME_HEAP_VARIABLE_TABLE_H
#define PASCAL_RUNTIME_HEAP_VARIABLE_TABLE_H

#include "pascal/runtime/heap/extent.h"

/* With a tag, a pointer to a variable's end finds it too. Null for none. */
const pas_variable *pas_variable_around(pas_pointer pointer);

/* The live variable with the pointer's tag that lies nearest to it, or null. Slow. */
const pas_variable *pas_nearest_variable(pas_pointer pointer);

#endif

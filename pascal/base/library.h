/* The units that are built in, as Pascal text.
 *
 * A unit NAME has its types and constants in library/NAME.pas, and may continue in the files under
 * library/NAME/. Such a continuation is read only if the program mentions a routine or variable
 * that it declares, so that a program pays for the parts that it uses. Those directly in system/
 * are the exception: the compiler makes calls of their routines by itself. */
#ifndef PASCAL_BASE_LIBRARY_H
#define PASCAL_BASE_LIBRARY_H

#include "pascal/base/compilation.h"

/* The name of a file, such as "sysutils/paths", that continues the unit `called` and that the text
 * read so far needs; null once all such are read. */
const char *needed_continuation(compilation *job, const char *called);

/* The names of the built-in units that a program may want to list, with commas between. */
const char *list_library_units(compilation *job);

/* Tells `visit` each name, in lower case, that a built-in unit's interface declares, read or not.
 * It leaves out the values of enumerations. `file` is the unit's name, up to any slash. */
typedef void library_visitor(void *context, const char *file, const char *word);
void visit_library_names(library_visitor *visit, void *context);

#endif

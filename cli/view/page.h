/* What every page with a script starts with. */
#ifndef CLI_VIEW_PAGE_H
#define CLI_VIEW_PAGE_H

#include "cli/embedded.h"

#include <stdio.h>

/* Writes the head, with the styles and an import map of the modules, and opens the body. */
void put_page_code(FILE *out, const embedded_file *styles, const embedded_file *modules);

#endif

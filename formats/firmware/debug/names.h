/* Symbols as the source spells them. Each returns its argument, or a string in the pool. */
#ifndef FORMATS_FIRMWARE_DEBUG_NAMES_H
#define FORMATS_FIRMWARE_DEBUG_NAMES_H

#include "support/text_pool.h"

/* "uart::send(char)" */
const char *demangled(const char *symbol, text_pool *pool);

/* "uart::send", and "parse" for a clone such as parse.constprop.0. */
const char *source_name(const char *symbol, text_pool *pool);

#endif

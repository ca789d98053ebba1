/* The one text that the run time's routines build their results in. It lasts until the next. */
#ifndef PASCAL_RUNTIME_VALUES_SCRATCH_H
#define PASCAL_RUNTIME_VALUES_SCRATCH_H

#include "pascal/runtime/values/text.h"

void pas_scratch_start(void);
/* Adds so many characters, for the caller to fill in. */
char *pas_scratch_extend(size_t count);
void pas_scratch_add(pas_text text);
void pas_scratch_add_words(const char *words);
/* Does nothing where `count` is not positive. */
void pas_scratch_repeat(char character, int64_t count);
/* Puts copies of a character before the text from `position` on. */
void pas_scratch_insert(int64_t position, char character, int64_t count);
/* A null follows it. */
pas_text pas_scratch_text(void);

#endif

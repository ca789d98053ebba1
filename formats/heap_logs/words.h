/* The words of one line of a text log. Each reader takes the next word only if it is of its kind.
 */
#ifndef FORMATS_HEAP_LOGS_WORDS_H
#define FORMATS_HEAP_LOGS_WORDS_H

#include <stdbool.h>
#include <stdint.h>

/* In any letter case. */
bool take_word(const char **text, const char *word);

/* Decimal, or hexadecimal after 0x. */
bool take_number(const char **text, uint64_t *number);

/* Hexadecimal with or without 0x; "(nil)", "(null)" and "null" are 0. */
bool take_hexadecimal(const char **text, uint64_t *number);

bool is_blank(const char *text);

#endif

/* Bytes to text, by iconv. An encoding is always named, and never guessed. */
#ifndef SUPPORT_ENCODING_H
#define SUPPORT_ENCODING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define DEFAULT_ENCODING "UTF-8"

enum { ENCODING_NAME_BYTES = 32, LONGEST_CHARACTER_BYTES = 4 };

/* Stores iconv's name for an encoding that is spelt as iconv or Free Pascal spells it, such as gbk,
 * utf8, cp1252, 936 or 8859-1. False if there is none, or if it does not extend ASCII. */
bool find_encoding(const char *spelling, char name[ENCODING_NAME_BYTES]);

/* Stores up to `*count` code points, and their number in `*count`. Returns how many of the bytes
 * that took: it stops at one that is not valid. */
size_t decode(const char *encoding, const char *bytes, size_t length, uint32_t *codes,
              size_t *count);

/* The length of the longest start of the bytes that is valid text. */
size_t valid_length(const char *encoding, const char *bytes, size_t length);

/* Whether no character takes more than one byte. */
bool has_single_bytes(const char *encoding);

/* The columns that UTF-8 text takes on a terminal. A byte that is not UTF-8 takes one. */
size_t terminal_width(const char *text, size_t length);

#endif

/* The characters of the source. Its bytes pass through to the program as they are; an encoding
 * matters only for wide strings, for the viewer, for messages, and where half of a character looks
 * like a comment's brace.
 *
 * A file's encoding is its {$codepage}, or UTF-8 after a byte order mark, or else the {$codepage}
 * of the file that uses or includes it, or --encoding, or UTF-8. */
#ifndef PASCAL_BASE_ENCODING_H
#define PASCAL_BASE_ENCODING_H

#include "pascal/base/compilation.h"

typedef struct source_character {
    uint32_t code;
    uint32_t bytes; /* 1 for a byte that is not valid */
    bool is_valid;
} source_character;

/* Starts the record of a file that is not built in. `asking` is the offset of what names it. */
void add_file_encoding(compilation *job, span text, bool has_byte_order_mark, uint32_t asking);

/* Obeys {$codepage SPELLING}, for the whole of the file that holds `where`. */
void set_codepage(compilation *job, span where, const char *spelling);

const char *encoding_at(const compilation *job, uint32_t offset);

/* Whether a byte order mark, {$codepage} or --encoding names it. */
bool is_encoding_named(const compilation *job, uint32_t offset);

source_character character_at(const compilation *job, uint32_t offset);

/* The bytes of the literal at `where` as UTF-16, in the arena and followed by a zero. If they are
 * not valid, reports that and returns null. */
const uint16_t *literal_as_utf16(compilation *job, span where, const char *bytes, uint32_t length,
                                 uint32_t *unit_count);

/* What one byte means in the encoding that is named at `offset`; otherwise its own number. */
uint32_t byte_as_character(const compilation *job, uint32_t offset, char byte);

/* Whether all of the file that holds `offset` is valid in its encoding. */
bool is_valid_text(compilation *job, uint32_t offset);

/* For whatever shows the source. Reports the first byte of each file that is not valid. */
bool require_valid_text(compilation *job);

/* After errors: notes a brace that may be half of a character in some other encoding. */
void note_suspect_brace(compilation *job);

#define ENCODING_ADVICE "name the file's encoding, as in --encoding=gbk or {$codepage cp1252}"

#endif

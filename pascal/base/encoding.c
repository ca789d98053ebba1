#include "pascal/base/encoding.h"
#include "pascal/compiler.h"

#include "pascal/runtime/control/excerpt.h"
#include "support/encoding.h"

#include <stb/stb_ds.h>
#include <string.h>

enum { FIRST_SUPPLEMENTARY = 0x10000, HIGH_SURROGATE = 0xD800, LOW_SURROGATE = 0xDC00 };

/* Null in a built-in unit. The files lie in the order of their offsets. */
static file_encoding *file_at(const compilation *job, uint32_t offset) {
    size_t low = 0;
    for (size_t high = arrlenu(job->encodings); high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(job->encodings[middle].text.start <= offset ? &low : &high) = middle;
    }
    return offset <= job->encodings[low].text.end ? &job->encodings[low] : NULL;
}

void add_file_encoding(compilation *job, span text, bool has_byte_order_mark, uint32_t asking) {
    const file_encoding *asker = job->encodings != NULL ? file_at(job, asking) : NULL;
    file_encoding added = {.text = text};
    if (asker != NULL) {
        added.inherited = asker->inherited;
    } else if (job->options->encoding[0] != '\0') {
        added.inherited = job->options->encoding;
    }
    added.name = has_byte_order_mark ? DEFAULT_ENCODING : added.inherited;
    arrput(job->encodings, added);
}

void set_codepage(compilation *job, span where, const char *spelling) {
    char *name = arena_allocate(&job->memory, ENCODING_NAME_BYTES);
    file_encoding *file = file_at(job, where.start);
    if (!find_encoding(spelling, name)) {
        report(job, where,
               "this is no code page that extends ASCII; try utf8, cp1252 or cp936, or see "
               "'iconv --list'");
    } else if (file != NULL) {
        file->is_checked &= strcmp(name, encoding_at(job, where.start)) == 0;
        file->name = file->inherited = name;
    }
}

bool is_encoding_named(const compilation *job, uint32_t offset) {
    const file_encoding *file = file_at(job, offset);
    return file != NULL && file->name != NULL;
}

const char *encoding_at(const compilation *job, uint32_t offset) {
    return is_encoding_named(job, offset) ? file_at(job, offset)->name : DEFAULT_ENCODING;
}

source_character character_at(const compilation *job, uint32_t offset) {
    const char *at = job->source->text + offset;
    if ((unsigned char)*at < 0x80) {
        return (source_character){(unsigned char)*at, 1, true};
    }
    size_t longest = strnlen(at, LONGEST_CHARACTER_BYTES);
    for (uint32_t bytes = 1; bytes <= longest; bytes++) {
        uint32_t codes[LONGEST_CHARACTER_BYTES] = {0};
        size_t count = LONGEST_CHARACTER_BYTES;
        if (decode(encoding_at(job, offset), at, bytes, codes, &count) == bytes) {
            return (source_character){codes[0], bytes, true};
        }
    }
    return (source_character){(unsigned char)*at, 1, false};
}

const uint16_t *literal_as_utf16(compilation *job, span where, const char *bytes, uint32_t length,
                                 uint32_t *unit_count) {
    const char *encoding = encoding_at(job, where.start);
    size_t count = (size_t)length + 1;
    uint32_t *codes = arena_allocate(&job->memory, count * sizeof *codes);
    *unit_count = 0;
    if (decode(encoding, bytes, length, codes, &count) != length) {
        report(job, where, "this string is not valid %s; " ENCODING_ADVICE, encoding);
        return NULL;
    }
    uint16_t *units = arena_allocate(&job->memory, (2 * count + 1) * sizeof *units);
    for (size_t i = 0; i < count; i++) {
        if (codes[i] < FIRST_SUPPLEMENTARY) {
            units[(*unit_count)++] = (uint16_t)codes[i];
        } else {
            uint32_t above = codes[i] - FIRST_SUPPLEMENTARY;
            units[(*unit_count)++] = (uint16_t)(HIGH_SURROGATE + (above >> 10));
            units[(*unit_count)++] = (uint16_t)(LOW_SURROGATE + (above & 0x3FF));
        }
    }
    return units;
}

uint32_t byte_as_character(const compilation *job, uint32_t offset, char byte) {
    uint32_t codes[2] = {0};
    size_t count = 2;
    bool is_known = is_encoding_named(job, offset) &&
                    decode(encoding_at(job, offset), &byte, 1, codes, &count) == 1;
    return is_known && count == 1 ? codes[0] : (unsigned char)byte;
}

bool is_valid_text(compilation *job, uint32_t offset) {
    file_encoding *file = file_at(job, offset);
    if (file != NULL && !file->is_checked) {
        span text = file->text;
        file->is_checked = true;
        file->valid_end = text.start + (uint32_t)valid_length(encoding_at(job, offset),
                                                              job->source->text + text.start,
                                                              text.end - text.start);
    }
    return file == NULL || file->valid_end == file->text.end;
}

bool require_valid_text(compilation *job) {
    for (size_t i = 0; i < arrlenu(job->encodings); i++) {
        const file_encoding *file = &job->encodings[i];
        if (!is_valid_text(job, file->text.start)) {
            report(job, (span){file->valid_end, file->valid_end + 1},
                   "this line is not valid %s, so a page cannot show it; " ENCODING_ADVICE,
                   encoding_at(job, file->text.start));
        }
    }
    return job->errors == 0;
}

void note_suspect_brace(compilation *job) {
    if (job->suspect_brace != 0) {
        pas_position at = pas_locate(whole_source(job), job->suspect_brace);
        fprintf(stderr,
                "%s:%u:%u: note: this file is not valid %s; if this brace is half of a "
                "character, " ENCODING_ADVICE "\n",
                at.path, at.line, at.column, encoding_at(job, job->suspect_brace));
    }
}

/* A report is a JSON value, which the text and the page both show. These make and read its parts.
 */
#ifndef CLI_CHECK_REPORT_VALUES_H
#define CLI_CHECK_REPORT_VALUES_H

#include <jansson.h>
#include <stdint.h>

typedef struct amount {
    uint64_t bytes, blocks;
} amount;

static inline void add_block(amount *total, uint64_t bytes) {
    total->bytes += bytes;
    total->blocks++;
}

static inline void add_amount(amount *total, amount added) {
    total->bytes += added.bytes;
    total->blocks += added.blocks;
}

/* {"bytes", "blocks"} */
json_t *amount_value(amount total);

/* Text from a program, with '?' for each control character and each byte that is not UTF-8. NULL
 * is empty. */
json_t *plain_text(const char *text);

/* The same, and frees the text. */
json_t *taken_text(char *text);

/* A missing member is "" or 0. */
const char *text_member(const json_t *object, const char *key);
json_int_t number_member(const json_t *object, const char *key);
void set_number(json_t *object, const char *key, uint64_t number);

/* Sorts an array of objects, largest first by a member, keeping the order of equals. */
void sort_by(json_t *array, const char *key);

/* As sprintf, into memory that the caller frees. */
char *formatted(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

const char *last_component(const char *path);

typedef struct phrase {
    char text[64];
} phrase;

/* "1 block" or "4,999 blocks". An empty noun gives the number alone. */
phrase counted(uint64_t count, const char *noun);

#endif

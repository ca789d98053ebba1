/* A report as text. */
#ifndef CLI_CHECK_REPORT_TEXT_H
#define CLI_CHECK_REPORT_TEXT_H

#include <jansson.h>
#include <stdio.h>

typedef struct text_options {
    size_t top;            /* the most entries of each list */
    size_t errors_printed; /* already, as they happened */
} text_options;

void print_misuse(const json_t *error, FILE *out);
void print_report(const json_t *report, text_options options, FILE *out);

/* One entry of "lost", "held" or "growth", after a word such as "lost". */
void print_entry(const char *word, const json_t *entry, FILE *out);

#endif

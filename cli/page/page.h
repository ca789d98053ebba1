/* The one writer of pages. A page is one file that loads nothing: its styles and scripts come from
 * viewer/, which is embedded in the command. */
#ifndef CLI_PAGE_PAGE_H
#define CLI_PAGE_PAGE_H

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct page_kind {
    const char *styles[3]; /* such as "viewer/view.css"; they follow the theme */
    const char *script;    /* the module that draws the page; null if the body is all there is */
} page_kind;

/* Writes the head, and opens the body. */
void page_open(FILE *out, const page_kind *kind, const char *title);

/* What came from a user goes into a page only through these, so it is never read as markup. */
void page_put_text(FILE *out, const char *text);
/* A script element that holds JSON, for the page's own script to find by its id. */
void page_put_json(FILE *out, const char *id, const json_t *data);
/* One of the class "run" that holds compressed bytes. Returns false if memory runs out. */
bool page_put_run(FILE *out, const char *label, const void *bytes, size_t count);

void page_close(FILE *out, const page_kind *kind);

#endif

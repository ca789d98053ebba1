/* Live blocks by stack, from a trace or a profile, which know nothing of pointers. */
#ifndef CLI_CHECK_REPORT_LIVE_BLOCKS_H
#define CLI_CHECK_REPORT_LIVE_BLOCKS_H

#include "cli/check/report/values.h"

/* An entry of an stb_ds table, in which stacks that read the same are one. */
typedef struct live_site {
    size_t key;
    amount live;
    json_t *stack;
} live_site;

/* Takes the stack. */
void add_live_blocks(live_site **sites, json_t *stack, amount live);

/* Takes the table. Returns a list of {"bytes", "blocks", "stack"}, most bytes first. */
json_t *list_live_blocks(live_site *sites);

void free_live_blocks(live_site *sites);

#endif

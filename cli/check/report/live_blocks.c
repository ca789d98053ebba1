#include "cli/check/report/live_blocks.h"

#include "cli/check/containers.h"
#include "cli/check/symbols/frames.h"

void add_live_blocks(live_site **sites, json_t *stack, amount live) {
    live_site added = {hash_frames(stack), live, stack};
    ptrdiff_t index = hmgeti(*sites, added.key);
    if (index < 0) {
        hmputs(*sites, added);
    } else {
        add_amount(&(*sites)[index].live, live);
        json_decref(stack);
    }
}

json_t *list_live_blocks(live_site *sites) {
    json_t *list = json_array();
    for (size_t index = 0; index < hmlenu(sites); index++) {
        json_t *entry = amount_value(sites[index].live);
        json_object_set(entry, "stack", sites[index].stack);
        json_array_append_new(list, entry);
    }
    free_live_blocks(sites);
    sort_by(list, "bytes");
    return list;
}

void free_live_blocks(live_site *sites) {
    for (size_t index = 0; index < hmlenu(sites); index++) {
        json_decref(sites[index].stack);
    }
    hmfree(sites);
}

#include "cli/replay/leaks.h"

#include "cli/check/containers.h"
#include "cli/check/report/live_blocks.h"
#include "cli/check/report/text.h"
#include "cli/command.h"
#include "cli/record/trace_stacks.h"
#include "formats/heap_logs/heap_calls.h"

typedef struct {
    heap_call *latest; /* an stb_ds array, by slot */
    trace_stacks stacks;
    amount total;
    bool has_stacks;
} leak_search;

static bool note_call(void *context, const heap_call *call, const input *from) {
    (void)from;
    leak_search *search = context;
    if (call->slot == arrlenu(search->latest)) {
        arrput(search->latest, *call);
    }
    search->latest[call->slot] = *call;
    search->has_stacks |= call->stack != 0;
    return true;
}

static bool note_other(void *context, const uint8_t *event, size_t length) {
    (void)length;
    read_stack_event(&((leak_search *)context)->stacks, event);
    return true;
}

static json_t *list_leaks(leak_search *search) {
    struct {
        uint64_t key;
        amount value;
    } *by_stack = NULL;
    for (size_t slot = 0; slot < arrlenu(search->latest); slot++) {
        const heap_call *call = &search->latest[slot];
        if (call->kind != EVENT_RELEASE) {
            uint64_t id = call->stack;
            amount sum = hmget(by_stack, id);
            add_block(&sum, call->size);
            add_block(&search->total, call->size);
            hmput(by_stack, id, sum);
        }
    }
    live_site *sites = NULL;
    for (size_t index = 0; index < hmlenu(by_stack); index++) {
        add_live_blocks(&sites, stack_of_trace(&search->stacks, by_stack[index].key),
                        by_stack[index].value);
    }
    hmfree(by_stack);
    return list_live_blocks(sites);
}

static void print_leaks(const leak_search *search, const json_t *leaks) {
    for (size_t index = 0; search->has_stacks && index < json_array_size(leaks); index++) {
        print_entry("never freed", json_array_get(leaks, index), stdout);
    }
    printf("%s in %s never freed%s\n", counted(search->total.bytes, "byte").text,
           counted(search->total.blocks, "block").text,
           search->has_stacks ? ""
                              : "; this trace has no call stacks, which 'strata record' keeps");
}

int report_leaks(const char *path, bool wants_json) {
    leak_search search = {0};
    heap_calls_summary summary;
    bool is_read = heap_calls_read_with(path, note_call, note_other, &search, &summary);
    if (is_read) {
        if (summary.notes.is_truncated || summary.notes.signal != 0) {
            fprintf(stderr, "strata: warning: %s stops before its program could free everything\n",
                    path);
        }
        json_t *leaks = list_leaks(&search);
        json_t *report =
            json_pack("{so s{so}}", "leaks", leaks, "totals", "leaks", amount_value(search.total));
        if (wants_json) {
            json_dumpf(report, stdout, JSON_COMPACT);
            putchar('\n');
        } else {
            print_leaks(&search, leaks);
        }
        json_decref(report);
    }
    arrfree(search.latest);
    free_trace_stacks(&search.stacks);
    return is_read ? EXIT_DONE : EXIT_REFUSED;
}

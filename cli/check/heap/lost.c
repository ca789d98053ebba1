/* A lost block is lost indirectly if another lost block points to it, and otherwise directly: that
 * is the one whose pointer was dropped. A lost cycle has one of its blocks counted as direct. */
#include "cli/check/containers.h"
#include "cli/check/heap/survey.h"

typedef enum { UNSEEN, DIRECT, INDIRECT, COUNTED, EXCUSED } loss;

typedef struct {
    amount direct, indirect;
    uint64_t led_to; /* the bytes that are lost through its direct losses */
    enum { NOT_ASKED, REPORTED, SUPPRESSED } verdict;
} site_loss;

typedef struct {
    const heap_survey *survey;
    uint8_t *losses; /* by node */
    site_loss *sites;
    node *pending; /* an stb_ds array */
} loss_search;

static bool is_lost(const loss_search *search, node block) {
    return is_live(&search->survey->graph, block) && search->survey->paths.root_of[block] == 0;
}

static site_loss *site_of(const loss_search *search, node block) {
    return &search->sites[search->survey->sites.of_node[block]];
}

/* Marks as `after` the lost blocks that `first` leads to and that are marked lower than that, and
 * returns their amount. A direct loss that it meets becomes indirect, and is not entered again. */
static amount flood(loss_search *search, node first, loss after) {
    const heap_graph *graph = &search->survey->graph;
    amount marked = {0};
    arrput(search->pending, first);
    while (arrlen(search->pending) > 0) {
        node from = arrpop(search->pending);
        for (size_t edge = graph->first_edge[from]; edge < graph->first_edge[from + 1]; edge++) {
            node to = graph->edges[edge];
            loss before = search->losses[to];
            if (to != first && is_lost(search, to) && before < after) {
                search->losses[to] = after;
                add_block(&marked, size_of_block(graph, to));
                if (before != DIRECT) {
                    arrput(search->pending, to);
                }
            }
        }
    }
    return marked;
}

static bool is_suppressed_site(loss_search *search, node block, const suppression *suppressions) {
    const site_table *table = &search->survey->sites;
    site_loss *own = site_of(search, block);
    if (own->verdict == NOT_ASKED) {
        const json_t *stack = table->sites[table->of_node[block]].stack;
        own->verdict = is_suppressed(suppressions, "leak", stack) ? SUPPRESSED : REPORTED;
    }
    return own->verdict == SUPPRESSED;
}

/* What a suppressed block leads to is suppressed too. A block from before a fork is the parent's
 * to report, and may be held by a thread that the child does not have. */
static amount excuse(loss_search *search, const suppression *suppressions) {
    const heap_graph *graph = &search->survey->graph;
    amount suppressed = {0};
    for (node block = 0; block < graph->node_count; block++) {
        if (!is_lost(search, block) || search->losses[block] != UNSEEN) {
            continue;
        }
        if (graph->records[block].allocated < graph->process->state.first_own_stack) {
            search->losses[block] = EXCUSED;
            flood(search, block, EXCUSED);
        } else if (is_suppressed_site(search, block, suppressions)) {
            search->losses[block] = EXCUSED;
            add_block(&suppressed, size_of_block(graph, block));
            add_amount(&suppressed, flood(search, block, EXCUSED));
        }
    }
    return suppressed;
}

static void classify(loss_search *search) {
    const heap_graph *graph = &search->survey->graph;
    for (node block = 0; block < graph->node_count; block++) {
        if (is_lost(search, block) && search->losses[block] == UNSEEN) {
            search->losses[block] = DIRECT;
            flood(search, block, INDIRECT);
        }
    }
    for (node block = 0; block < graph->node_count; block++) {
        if (search->losses[block] == DIRECT) {
            add_block(&site_of(search, block)->direct, size_of_block(graph, block));
            site_of(search, block)->led_to += flood(search, block, COUNTED).bytes;
        } else if (search->losses[block] == INDIRECT || search->losses[block] == COUNTED) {
            add_block(&site_of(search, block)->indirect, size_of_block(graph, block));
        }
    }
}

static void add_entry(json_t *list, amount lost, bool is_direct, uint64_t led_to, json_t *stack) {
    if (lost.blocks > 0) {
        json_t *entry = amount_value(lost);
        json_object_set_new(entry, "direct", json_boolean(is_direct));
        set_number(entry, "retained", lost.bytes + led_to);
        json_object_set(entry, "stack", stack);
        json_array_append_new(list, entry);
    }
}

void list_lost(const heap_survey *survey, const suppression *suppressions, json_t *report) {
    size_t site_count = hmlenu(survey->sites.sites);
    loss_search search = {.survey = survey,
                          .losses = zeroed_array(survey->graph.node_count, 1),
                          .sites = zeroed_array(site_count, sizeof(site_loss))};
    json_t *totals = json_object_get(report, "totals");
    json_object_set_new(totals, "suppressed", amount_value(excuse(&search, suppressions)));
    classify(&search);
    json_t *direct = json_array();
    json_t *indirect = json_array();
    amount total = {0};
    for (size_t index = 0; index < site_count; index++) {
        const site_loss *each = &search.sites[index];
        add_entry(direct, each->direct, true, each->led_to, survey->sites.sites[index].stack);
        add_entry(indirect, each->indirect, false, 0, survey->sites.sites[index].stack);
        add_amount(&total, each->direct);
        add_amount(&total, each->indirect);
    }
    sort_by(direct, "retained");
    sort_by(indirect, "bytes");
    json_array_extend(direct, indirect);
    json_decref(indirect);
    json_object_set_new(report, "lost", direct);
    json_object_set_new(totals, "lost", amount_value(total));
    free(search.losses);
    free(search.sites);
    arrfree(search.pending);
}

/* Held memory by site. One path must speak for all of a site's blocks: it is the shortest from the
 * root that holds most of their bytes. */
#include "cli/check/containers.h"
#include "cli/check/heap/dominators.h"
#include "cli/check/heap/survey.h"

enum { LONGEST_PATH = 8, MOST_ENTRIES = 2000 };

typedef struct {
    uint32_t site;
    amount held;
    int64_t growth;
    uint32_t root_number; /* as in heap_paths */
    uint64_t lead;        /* of that root in the vote */
    node nearest;
} holding;

/* Boyer and Moore's majority vote, weighted by size. */
static void vote(holding *own, uint32_t root_number, uint64_t weight) {
    if (root_number == own->root_number) {
        own->lead += weight;
    } else if (weight > own->lead) {
        own->root_number = root_number;
        own->lead = weight - own->lead;
    } else {
        own->lead -= weight;
    }
}

/* The C library's buffers and tables: it allocated them, and it holds them. */
static bool is_leftover(const heap_survey *survey, node block) {
    const module *caller = survey->sites.sites[survey->sites.of_node[block]].caller;
    return caller != NULL && caller->is_runtime &&
           (caller->is_loader || is_runtime_root(survey->graph.process,
                                                 &survey->roots[survey->paths.root_of[block] - 1]));
}

/* Counts each site's blocks, elects its root, and finds the block nearest to that root. */
static holding *tally(const heap_survey *survey, amount *leftovers) {
    const heap_paths *paths = &survey->paths;
    holding *by_site = zeroed_array(hmlenu(survey->sites.sites), sizeof *by_site);
    size_t unplaced = 0;
    for (node block = 0; block < survey->graph.node_count; block++) {
        holding *own = &by_site[survey->sites.of_node[block]];
        size_t size = size_of_block(&survey->graph, block);
        if (paths->root_of[block] != 0 && is_leftover(survey, block)) {
            add_block(leftovers, size);
        } else if (paths->root_of[block] != 0) {
            unplaced += own->held.blocks == 0;
            add_block(&own->held, size);
            vote(own, paths->root_of[block], size + 1);
        }
    }
    for (size_t index = 0; unplaced > 0 && index < paths->reached; index++) {
        node block = paths->order[index];
        holding *own = &by_site[survey->sites.of_node[block]];
        if (own->nearest == NO_NODE && paths->root_of[block] == own->root_number) {
            own->nearest = block;
            unplaced--;
        }
    }
    return by_site;
}

static json_t *step_text(const heap_survey *survey, const holding *by_site, uint32_t index) {
    char *frame = frame_text(programs_frame(survey->sites.sites[index].stack));
    uint64_t blocks = by_site[index].held.blocks;
    char *text = formatted("%s from %s", counted(blocks > 0 ? blocks : 1, "block").text, frame);
    free(frame);
    return taken_text(text);
}

static json_t *path_of(const heap_survey *survey, const holding *by_site, const holding *own) {
    json_t *path = json_array();
    node step = own->nearest;
    for (; step != NO_NODE && json_array_size(path) < LONGEST_PATH;
         step = survey->paths.holder[step]) {
        json_array_insert_new(path, 0, step_text(survey, by_site, survey->sites.of_node[step]));
    }
    if (step != NO_NODE) {
        json_array_insert_new(path, 0, json_string("..."));
    }
    const root *first = &survey->roots[own->root_number - 1];
    json_array_insert_new(path, 0,
                          taken_text(name_root(survey->graph.process, survey->threads, first)));
    return path;
}

static int compare_bytes(const void *left, const void *right) {
    const holding *its = left;
    const holding *other = right;
    int order = compare_numbers(other->held.bytes, its->held.bytes);
    return order != 0 ? order : compare_numbers(its->site, other->site);
}

static int compare_growth(const void *left, const void *right) {
    int64_t its = ((const holding *)left)->growth;
    int64_t other = ((const holding *)right)->growth;
    return its != other ? (its < other) - (its > other) : compare_bytes(left, right);
}

static json_t *entry_of(const heap_survey *survey, const holding *by_site, const holding *own) {
    json_t *entry = amount_value(own->held);
    json_object_set(entry, "stack", survey->sites.sites[own->site].stack);
    json_object_set_new(entry, "path", path_of(survey, by_site, own));
    return entry;
}

static json_t *growth_list(const heap_survey *survey, const holding *by_site, holding *listed,
                           site_amount *previous) {
    json_t *list = json_array();
    SORT(listed, compare_growth);
    for (size_t index = 0; index < arrlenu(listed) && index < MOST_ENTRIES; index++) {
        holding grown = listed[index];
        if (grown.growth > 0) {
            amount before = hmget(previous, survey->sites.sites[grown.site].key);
            grown.held =
                (amount){grown.held.bytes - before.bytes, grown.held.blocks - before.blocks};
            json_array_append_new(list, entry_of(survey, by_site, &grown));
        }
    }
    return list;
}

static json_t *held_list(const heap_survey *survey, const holding *by_site, holding *listed) {
    json_t *list = json_array();
    root *roots = roots_of_paths(&survey->paths);
    uint64_t *retained = retained_by_site(&survey->graph, &survey->sites, roots);
    arrfree(roots);
    SORT(listed, compare_bytes);
    for (size_t index = 0; index < arrlenu(listed) && index < MOST_ENTRIES; index++) {
        json_t *entry = entry_of(survey, by_site, &listed[index]);
        set_number(entry, "retained", retained[listed[index].site]);
        json_array_append_new(list, entry);
    }
    free(retained);
    return list;
}

void list_held(const heap_survey *survey, site_amount **previous, json_t *report) {
    bool has_previous = *previous != NULL;
    amount total = {0};
    amount leftovers = {0};
    holding *by_site = tally(survey, &leftovers);
    holding *listed = NULL;
    site_amount *now = NULL;
    hmdefault(now, (amount){0});
    for (uint32_t index = 0; index < hmlenu(survey->sites.sites); index++) {
        holding *own = &by_site[index];
        size_t key = survey->sites.sites[index].key;
        if (own->held.blocks > 0) {
            own->site = index;
            own->growth = (int64_t)(own->held.bytes - hmget(*previous, key).bytes);
            arrput(listed, *own);
            hmput(now, key, own->held);
            add_amount(&total, own->held);
        }
    }
    json_object_set_new(report, "held", held_list(survey, by_site, listed));
    if (has_previous) {
        json_object_set_new(report, "growth", growth_list(survey, by_site, listed, *previous));
    }
    json_t *totals = json_object_get(report, "totals");
    json_object_set_new(totals, "held", amount_value(total));
    json_object_set_new(totals, "runtime", amount_value(leftovers));
    hmfree(*previous);
    *previous = now;
    arrfree(listed);
    free(by_site);
}

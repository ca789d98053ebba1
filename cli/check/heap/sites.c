#include "cli/check/heap/sites.h"

#include "cli/check/containers.h"

static uint32_t site_of_stack(site_table *table, const target *process, stack_id id) {
    const code_place **places = places_of_stack(process, id);
    site found = {.caller = places != NULL ? places[0]->file : NULL};
    for (size_t level = 0; level < arrlenu(places); level++) {
        found.key = mix_hash(found.key, places[level]->hash);
    }
    if (hmgeti(table->sites, found.key) < 0) {
        found.stack = stack_of_places(places);
        hmputs(table->sites, found);
    }
    arrfree(places);
    return (uint32_t)hmgeti(table->sites, found.key);
}

site_table find_sites(const heap_graph *graph) {
    site_table table = {.of_node = zeroed_array(graph->node_count, sizeof *table.of_node)};
    uint32_t *of_stack = zeroed_array(1 << STACK_ID_BITS, sizeof *of_stack); /* plus 1 */
    for (node block = 0; block < graph->node_count; block++) {
        stack_id id = graph->records[block].allocated;
        if (is_live(graph, block)) {
            if (of_stack[id] == 0) {
                of_stack[id] = site_of_stack(&table, graph->process, id) + 1;
            }
            table.of_node[block] = of_stack[id] - 1;
        }
    }
    free(of_stack);
    return table;
}

void free_sites(site_table *table) {
    for (size_t index = 0; index < hmlenu(table->sites); index++) {
        json_decref(table->sites[index].stack);
    }
    hmfree(table->sites);
    free(table->of_node);
}

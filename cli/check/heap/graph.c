/* Two passes: the records say which slots are live, and then their contents give the edges. The
 * second pass looks at the paint too, since it has the bytes in hand. */
#include "cli/check/heap/graph.h"

#include "cli/check/containers.h"
#include "cli/check/report/values.h"
#include "cli/command.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { PIECE_BYTES = 256 << 10, MOST_DAMAGE = 10000 };

static void read_piece(const target *process, byte_range piece, word_visitor *visit,
                       void *context) {
    static uintptr_t words[PIECE_BYTES / sizeof(uintptr_t)];
    for (uintptr_t at = piece.start; at < piece.end; at += PIECE_BYTES) {
        size_t size = piece.end - at < PIECE_BYTES ? piece.end - at : PIECE_BYTES;
        target_read(process, at, words, size);
        visit(context, at, words, size / sizeof *words);
    }
}

/* /proc/PID/pagemap has a word for each page, whose top two bits say "present" and "swapped". */
static void read_touched_pages(const target *process, int pagemap, byte_range range,
                               word_visitor *visit, void *context) {
    static uint64_t entries[1 << 14];
    const size_t capacity = sizeof entries / sizeof *entries;
    size_t page = (size_t)getpagesize();
    size_t first = range.start / page;
    size_t end = (range.end + page - 1) / page;
    byte_range touched = {range.start, range.start};
    for (size_t number = first; number < end; number++) {
        if ((number - first) % capacity == 0) {
            size_t size = (end - number < capacity ? end - number : capacity) * sizeof *entries;
            if (pread(pagemap, entries, size, (off_t)(number * sizeof *entries)) != (ssize_t)size) {
                memset(entries, 0xff, size);
            }
        }
        uintptr_t after = (number + 1) * page < range.end ? (number + 1) * page : range.end;
        if (entries[(number - first) % capacity] >> 62 == 0) {
            read_piece(process, touched, visit, context);
            touched.start = after;
        }
        touched.end = after;
    }
    read_piece(process, touched, visit, context);
}

void visit_words(const target *process, byte_range range, word_visitor *visit, void *context) {
    if (range.end <= range.start + PIECE_BYTES) {
        read_piece(process, range, visit, context);
        return;
    }
    char *path = formatted("/proc/%d/pagemap", process->live_thread);
    int pagemap = open(path, O_RDONLY | O_CLOEXEC);
    free(path);
    read_touched_pages(process, pagemap, range, visit, context);
    close(pagemap);
}

static void number_spans(heap_graph *graph, arena_name arena) {
    const heap_layout *heap = &graph->process->heap;
    size_t count = heap->used_units[arena];
    span *spans = zeroed_array(count, sizeof *spans);
    unit_summary *units = graph->units[arena] = zeroed_array(count, sizeof *units);
    target_read(graph->process, (uintptr_t)(heap->spans + first_unit_of(heap, arena)), spans,
                count * sizeof *spans);
    for (size_t unit = 0; unit < count; unit++) {
        const span *each = &spans[unit];
        if (each->units_back != 0 && each->units_back <= unit) {
            units[unit] = units[unit - each->units_back];
        } else if (each->slot_count != 0 && each->slot_count <= MOST_SLOTS) {
            units[unit] = (unit_summary){each->first_slot, each->slot_size, graph->node_count,
                                         each->slot_count, each->reciprocal};
            graph->node_count += each->slot_count;
            if (arena != ARENA_SMALL) {
                arrput(graph->large, *each);
            }
        }
    }
    free(spans);
}

static void read_records(heap_graph *graph) {
    const heap_layout *heap = &graph->process->heap;
    graph->records = zeroed_array(graph->node_count, sizeof *graph->records);
    for (size_t unit = 0; unit < heap->used_units[ARENA_SMALL]; unit++) {
        const unit_summary *summary = &graph->units[ARENA_SMALL][unit];
        target_read(graph->process, (uintptr_t)heap->slot_tables[unit].records,
                    &graph->records[summary->first_node],
                    summary->slot_count * sizeof(block_record));
    }
    for (size_t index = 0; index < arrlenu(graph->large); index++) {
        graph->records[graph->first_large + index] = graph->large[index].only_record;
    }
}

static void add_edge(heap_graph *graph, node to) {
    if (graph->edge_count == graph->edge_capacity) {
        if (graph->edge_count > UINT32_MAX / 2) {
            exit(command_error("the heap holds more than 2^31 pointers"));
        }
        graph->edge_capacity *= 2;
        node *grown = zeroed_array(graph->edge_capacity, sizeof *grown);
        memcpy(grown, graph->edges, graph->edge_count * sizeof *grown);
        free(graph->edges);
        graph->edges = grown;
    }
    graph->edges[graph->edge_count++] = to;
}

static void add_edges(void *context, uintptr_t address, const uintptr_t *words, size_t count) {
    (void)address;
    heap_graph *graph = context;
    for (size_t index = 0; index < count; index++) {
        node pointed = block_pointed_to(graph, words[index]);
        if (pointed != NO_NODE) {
            add_edge(graph, pointed);
        }
    }
}

/* The records that a span points to lie anywhere in memory, and can all be fetched at once. */
PREFETCHER prefetch_records(const heap_graph *graph, const uintptr_t *words, size_t count) {
    for (size_t index = 0, offset = 0; index < count; index++) {
        __builtin_prefetch(&graph->records[slot_pointed_to(graph, words[index], &offset)]);
    }
}

static void look_for_damage(heap_graph *graph, uintptr_t address, const unsigned char *bytes,
                            size_t size) {
    if (size == 0 || (*bytes == PAINT && memcmp(bytes, bytes + 1, size - 1) == 0) ||
        arrlen(graph->damage) == MOST_DAMAGE) {
        return;
    }
    size_t offset = 0;
    while (bytes[offset] == PAINT) {
        offset++;
    }
    arrput(graph->damage, address + offset);
}

static void scan_small_span(heap_graph *graph, const unit_summary *summary) {
    static uintptr_t words[UNIT_BYTES / sizeof(uintptr_t)];
    bool is_read = summary->slot_count > 0 &&
                   target_read(graph->process, summary->first_slot, words, sizeof words);
    prefetch_records(graph, words, is_read ? sizeof words / sizeof *words : 0);
    for (uint32_t slot = 0; slot < summary->slot_count; slot++) {
        node block = summary->first_node + slot;
        size_t offset = slot * summary->slot_size;
        size_t size = is_live(graph, block) ? size_of_block(graph, block) : 0;
        graph->first_edge[block] = (uint32_t)graph->edge_count;
        if (is_read) {
            add_edges(graph, 0, words + offset / sizeof *words, size / sizeof *words);
            look_for_damage(graph, summary->first_slot + offset + size,
                            (unsigned char *)words + offset + size, summary->slot_size - size);
        }
    }
}

static void inspect_range(heap_graph *graph, byte_range range) {
    static unsigned char bytes[UNIT_BYTES];
    size_t size = range.end - range.start;
    if (size <= sizeof bytes && target_read(graph->process, range.start, bytes, size)) {
        look_for_damage(graph, range.start, bytes, size);
    }
}

static void scan_large_block(heap_graph *graph, node block) {
    const span *own = &graph->large[block - graph->first_large];
    graph->first_edge[block] = (uint32_t)graph->edge_count;
    if (is_live(graph, block)) {
        byte_range contents = {own->first_slot, own->first_slot + own->slot_size};
        visit_words(graph->process, contents, add_edges, graph);
    }
    painted_ranges parts = painted_parts(own, arena_of(&graph->process->heap, own->first_slot));
    inspect_range(graph, parts.before);
    inspect_range(graph, parts.inside);
    inspect_range(graph, parts.after);
}

void read_heap_graph(heap_graph *graph, const target *process) {
    *graph = (heap_graph){.process = process, .node_count = NO_NODE + 1};
    number_spans(graph, ARENA_SMALL);
    graph->first_large = graph->node_count;
    number_spans(graph, ARENA_LARGE);
    number_spans(graph, ARENA_GUARDED);
    read_records(graph);
    graph->edge_capacity = 2 * (size_t)graph->node_count;
    graph->edges = zeroed_array(graph->edge_capacity, sizeof *graph->edges);
    graph->first_edge = zeroed_array((size_t)graph->node_count + 1, sizeof *graph->first_edge);
    for (size_t unit = 0; unit < process->heap.used_units[ARENA_SMALL]; unit++) {
        scan_small_span(graph, &graph->units[ARENA_SMALL][unit]);
    }
    for (node block = graph->first_large; block < graph->node_count; block++) {
        scan_large_block(graph, block);
    }
    graph->first_edge[graph->node_count] = (uint32_t)graph->edge_count;
}

void free_heap_graph(heap_graph *graph) {
    for (int arena = 0; arena < ARENA_COUNT; arena++) {
        free(graph->units[arena]);
    }
    arrfree(graph->large);
    free(graph->records);
    free(graph->first_edge);
    free(graph->edges);
    arrfree(graph->damage);
}

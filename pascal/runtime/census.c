/* Counts objects for --stats and --leaks, and reports them to a trace. Under --leaks each block
 * starts with one more word, which holds the site of its `new`. */
#include "pascal/runtime/allocator.h"
#include "pascal/runtime/heap.h"
#include "pascal/runtime/state.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <strata/trace.h>

typedef struct tally {
    uint64_t objects, bytes;
} tally;

static tally made, live, peak;
static tally *live_by_site;
static bool is_traced;

void pas_start_heap(void) {
    const pas_program *program = pas_running.program;
    is_traced = program->trace && strata_trace_take_over();
    pas_allocator_start();
    if (program->leaks && (live_by_site = calloc(program->site_count, sizeof(tally))) == NULL) {
        pas_fail("out of memory for --leaks");
    }
}

static void add(tally *count, uint64_t bytes) {
    count->objects++;
    count->bytes += bytes;
}

static void subtract(tally *count, uint64_t bytes) {
    count->objects--;
    count->bytes -= bytes;
}

void *pas_take_watched(pas_at at, uint64_t block_bytes, uint64_t object_bytes) {
    uint64_t *block = pas_allocator_take(block_bytes + (live_by_site != NULL ? sizeof *block : 0));
    if (block == NULL) {
        return NULL;
    }
    add(&made, object_bytes);
    add(&live, object_bytes);
    peak.objects = live.objects > peak.objects ? live.objects : peak.objects;
    peak.bytes = live.bytes > peak.bytes ? live.bytes : peak.bytes;
    if (live_by_site != NULL) {
        add(&live_by_site[at.site], object_bytes);
        *block++ = at.site;
    }
    if (is_traced) {
        strata_trace_allocate(block, object_bytes, 0);
    }
    return block;
}

void pas_give_watched(void *block, uint64_t object_bytes) {
    uint64_t *start = block;
    if (is_traced) {
        strata_trace_release(block);
    }
    subtract(&live, object_bytes);
    if (live_by_site != NULL) {
        subtract(&live_by_site[*--start], object_bytes);
    }
    pas_allocator_give(start);
}

void pas_print_statistic(const char *name, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%-24s", name);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}

static void print_tally(const char *name, tally count) {
    pas_print_statistic(name, "%" PRIu64 " objects, %" PRIu64 " bytes", count.objects, count.bytes);
}

static void report_statistics(const pas_program *program) {
    pas_print_statistic("heap", "%s", program->heap != NULL ? program->heap : "pages");
    print_tally("allocated by new", made);
    print_tally("disposed", (tally){made.objects - live.objects, made.bytes - live.bytes});
    print_tally("peak live", peak);
    print_tally("live at exit", live);
    pas_allocator_report();
}

static int in_source_order(const void *left, const void *right) {
    const pas_site *sites = pas_running.program->sites;
    uint32_t one = sites[*(const uint32_t *)left].start;
    uint32_t other = sites[*(const uint32_t *)right].start;
    return (one > other) - (one < other);
}

static void report_leaks(const pas_program *program) {
    uint32_t *leaking = calloc(program->site_count, sizeof *leaking);
    if (leaking == NULL) {
        pas_fail("out of memory for --leaks");
    }
    size_t count = 0;
    for (uint32_t site = 0; site < program->site_count; site++) {
        if (live_by_site[site].objects > 0) {
            leaking[count++] = site;
        }
    }
    qsort(leaking, count, sizeof *leaking, in_source_order);
    for (size_t i = 0; i < count; i++) {
        pas_position position = pas_position_of(leaking[i]);
        tally leak = live_by_site[leaking[i]];
        fprintf(stderr, "%s:%u:%u: leak: %" PRIu64 " object%s (%" PRIu64 " bytes) from '%s'\n",
                program->source.path, position.line, position.column, leak.objects,
                leak.objects == 1 ? "" : "s", leak.bytes,
                pas_subject((pas_at){NULL, leaking[i]}).text);
    }
    if (count == 0) {
        fputs("no leaks: every object was disposed\n", stderr);
    }
    free(leaking);
}

void pas_report_heap(void) {
    const pas_program *program = pas_running.program;
    if (program->stats) {
        report_statistics(program);
    }
    if (program->leaks) {
        report_leaks(program);
    }
}

/* What an instrumented program says of itself and its surroundings. */
#include "pascal/runtime/trace/events.h"

#include "pascal/runtime/control/activation.h"
#include "pascal/runtime/heap/explicit.h"
#include "pascal/runtime/state.h"
#include "pascal/runtime/trace/cache_model.h"
#include "pascal/runtime/trace/tracer.h"

#include <link.h>
#include <strata/trace.h>
#include <string.h>

typedef enum area {
    AREA_CODE,
    AREA_CONSTANTS,
    AREA_STATIC,
    AREA_CONTROL_STACK,
    AREA_MACHINE_STACK,
} area;

void pas_trace_bytes(pas_event_kind kind, const void *bytes, size_t count) {
    for (size_t done = 0; done < count; done += STRATA_TRACE_MOST_BYTES) {
        size_t rest = count - done;
        strata_trace_event(kind, NULL, 0, (const char *)bytes + done,
                           rest < STRATA_TRACE_MOST_BYTES ? rest : STRATA_TRACE_MOST_BYTES);
    }
}

static void trace_text(pas_event_kind kind, const uint64_t *numbers, size_t count,
                       const char *text) {
    strata_trace_event(kind, numbers, count, text, strnlen(text, STRATA_TRACE_MOST_BYTES));
}

/* A row's numbers may be negative, so each has its sign folded into its lowest bit. */
static void trace_rows(pas_event_kind kind, const void *rows, int64_t row_count, size_t row_bytes) {
    size_t count = (row_bytes - sizeof(const char *)) / sizeof(int64_t);
    for (int64_t row = 0; row < row_count; row++) {
        const char *start = (const char *)rows + (size_t)row * row_bytes;
        uint64_t numbers[STRATA_TRACE_MOST_NUMBERS];
        const char *text = NULL;
        memcpy(numbers, start, count * sizeof(int64_t));
        memcpy(&text, start + count * sizeof(int64_t), sizeof text);
        for (size_t i = 0; i < count; i++) {
            numbers[i] = (numbers[i] << 1) ^ -(numbers[i] >> 63);
        }
        trace_text(kind, numbers, count, text != NULL ? text : "");
    }
}

static void trace_file(const char *path, const char *text, uint64_t start, uint64_t end) {
    const char *slash = strrchr(path, '/');
    trace_text(PAS_EVENT_FILE, &start, 1, slash != NULL ? slash + 1 : path);
    pas_trace_bytes(PAS_EVENT_SOURCE, text + start, end - start);
}

/* A null and a line end lie between two files. The built-in units are left out. */
static void trace_source(pas_source source) {
    enum { SEPARATOR_BYTES = 2 };
    pas_source_file file = {.path = source.path};
    for (uint32_t next = 0; next <= source.file_count; next++) {
        bool is_last = next == source.file_count;
        if (!file.is_library) {
            trace_file(file.path, source.text, file.start,
                       is_last ? source.length : source.files[next].start - SEPARATOR_BYTES);
        }
        file = is_last ? file : source.files[next];
    }
}

void pas_trace_description(void) {
    const pas_program *program = pas_running.program;
    const pas_trace_tables *tables = program->tables;
    const uint64_t options[] = {(uint64_t)tables->frames, program->display_depth,
                                tables->has_dynamic_scope, (uintptr_t)&pas_program_frame};
    trace_text(PAS_EVENT_PROGRAM, options, sizeof options / sizeof *options, program->heap);
    trace_source(program->source);
    trace_rows(PAS_EVENT_TYPE, tables->types, tables->type_count, sizeof *tables->types);
    trace_rows(PAS_EVENT_MEMBER, tables->members, tables->member_count, sizeof *tables->members);
    trace_rows(PAS_EVENT_ROUTINE, tables->routines, tables->routine_count,
               sizeof *tables->routines);
    trace_rows(PAS_EVENT_SLOT, tables->slots, tables->slot_count, sizeof *tables->slots);
    trace_rows(PAS_EVENT_NAME, tables->names, tables->name_count, sizeof *tables->names);
    trace_rows(PAS_EVENT_SITE, tables->sites, tables->site_count, sizeof *tables->sites);
    trace_rows(PAS_EVENT_UNIT, tables->units, tables->unit_count, sizeof *tables->units);
}

/* The executable comes first, and is the only one wanted. */
static int trace_segments(struct dl_phdr_info *image, size_t size, void *context) {
    (void)size, (void)context;
    for (int i = 0; i < image->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &image->dlpi_phdr[i];
        area kind = segment->p_flags & PF_X   ? AREA_CODE
                    : segment->p_flags & PF_W ? AREA_STATIC
                                              : AREA_CONSTANTS;
        if (segment->p_type == PT_LOAD) {
            PAS_EVENT(PAS_EVENT_AREA, kind, image->dlpi_addr + segment->p_vaddr, segment->p_memsz);
        }
    }
    return 1;
}

void pas_trace_areas(void) {
    uintptr_t machine_start = (uintptr_t)pas_running.chain;
    dl_iterate_phdr(trace_segments, NULL);
    if (pas_running.program->has_control_stack) {
        PAS_EVENT(PAS_EVENT_AREA, AREA_CONTROL_STACK, (uintptr_t)pas_control.top,
                  (uint64_t)(pas_control.limit - pas_control.top));
    }
    PAS_EVENT(PAS_EVENT_AREA, AREA_MACHINE_STACK, machine_start,
              (uintptr_t)__builtin_frame_address(0) - machine_start);
}

/* 0 for the heaps of lib/heap, whose blocks show it. */
static uint64_t footprint(void) {
    if (pas_control.mutator == NULL) {
        return pas_pages != NULL ? strata_pages_footprint(pas_pages) : 0;
    }
    strata_gc_statistics counts;
    strata_gc_get_statistics(pas_control.mutator, &counts, sizeof counts);
    return counts.footprint;
}

void pas_trace_measures(void) {
    static uint64_t traced_footprint;
    static uint64_t traced_misses;
    uint64_t now = footprint();
    if (now != traced_footprint) {
        traced_footprint = now;
        PAS_EVENT(PAS_EVENT_FOOTPRINT, now);
    }
    if (pas_cache.cache_misses + pas_cache.tlb_misses != traced_misses) {
        traced_misses = pas_cache.cache_misses + pas_cache.tlb_misses;
        PAS_EVENT(PAS_EVENT_MISSES, pas_cache.accesses, pas_cache.cache_misses,
                  pas_cache.tlb_misses);
    }
}

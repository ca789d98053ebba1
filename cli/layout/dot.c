/* The report for Graphviz: the call graph, or for FORTRAN the units that share each block. */
#include "cli/layout/phrases.h"
#include "cli/layout/summary.h"

#include <inttypes.h>

#define HEAVY_STYLE "color=\"#d55e00\", penwidth=2.5"

typedef struct unit_number {
    const char *key;
    size_t value;
} unit_number;

/* Graphviz reads escapes and HTML entities in a label. */
static void write_escaped(const char *text, FILE *out) {
    for (; *text != '\0'; text++) {
        if (*text == '"' || *text == '\\') {
            putc('\\', out);
        }
        putc(*text, out);
        if (*text == '&') {
            fputs("amp;", out);
        }
    }
}

static void write_routine(const layout_report *report, size_t index, FILE *out) {
    const report_routine *routine = &report->routines[index];
    fprintf(out, "  r%zu [label=\"", index);
    write_escaped(routine->name, out);
    fprintf(out, "\\n%s bytes", frame_phrase(report, routine, routine->record.size));
    if (routine->own_doubts != 0) {
        fprintf(out, "\\n%s", doubts_phrase(report, routine->own_doubts));
    } else if (routine->doubts == 0 && report->kind == REPORT_C) {
        fprintf(out, "\\n%" PRIu64 " with callees", routine->need);
    } else if (routine->doubts == 0) {
        fprintf(out, " at %" PRIu64, routine->offset);
    }
    fprintf(out, "\"%s%s];\n", routine->own_doubts != 0 ? ", style=dashed" : "",
            routine->is_on_worst_path ? ", " HEAVY_STYLE : "");
    for (size_t call = 0; call < arrlenu(routine->callees); call++) {
        size_t callee = routine->callees[call];
        bool is_heavy = routine->is_on_worst_path && callee == routine->heaviest_callee;
        fprintf(out, "  r%zu -> r%zu%s;\n", index, callee, is_heavy ? " [" HEAVY_STYLE "]" : "");
    }
}

static void write_sharing(const layout_report *report, FILE *out) {
    unit_number *units = NULL;
    fputs("  rankdir=LR;\n", out);
    for (size_t first = 0, index = 0; index < arrlenu(report->areas); first = index) {
        fprintf(out, "  a%zu [label=\"", first);
        write_escaped(report->areas[first].title, out);
        fputs("\"];\n", out);
        for (size_t end = end_of_views(report, first); index < end; index++) {
            const report_area *area = &report->areas[index];
            if (shgeti(units, area->unit) < 0) {
                shput(units, area->unit, index);
                fprintf(out, "  u%zu [shape=ellipse, label=\"", index);
                write_escaped(area->unit, out);
                fputs("\"];\n", out);
            }
            fprintf(out, "  u%zu -> a%zu [label=\"%" PRIu64 "\"];\n", shget(units, area->unit),
                    first, area->size);
        }
    }
    shfree(units);
}

void write_layout_dot(const layout_report *report, FILE *out) {
    fputs("digraph layout {\n  node [shape=box, fontname=sans];\n  edge [fontname=sans];\n"
          "  fontname=sans;\n  label=\"",
          out);
    report_total *totals = report_totals(report);
    for (size_t index = 0; index < arrlenu(totals); index++) {
        fprintf(out, "%s: %s\\n", totals[index].name, totals[index].value);
    }
    arrfree(totals);
    for (size_t index = 0; index < arrlenu(report->notes); index++) {
        write_escaped(report->notes[index], out);
        fputs("\\n", out);
    }
    fputs("\";\n", out);
    for (size_t index = 0; index < arrlenu(report->routines); index++) {
        write_routine(report, index, out);
    }
    if (report->kind == REPORT_FORTRAN) {
        write_sharing(report, out);
    }
    fputs("}\n", out);
}

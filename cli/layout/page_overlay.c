/* The picture of the overlay: a row for each routine, with its record drawn to scale. */
#include "cli/layout/markup.h"
#include "cli/layout/phrases.h"

#include <stdlib.h>

enum { MOST_ROWS = 300 };

typedef struct chart {
    const layout_report *report;
    FILE *out;
    bool has_sequential;
    uint64_t width; /* the bytes that a track spans */
} chart;

static int compare_needs(const void *left, const void *right) {
    const report_routine *first = *(const report_routine *const *)left;
    const report_routine *second = *(const report_routine *const *)right;
    if (first->need != second->need) {
        return first->need > second->need ? -1 : 1;
    }
    return (first > second) - (first < second);
}

static void put_bar(const chart *picture, const char *style, uint64_t offset, uint64_t size) {
    double width = (double)picture->width;
    put_markup(picture->out,
               "<td class=\"track\"><span class=\"bar %s\" style=\"left:%p;width:%p\"></span></td>",
               style, (double)offset / width, (double)size / width);
}

static void put_row(const chart *picture, const report_routine *routine) {
    const layout_report *report = picture->report;
    uint64_t size = routine->record.size;
    put_markup(picture->out,
               "<tr><th scope=\"row\" title=\"%s\"><code>%s</code></th><td class=\"number\">%s</td>"
               "<td class=\"number\">%s</td>",
               routine_remarks(report, routine), routine->name, frame_phrase(report, routine, size),
               routine->reasons != 0 ? "?" : range_phrase(report, routine->offset, size));
    const char *style = routine->reasons != 0 ? "unsure" : routine->is_on_worst_path ? "heavy" : "";
    if (routine->is_recursive && routine->reasons == 0) { /* it shares its group's whole span */
        size = step_size(report, (size_t)(routine - report->routines));
        put_bar(picture, style, routine->need - size, size);
    } else {
        put_bar(picture, style, routine->offset, size);
    }
    if (picture->has_sequential) {
        size = routine->record.size;
        put_markup(picture->out, "<td class=\"number\">%s</td>",
                   range_phrase(report, routine->sequential_offset, size));
        put_bar(picture, "plain", routine->sequential_offset, size);
    }
    fputs("</tr>\n", picture->out);
}

static void put_heading(const chart *picture, const char *name) {
    put_markup(picture->out,
               "<th class=\"number\">%s</th><th class=\"ruler\"><span>0</span><span>%u</span></th>",
               name, picture->width);
}

static void put_legend(const chart *picture) {
    put_markup(picture->out,
               "<section><h2>Overlay</h2><p class=\"quiet\">Each record starts above those of all "
               "that it can call, so routines that are never active together share bytes.</p>\n"
               "<div class=\"panel\"><p class=\"legend\"><span class=\"bar heavy\"></span>on the "
               "heaviest path <span class=\"bar\"></span>elsewhere");
    if (picture->report->reasons != 0) {
        fputs(" <span class=\"bar unsure\"></span>place not known", picture->out);
    }
    fputs("</p>\n", picture->out);
}

void draw_overlay(const layout_report *report, FILE *out) {
    const report_routine **rows = NULL;
    chart picture = {report, out, report->kind != REPORT_C, 1};
    for (size_t index = 0; index < arrlenu(report->routines); index++) {
        arrput(rows, &report->routines[index]);
        picture.width = rows[index]->need > picture.width ? rows[index]->need : picture.width;
    }
    size_t shown = arrlenu(rows) < MOST_ROWS ? arrlenu(rows) : MOST_ROWS;
    picture.has_sequential = picture.has_sequential && shown == arrlenu(rows);
    if (picture.has_sequential && report->sequential > picture.width) {
        picture.width = report->sequential;
    }
    if (!picture.has_sequential && rows != NULL) {
        qsort(rows, arrlenu(rows), sizeof *rows, compare_needs);
    }
    put_legend(&picture);
    fputs("<table class=\"overlay\"><tr><th>routine</th><th class=\"number\">size</th>", out);
    put_heading(&picture, "layered");
    if (picture.has_sequential) {
        put_heading(&picture, "sequential");
    }
    fputs("</tr>\n", out);
    for (size_t index = 0; index < shown; index++) {
        put_row(&picture, rows[index]);
    }
    fputs("</table>\n", out);
    put_left_out(out, arrlenu(rows) - shown, "routines, which need less");
    fputs("</div></section>\n", out);
    arrfree(rows);
}

/* Where the report goes, and in what form. */
#include "cli/layout/output.h"

#include "support/output_file.h"

#include <string.h>
#include <strings.h>

typedef void report_writer(const layout_report *report, FILE *out);

typedef struct formed_report {
    const layout_report *report;
    report_writer *write;
} formed_report;

static bool ends_with(const char *path, const char *ending) {
    const char *dot = strrchr(path, '.');
    return dot != NULL && strcasecmp(dot, ending) == 0;
}

static bool write_formed(const void *content, FILE *out) {
    const formed_report *formed = content;
    formed->write(formed->report, out);
    return true;
}

/* A null path is standard output. */
static bool write_file(const layout_report *report, report_writer *write, const char *path) {
    return write_output(path, OUTPUT_DATA, write_formed, &(formed_report){report, write});
}

bool write_report(const layout_report *report) {
    static report_writer *const writers[] = {write_layout_text, write_layout_json, write_layout_dot,
                                             write_layout_text};
    const char *path = report->options->output;
    layout_format format = report->options->format;
    if (path == NULL || strcmp(path, "-") == 0) {
        return write_file(report, writers[format], NULL);
    }
    if (ends_with(path, ".html") || ends_with(path, ".htm")) {
        return write_file(report, write_layout_page, path) &&
               (format == FORMAT_NOT_GIVEN || write_file(report, writers[format], NULL));
    }
    if (format == FORMAT_NOT_GIVEN && (ends_with(path, ".json") || ends_with(path, ".dot"))) {
        format = ends_with(path, ".json") ? FORMAT_JSON : FORMAT_DOT;
    }
    return write_file(report, writers[format], path);
}

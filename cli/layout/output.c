/* Where the report goes. A file is replaced only once all of its successor is written. */
#include "cli/layout/output.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

typedef void report_writer(const layout_report *report, FILE *out);

static bool ends_with(const char *path, const char *ending) {
    const char *dot = strrchr(path, '.');
    return dot != NULL && strcasecmp(dot, ending) == 0;
}

static bool is_input(const layout_options *options, const struct stat *target) {
    for (size_t index = 0; index < arrlenu(options->paths); index++) {
        struct stat source;
        if (stat(options->paths[index], &source) == 0 && source.st_dev == target->st_dev &&
            source.st_ino == target->st_ino) {
            return true;
        }
    }
    return false;
}

static bool write_and_close(const layout_report *report, report_writer *write, FILE *out) {
    if (out == NULL) {
        return false;
    }
    write(report, out);
    bool has_failed = ferror(out) != 0;
    return fclose(out) == 0 && !has_failed;
}

static bool write_file(const layout_report *report, report_writer *write, const char *path) {
    text_place place = {path, 0};
    struct stat target;
    if (stat(path, &target) == 0 && is_input(report->options, &target)) {
        return fail_at(place, "the output would replace an input");
    }
    if (lstat(path, &target) == 0 && !S_ISREG(target.st_mode)) {
        return write_and_close(report, write, fopen(path, "we")) ||
               fail_at(place, "%s", strerror(errno));
    }
    const char *draft = pool_format(report->pool, "%s.%ld.part", path, (long)getpid());
    if (write_and_close(report, write, fopen(draft, "wxe")) && rename(draft, path) == 0) {
        return true;
    }
    fail_at(place, "%s", strerror(errno));
    unlink(draft);
    return false;
}

static bool write_standard_output(const layout_report *report, report_writer *write) {
    write(report, stdout);
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           fail_at((text_place){"standard output", 0}, "%s", strerror(errno));
}

bool write_report(const layout_report *report) {
    static report_writer *const writers[] = {write_layout_text, write_layout_json, write_layout_dot,
                                             write_layout_text};
    const char *path = report->options->output;
    layout_format format = report->options->format;
    if (path == NULL || strcmp(path, "-") == 0) {
        return write_standard_output(report, writers[format]);
    }
    if (ends_with(path, ".html") || ends_with(path, ".htm")) {
        return write_file(report, write_layout_page, path) &&
               (format == FORMAT_NOT_GIVEN || write_standard_output(report, writers[format]));
    }
    if (format == FORMAT_NOT_GIVEN && (ends_with(path, ".json") || ends_with(path, ".dot"))) {
        format = ends_with(path, ".json") ? FORMAT_JSON : FORMAT_DOT;
    }
    return write_file(report, writers[format], path);
}

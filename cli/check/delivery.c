#include "cli/check/delivery.h"

#include "cli/check/report/page.h"
#include "cli/check/report/text.h"

#include <stdlib.h>

typedef struct {
    const json_t *report;
    report_format format;
    text_options text;
} document;

static bool write_document(const void *content, FILE *out) {
    const document *written = content;
    if (written->format == FORMAT_TEXT) {
        print_report(written->report, written->text, out);
    } else if (written->format == FORMAT_HTML) {
        print_report_page(written->report, out);
    } else {
        json_dumpf(written->report, out, JSON_COMPACT | JSON_REAL_PRECISION(6));
        fputc('\n', out);
    }
    return true;
}

bool delivery_open(delivery *out, const check_options *options) {
    *out = (delivery){.options = options, .children = json_array()};
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    if (options->output == NULL) {
        return true;
    }
    out->is_claimed = output_claim(&out->file, options->output, OUTPUT_DATA);
    if (out->is_claimed) {
        output_watch(&out->file);
    }
    return out->is_claimed;
}

void delivery_close(delivery *out) {
    if (out->is_claimed) {
        output_abandon(&out->file);
    }
    json_decref(out->children);
}

static bool is_for_terminal(const delivery *out) {
    return out->options->output == NULL && out->options->format == FORMAT_TEXT;
}

void deliver_errors(delivery *out, checked_process *process) {
    while (is_for_terminal(out) && process->errors_printed < json_array_size(process->errors)) {
        print_misuse(json_array_get(process->errors, process->errors_printed++), stderr);
    }
}

static bool has_findings(const json_t *report) {
    return json_array_size(json_object_get(report, "errors")) > 0 ||
           json_array_size(json_object_get(report, "lost")) > 0;
}

/* NULL for standard error. The caller frees it. */
static char *path_for(const delivery *out, pid_t id) {
    const char *output = out->options->output;
    return output == NULL ? NULL
           : id == out->first || out->file.is_stream
               ? formatted("%s", output)
               : formatted("%s.%d%s", output, id,
                           out->options->format == FORMAT_HTML ? ".html" : "");
}

static void note_child(delivery *out, json_t *report, const char *path) {
    const json_t *lost = json_object_get(json_object_get(report, "totals"), "lost");
    json_array_append_new(
        out->children, json_pack("{sO sO sI sI so}", "process", json_object_get(report, "process"),
                                 "command", json_object_get(report, "command"), "errors",
                                 (json_int_t)json_array_size(json_object_get(report, "errors")),
                                 "lost", number_member(lost, "bytes"), "report", plain_text(path)));
}

static bool write_report(delivery *out, const document *written, const char *path, bool is_first) {
    if (path == NULL) {
        return write_document(written, stderr);
    }
    if (is_first && out->is_claimed) {
        out->is_claimed = false;
        return output_write(&out->file, write_document, written);
    }
    /* A later report must not replace a file that the first one had to spare. */
    return !(is_first && out->has_failed) &&
           write_output(path, OUTPUT_DATA, write_document, written);
}

void deliver_report(delivery *out, checked_process *process) {
    json_t *report = process->report;
    bool is_first = process->id == out->first;
    char *path = path_for(out, process->id);
    if (is_first) {
        json_object_set(report, "children", out->children);
    } else if (process->has_ended) {
        note_child(out, report, path);
    }
    out->has_findings |= process->has_ended && has_findings(report);
    /* A script runs hundreds of children, and a terminal needs only those with something to say. */
    if (is_first || !is_for_terminal(out) || has_findings(report) || !process->has_ended ||
        process->obstacle != NULL || json_array_size(process->history) > 1) {
        document written = {
            report, out->options->format, {out->options->top, process->errors_printed}};
        out->has_failed |= !write_report(out, &written, path, is_first);
        process->errors_printed = is_for_terminal(out) ? json_array_size(process->errors) : 0;
    }
    free(path);
    json_decref(report);
    process->report = NULL;
}

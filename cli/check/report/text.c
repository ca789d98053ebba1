#include "cli/check/report/text.h"

#include "cli/check/report/values.h"
#include "cli/check/symbols/frames.h"

#include <stdlib.h>

static phrase count_at(const json_t *object, const char *key, const char *noun) {
    return counted((uint64_t)number_member(object, key), noun);
}

static void print_amount(const json_t *total, FILE *out) {
    fprintf(out, "%s in %s", count_at(total, "bytes", "byte").text,
            number_member(total, "blocks") < 0 ? "fewer blocks"
                                               : count_at(total, "blocks", "block").text);
}

static void print_stack(const char *label, const json_t *stack, FILE *out) {
    for (size_t level = 0; level < json_array_size(stack); level++) {
        char *frame = frame_text(json_array_get(stack, level));
        fprintf(out, "%14s %s\n", level == 0 ? label : "by", frame);
        free(frame);
    }
}

static void print_joined(const json_t *texts, const char *separator, size_t most, FILE *out) {
    for (size_t index = 0; index < json_array_size(texts) && index <= most; index++) {
        fprintf(out, "%s%.200s", index > 0 ? separator : "",
                index < most ? json_string_value(json_array_get(texts, index)) : "...");
    }
}

void print_misuse(const json_t *error, FILE *out) {
    fprintf(out, "%s: %s\n", text_member(error, "kind"), text_member(error, "message"));
    print_stack("at", json_object_get(error, "stack"), out);
    print_stack("freed at", json_object_get(error, "freed"), out);
    print_stack("allocated at", json_object_get(error, "allocated"), out);
    fputc('\n', out);
}

void print_entry(const char *word, const json_t *entry, FILE *out) {
    bool is_indirect = json_is_false(json_object_get(entry, "direct"));
    const json_t *path = json_object_get(entry, "path");
    fprintf(out, "%s%s: ", word, is_indirect ? " indirectly" : "");
    print_amount(entry, out);
    if (number_member(entry, "retained") > number_member(entry, "bytes")) {
        fprintf(out, ", and %s with what they point to", count_at(entry, "retained", "byte").text);
    }
    fputc('\n', out);
    if (path != NULL) {
        fprintf(out, "%14s ", "through");
        print_joined(path, " -> ", SIZE_MAX, out);
        fputc('\n', out);
    }
    print_stack("allocated at", json_object_get(entry, "stack"), out);
    fputc('\n', out);
}

static void print_list(const char *word, const json_t *list, size_t top, FILE *out) {
    size_t count = json_array_size(list);
    for (size_t index = 0; index < count && index < top; index++) {
        print_entry(word, json_array_get(list, index), out);
    }
    if (count > top) {
        fprintf(out, "%s: %s more; --top=%zu shows them\n\n", word,
                counted(count - top, "site").text, count);
    }
}

static void print_totals(const json_t *report, FILE *out) {
    const json_t *totals = json_object_get(report, "totals");
    const json_t *suppressed = json_object_get(totals, "suppressed");
    fputs("; lost ", out);
    print_amount(json_object_get(totals, "lost"), out);
    fputs("; held ", out);
    print_amount(json_object_get(totals, "held"), out);
    if (number_member(suppressed, "blocks") > 0) {
        fputs("; suppressed ", out);
        print_amount(suppressed, out);
    }
    fprintf(out, "\nstrata: guarded %s of %s", count_at(totals, "guarded", "").text,
            count_at(totals, "allocations", "allocation").text);
}

static void print_summary(const json_t *report, FILE *out) {
    fprintf(out, "strata: process %lld (", number_member(report, "process"));
    print_joined(json_object_get(report, "command"), " ", 4, out);
    fprintf(out, "), %s\nstrata: %s", text_member(report, "when"),
            counted(json_array_size(json_object_get(report, "errors")), "error").text);
    if (number_member(report, "suppressed_errors") > 0) {
        fprintf(out, " and %s suppressed", count_at(report, "suppressed_errors", "").text);
    }
    if (json_object_get(report, "unexamined") != NULL) {
        fprintf(out, "; its memory was not examined, because %s",
                text_member(report, "unexamined"));
    } else {
        print_totals(report, out);
    }
    fputc('\n', out);
}

void print_report(const json_t *report, text_options options, FILE *out) {
    const json_t *errors = json_object_get(report, "errors");
    for (size_t index = options.errors_printed; index < json_array_size(errors); index++) {
        print_misuse(json_array_get(errors, index), out);
    }
    if (json_object_get(report, "crash") != NULL) {
        fprintf(out, "crash: %s\n", text_member(report, "when"));
        print_stack("at", json_object_get(report, "crash"), out);
        fputc('\n', out);
    }
    print_list("lost", json_object_get(report, "lost"), options.top, out);
    print_list("held", json_object_get(report, "held"), options.top, out);
    print_list("grown", json_object_get(report, "growth"), options.top, out);
    print_summary(report, out);
}

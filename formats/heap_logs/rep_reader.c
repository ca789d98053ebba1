/* Reads the traces of the CS:APP malloc lab.
 *
 *   file = number number number-of-calls number { call }
 *   call = "a" id [ size ] | "r" id [ size ] | "f" id
 *
 * As in the lab's own driver, a call with no size has that of the call before.
 * Editions of the lab differ over the other numbers of the header, and none is needed here. */
#include "formats/heap_logs/heap_log.h"
#include "formats/heap_logs/words.h"

#include <string.h>
#include <strings.h>

enum { HEADER_NUMBERS = 4, PLACE_OF_CALL_COUNT = 2 };

bool looks_like_rep(const input *in) {
    const char *text = (const char *)in->next;
    const char *extension = strrchr(in->path, '.');
    uint64_t number = 0;
    int numbers = 0;
    while (take_number(&text, &number)) {
        numbers++;
    }
    return (extension != NULL && strcasecmp(extension, ".rep") == 0) ||
           (numbers == HEADER_NUMBERS && (take_word(&text, "a") || take_word(&text, "f") ||
                                          take_word(&text, "r") || is_blank(text)));
}

static bool read_header(heap_log *log) {
    const char *text = "";
    for (int place = 0; place < HEADER_NUMBERS; place++) {
        uint64_t number = 0;
        text = is_blank(text) ? heap_log_line(log) : text;
        if (text == NULL || !take_number(&text, &number) ||
            (place == HEADER_NUMBERS - 1 && !is_blank(text))) {
            return heap_log_refuse_line(log, "the four numbers that start a .rep file");
        }
        if (place == PLACE_OF_CALL_COUNT) {
            log->promised_calls = number;
        }
    }
    return true;
}

static bool parse_call(heap_log *log, const char *text, heap_event *event) {
    if (take_word(&text, "a")) {
        event->kind = EVENT_ALLOCATE;
    } else if (take_word(&text, "r")) {
        event->kind = EVENT_RESIZE;
    } else if (take_word(&text, "f")) {
        event->kind = EVENT_RELEASE;
    } else {
        return false;
    }
    bool has_id = take_number(&text, &event->before);
    event->after = event->before;
    if (event->kind != EVENT_RELEASE) {
        bool has_size = take_number(&text, &event->size);
        has_id &= has_size || !log->in.is_line_cut;
        log->last_size = event->size = has_size ? event->size : log->last_size;
    }
    return has_id && is_blank(text);
}

/* Later editions write free(NULL) so. */
static bool releases_nothing(const char *text) {
    return take_word(&text, "f") && take_word(&text, "-1") && is_blank(text);
}

static bool read_rep_event(heap_log *log, heap_event *event) {
    if (log->in.line == 0 && !read_header(log)) {
        return false;
    }
    for (const char *line = NULL; (line = heap_log_line(log)) != NULL; log->events++) {
        if (parse_call(log, line, event)) {
            return true;
        }
        if (!releases_nothing(line)) {
            /* A bad last line that the header counts as the last call is a mistake, not a cut. */
            log->in.is_line_cut &= log->events + 1 < log->promised_calls;
            return heap_log_refuse_line(log, "'a ID SIZE', 'r ID SIZE' or 'f ID'");
        }
    }
    log->notes.is_truncated = log->events < log->promised_calls;
    return false;
}

const heap_log_format rep_format = {
    .name = "rep",
    .read = read_rep_event,
    .has_lines = true,
    .is_complete = true,
};

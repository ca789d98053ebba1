/* The buffer variable, `get` and `put` of a typed file under {$mode iso}, where the file can also
 * be named and sought in. The buffer variable is a window on the element at the file's position,
 * loaded when the program looks through it. Past the last element it keeps its value. */
#include "pascal/runtime/io/named_file.h"
#include "pascal/runtime/state.h"
#include "pascal/runtime/system/system.h"

#include <stdlib.h>

static void load(pas_at at, pas_stream *stream) {
    pas_records *records = &stream->records;
    if (!records->is_ahead && !pas_records_have_ended(at, stream)) {
        records->is_ahead = pas_records_read(at, stream, stream->window, records->record_bytes) ==
                            records->record_bytes;
    }
}

static pas_stream *with_window(pas_at at, pas_file *file, int64_t element_bytes) {
    pas_stream *stream = pas_stream_of(at, file, 0);
    if (stream->window == NULL && (stream->window = calloc(1, (size_t)element_bytes + 1)) == NULL) {
        pas_fault(at, "out of memory for the file '%s'", pas_subject(at).text);
    }
    return stream;
}

void *pas_window(pas_at at, pas_file *file, int64_t element_bytes) {
    pas_stream *stream = with_window(at, file, element_bytes);
    bool is_inspected =
        stream->mode == PAS_RANDOM && stream->records.may_read && !stream->records.is_generated;
    if (is_inspected && pas_records_in(at, file, PAS_READING) != NULL) {
        load(at, stream);
    }
    return stream->window;
}

void pas_get_window(pas_at at, pas_file *file, int64_t element_bytes) {
    pas_stream *stream = with_window(at, file, element_bytes);
    if (pas_records_in(at, file, PAS_READING) != NULL) {
        load(at, stream);
        stream->records.is_ahead = false;
    }
}

void pas_put_window(pas_at at, pas_file *file, int64_t element_bytes) {
    pas_write_element(at, file, with_window(at, file, element_bytes)->window, element_bytes);
}

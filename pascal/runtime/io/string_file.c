/* `writestr` and `readstr` are `write` and `read` on a hidden text file that holds the string. */
#include "pascal/runtime/io/stream.h"
#include "pascal/runtime/io/turbo_file.h"

void pas_write_to_string(pas_at at, pas_file *file) {
    pas_stream *stream = pas_stream_of(at, file, 0);
    stream->origin = PAS_STRING;
    pas_stream_begin_writing(at, stream);
}

pas_text pas_written_string(pas_at at, pas_file *file) {
    const pas_stream *stream = pas_stream_of(at, file, 0);
    return pas_text_at(stream->bytes, stream->cursor.write_next - stream->bytes);
}

void pas_read_from_string(pas_at at, pas_file *file, pas_text text) {
    pas_write_to_string(at, file);
    pas_stream *stream = (pas_stream *)*file;
    pas_stream_write(at, stream, text.at, (size_t)text.length);
    pas_stream_start_reading(at, stream);
}

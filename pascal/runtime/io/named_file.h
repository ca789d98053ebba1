/* What the files of Turbo Pascal's file routines share. */
#ifndef PASCAL_RUNTIME_IO_NAMED_FILE_H
#define PASCAL_RUNTIME_IO_NAMED_FILE_H

#include "pascal/runtime/io/stream.h"

/* The name as a C string, in the scratch text. */
const char *pas_path_of(pas_text name);

/* binary_file.c */
/* Opens a stream that is closed, or rewinds a temporary one. `flags` are those of open(2). */
void pas_open_records(pas_at at, pas_stream *stream, int flags, int64_t record_bytes,
                      bool is_typed);
/* Null after a failure. `mode` says which way data is to go, or is PAS_RANDOM for neither. */
pas_stream *pas_records_in(pas_at at, const pas_file *file, pas_mode mode);
/* Gives how many bytes there were, or -1 after a failure. */
int64_t pas_records_read(pas_at at, pas_stream *stream, void *to, int64_t count);
bool pas_records_have_ended(pas_at at, pas_stream *stream);

#endif

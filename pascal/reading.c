/* Chooses the dialect, and reads the program in it. Where the heading leaves the choice open, the
 * program is read both ways in silence, and if neither compiles, once more for its messages. */
#include "pascal/base/encoding.h"
#include "pascal/check/check.h"
#include "pascal/passes.h"
#include "pascal/syntax/tree.h"

#include <stb/stb_ds.h>

typedef struct reading {
    bool parses;
    uint32_t first_error;
} reading;

void release_job(unit *job) {
    shfree(job->names);
    arrfree(job->files);
    arrfree(job->encodings);
    arrfree(job->warnings);
    arena_release(&job->memory);
}

static void restart(unit *job, const pascal_source *source, const dialect *chosen, FILE *messages) {
    release_job(job);
    *job = (unit){.text = *source,
                  .options = job->options,
                  .dialect = chosen,
                  .has_looked_for_files = job->has_looked_for_files};
    job->source = &job->text;
    job->messages = messages;
    add_file_encoding(job, (span){0, source->length}, source->had_byte_order_mark, 0);
}

static bool read_aloud(unit *job, const pascal_source *source, const dialect *chosen) {
    restart(job, source, chosen, stderr);
    bool is_accepted = parse_program(job) && check_program(job);
    if (!is_accepted) {
        note_doubtful_brace(job);
    }
    return is_accepted;
}

static reading read_quietly(unit *job, const pascal_source *source, const dialect *chosen) {
    reading done = {0};
    restart(job, source, chosen, NULL);
    done.parses = parse_program(job);
    if (done.parses) {
        done.parses = job->errors == 0;
        check_program(job);
    }
    done.first_error = job->first_error;
    job->messages = stderr;
    return done;
}

/* An error in a unit or an included file lies past the whole of the program's own text. */
static bool gets_further(reading one, reading other) {
    return one.parses != other.parses ? one.parses : one.first_error > other.first_error;
}

static bool read_either_way(unit *job, const pascal_source *source) {
    reading iso = read_quietly(job, source, ISO_DIALECT);
    if (job->errors == 0) {
        return true;
    }
    reading turbo = read_quietly(job, source, TURBO_DIALECT);
    return job->errors == 0 ||
           read_aloud(job, source, gets_further(turbo, iso) ? TURBO_DIALECT : ISO_DIALECT);
}

bool read_program(unit *job, const pascal_source *source) {
    pascal_dialect asked = job->options->strict ? DIALECT_ISO : job->options->dialect;
    if (asked != DIALECT_INFERRED) {
        return read_aloud(job, source, asked == DIALECT_ISO ? ISO_DIALECT : TURBO_DIALECT);
    }
    restart(job, source, TURBO_DIALECT, NULL);
    opening seen = scan_opening(job);
    bool may_be_iso = seen.mode != NULL ? seen.mode == ISO_DIALECT : seen.has_parameters;
    return may_be_iso ? read_either_way(job, source) : read_aloud(job, source, TURBO_DIALECT);
}

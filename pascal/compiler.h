/* The Pascal compiler, as the command sees it. */
#ifndef PASCAL_COMPILER_H
#define PASCAL_COMPILER_H

#include "model/schema.h"
#include "model/storage_report.h"
#include "pascal/language.h"
#include "pascal/source.h"
#include "support/encoding.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* The first value of each choice is its default. */
typedef enum pascal_frames {
    FRAMES_NATIVE,
    FRAMES_STACK,
    FRAMES_STATIC,
    FRAMES_SEQUENTIAL,
    FRAMES_HEAP,
} pascal_frames;

typedef enum pascal_dialect { DIALECT_INFERRED, DIALECT_ISO, DIALECT_TURBO } pascal_dialect;

/* By default it is deep under static scope, and shallow under dynamic scope. */
typedef enum pascal_binding { BINDING_USUAL, BINDING_SHALLOW, BINDING_DEEP } pascal_binding;

#define IDLE_STRESS_ADVICE "--stress has no effect without a collector, such as --heap=mark-sweep"

/* A textbook's order of the fields of a record, each at most once. With none it is strata's own. */
typedef struct pascal_record_field {
    model_role
        role; /* VALUE for all the parameters, VARIABLE for the locals, BOUND for dope vectors */
    const char *name;
} pascal_record_field;

typedef struct pascal_record {
    int count;
    pascal_record_field fields[MODEL_AS_VALUE + 1];
} pascal_record;

/* -1 if it has no such field. */
static inline int record_place(const pascal_record *record, model_role role) {
    int place = record->count - 1;
    while (place >= 0 && record->fields[place].role != role) {
        place--;
    }
    return place;
}

/* What a translation writes: the program, or what one pass has left. */
typedef enum pascal_output { EMIT_C, EMIT_IR, EMIT_TREE } pascal_output;

typedef struct pascal_options {
    pascal_output output;
    bool verifies; /* the compiler's own work: the IR's invariants, and that the C has no warning */
    pascal_dialect dialect;
    char encoding[ENCODING_NAME_BYTES]; /* empty unless --encoding names one */
    bool checks;
    bool strict;
    bool loose;
    bool stats;
    bool leaks;
    bool debug;
    bool trace; /* report each new and dispose to lib/trace */

    bool omits_warnings;    /* they were given for another translation of this program */
    bool advises_on_widths; /* warn if the dialect decides how a number is written */
    bool shows_source;      /* on a page, so each file must be valid in its encoding */

    bool instruments; /* record every event, for `strata view` and --at */
    model_question at;

    const char *heap; /* null for the default, which depends on the program */
    bool keeps_cycles;
    bool stress;
    uint64_t heap_size;  /* 0 for no limit */
    uint64_t stack_size; /* 0 for the default */

    pascal_frames frames;
    pascal_record record;
    pascal_pass pass;
    bool uses_display;
    bool separate_blocks;
    bool dynamic_scope;
    pascal_binding binding;

    /* For a plan of another machine's storage, from which no C is made; 0 for this machine's. */
    uint64_t pointer_bytes;
    uint64_t widest_alignment;
} pascal_options;

enum { PASCAL_MOST_PARTITIONS = 32 };

/* What a translation found out, beside the C. */
typedef struct pascal_outcome {
    bool has_warnings; /* other than the advice on widths */
    bool has_looked_for_files;
    /* Above 1, the C may be compiled once for each partition, with PAS_PARTITIONS as its bit. */
    int partition_count;
    struct encoding_name {
        char name[ENCODING_NAME_BYTES];
    } * encodings; /* under `shows_source`, an stb_ds array: one for each of the user's files */
} pascal_outcome;

/* Writes the `output`, or prints its errors, writes nothing and returns false. */
bool pascal_compile(const pascal_source *source, const pascal_options *options, FILE *out,
                    pascal_outcome *outcome);

/* Adds the program's routines, areas and notes to the report, or prints its errors and returns
 * false. The program is the first routine, and the first note says where records lie. */
bool pascal_report_storage(const pascal_source *source, const pascal_options *options,
                           storage_report *report);

/* A typed file that strata 0.1.0 wrote. */
typedef struct pascal_old_file {
    const char *old_path, *new_path;
    FILE *old;
    char *type_names; /* of its values, with commas between; null for the program's only one */
    char **variants;  /* an stb_ds array of the fields whose variants to take where no tag says */
} pascal_old_file;

/* Writes the file's values in today's layouts, or prints why not and returns false. */
bool pascal_upgrade_file(const pascal_source *source, const pascal_options *options,
                         const pascal_old_file *file);

#endif

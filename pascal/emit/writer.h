/* What the files of emit/ share.
 *
 * Names. A user's name is written in lower case, and every name that we invent holds a capital, so
 * the two never meet. A local or a field keeps its Pascal name, for gdb's sake, unless C or the
 * run time could claim it; a name at file scope always gets a suffix. */
#ifndef PASCAL_EMIT_WRITER_H
#define PASCAL_EMIT_WRITER_H

#include "pascal/plan/plan.h"

typedef struct writer {
    unit *job;
    FILE *out;
    const routine *routine;
    uint32_t *line_starts;
    int indent;
    unsigned line;    /* the Pascal line that the C compiler takes the next line of C for */
    const char *path; /* and its file */
    int jumps;        /* for naming the labels that we invent */
    /* A value may lie at any address, so no C type has an alignment and declarations give it. */
    bool is_unaligned;
    bool is_telling; /* the operands only describe the run, and are no part of it */
} writer;

/* text.c */
void put(writer *w, const char *text);
void print(writer *w, const char *format, ...) __attribute__((format(printf, 2, 3)));
void put_integer(writer *w, int64_t value);
void put_string(writer *w, const char *bytes, size_t length);
void index_lines(writer *w);
unsigned source_line(const writer *w, uint32_t position);
/* Starts a line of C that belongs to this place in the Pascal. */
void start_line(writer *w, uint32_t position);
void name_source(writer *w, uint32_t position);

/* name.c */
void put_slot_name(writer *w, const slot *named);
void put_field_name(writer *w, const field *named);
void put_routine_name(writer *w, const routine *named);
void put_record_type(writer *w, const routine *owner); /* its tag */
/* Whether the program may see one variable as two types, which C must then be told. */
bool puns_types(const writer *w);
void put_type(writer *w, const type *named);
/* The same as a part of something, or at the end of an address. */
void put_stored_type(writer *w, const type *named);
void put_declaration(writer *w, const slot *declared);

/* struct.c */
void emit_struct_of(writer *w, const type *of);

/* type.c */
void emit_types(writer *w);

/* layout.c */
void emit_type_layout(writer *w, const type *of);
void emit_record_layout(writer *w, const routine *owner);

/* record.c */
void emit_record(writer *w, const routine *owner);

/* operand.c */
void emit_operand(writer *w, const operand *value);

/* step.c */
void emit_steps(writer *w, const step *steps);

/* story.c */
void emit_story(writer *w);

/* routine.c */
void emit_heading(writer *w, const routine *declared);
void emit_routine(writer *w, const routine *defined);

#endif

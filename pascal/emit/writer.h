/* What the files of emit/ share. */
#ifndef PASCAL_EMIT_WRITER_H
#define PASCAL_EMIT_WRITER_H

#include "pascal/ir/ir.h"
#include "support/buffer.h"

typedef struct writer {
    const ir_program *program;
    FILE *out;
    char *text; /* a buffer of what is not yet written there */
    int indent;
    const ir_routine *routine; /* that is being written */
    ir_location location;      /* that the C compiler takes the current line of C for */
    int invented;              /* for naming labels and padding */
} writer;

static inline void put(writer *w, const char *text) {
    buffer_add(&w->text, text);
}

/* text.c. `print` is several times slower than the others, so each step's text does without it. */
void print(writer *w, const char *format, ...) __attribute__((format(printf, 2, 3)));
void put_integer(writer *w, int64_t value);
void put_indent(writer *w);
void put_string(writer *w, const char *bytes, size_t length);
/* Starts a line of C that belongs to this place in the source. */
void start_line(writer *w, ir_location location);

/* What lies between these is compiled only in the given partitions. */
void open_partitions(writer *w, ir_partitions partitions);
void close_partitions(writer *w);

/* name.c */
void put_name(writer *w, const char *name);
/* Up to and including the parenthesis. */
void put_service(writer *w, ir_service service, bool is_out_of_line);
void put_type(writer *w, const ir_type *named);
/* A type's form that may alias every other. That of a named type is a wrapper, with one member, It.
 */
bool has_any_form(const writer *w, const ir_type *of);
void put_any_form(writer *w, const ir_type *named);
void put_declaration(writer *w, const ir_type *of, const char *name, uint64_t alignment);

/* struct.c */
void emit_type(writer *w, const ir_type *defined);

/* data.c */
void declare_static(writer *w, const ir_slot *declared);
void emit_static(writer *w, const ir_slot *defined);

/* value.c */
void emit_value(writer *w, const ir_value *value);
/* The same, where a value of the type `wanted` is stored or passed. */
void emit_value_as(writer *w, const ir_value *value, const ir_type *wanted);

/* assignment.c */
void emit_assignment(writer *w, const ir_value *target, const ir_value *value);

/* step.c */
void emit_steps(writer *w, const ir_step *steps);

/* routine.c */
void emit_heading(writer *w, const ir_routine *declared);
void emit_routine(writer *w, const ir_routine *defined);

#endif

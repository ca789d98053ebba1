/* What a language's run time tells the model, beyond its tables. */
#ifndef MODEL_LANGUAGE_H
#define MODEL_LANGUAGE_H

#include "model/schema.h"

#include <strata/frame.h>

typedef struct model_file {
    const char *path;
    const char *text;
    uint32_t start; /* the position of its first byte */
    uint32_t bytes;
} model_file;

/* Where a pointer leads. */
typedef struct model_target {
    const char *address; /* null for a null pointer */
    bool is_dangling;
} model_target;

typedef struct model_language {
    model_language_kind kind;
    const model_program *program;
    const model_file *files; /* by position; --at names a line of the first */
    uint32_t file_count;
    const char *heap;

    /* Null unless the language keeps its records with lib/frame. */
    const strata_control *control;
    const strata_frame *program_frame;
    bool has_control_stack;

    /* Decodes a pointer, which may carry a tag or be weak. `word` has a value. */
    model_target (*follow)(const model_type *type, const void *word);
    /* Returns the address if it lies in a string that no variable holds, such as a literal. The
     * function may be null. */
    const char *(*constant_text)(const char *address);
    /* Writes out what the program has printed so far. */
    void (*flush)(void);
} model_language;

#endif

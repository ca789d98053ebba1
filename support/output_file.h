/* The one writer of the command's output files.
 *
 * - It replaces no input (support/inputs.h), and no file that may not be written.
 * - A file is replaced whole or not at all, by renaming a temporary file beside it, and keeps its
 *   permissions and, where that is allowed, its owner.
 * - A symbolic link stays, and the file that it leads to is written.
 * - A device, a pipe or an open descriptor such as /dev/stdout is written as it is.
 *
 * Each function that fails prints why. There is one output at a time. */
#ifndef SUPPORT_OUTPUT_FILE_H
#define SUPPORT_OUTPUT_FILE_H

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>

typedef enum output_kind {
    OUTPUT_DATA,
    OUTPUT_EXECUTABLE,
    /* Of use even if the command is killed, so a new one grows under its own name. */
    OUTPUT_LOG,
} output_kind;

typedef struct output_file {
    const char *path; /* as the user spelt it */
    output_kind kind;
    char target[PATH_MAX];
    char unfinished[PATH_MAX + sizeof ".XXXXXX"]; /* the file being written, or "" */
    bool existed, is_stream, is_watched;
    int watch; /* hears whether the old file is opened; -1 for none */
    int descriptor;
} output_file;

/* Checks that the file may be written, once the inputs are read and before any long work. */
bool output_claim(output_file *file, const char *path, output_kind kind);

/* Call it before running a program, which may open files of its own choice. If the output turns out
 * to be one of them, it is not replaced, and what was written is kept beside it. */
void output_watch(output_file *file);

/* Sets `descriptor`. */
bool output_open(output_file *file);

/* One of these ends a claim. `failure` is the errno value of a write that failed, or 0. */
bool output_finish(output_file *file, int failure);
void output_abandon(output_file *file);

/* Returns false after printing an error. */
typedef bool content_writer(const void *content, FILE *out);

/* Opens, writes and finishes a claimed file. */
bool output_write(output_file *file, content_writer *write, const void *content);

/* The same, with the claim. A null path is standard output. */
bool write_output(const char *path, output_kind kind, content_writer *write, const void *content);

#endif

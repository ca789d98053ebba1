/* Output that is whole or absent: a file is replaced only once all of its successor is written. */
#ifndef CLI_WHOLE_FILE_H
#define CLI_WHOLE_FILE_H

#include <stdbool.h>
#include <stdio.h>

/* Returns false after printing an error. */
typedef bool content_writer(const void *content, FILE *out);

/* Each prints an error and returns false if it fails. The file may not be one of the inputs. */
bool write_whole_file(const char *path, const char *const *inputs, size_t input_count,
                      content_writer *write, const void *content);
bool write_standard_output(content_writer *write, const void *content);

#endif

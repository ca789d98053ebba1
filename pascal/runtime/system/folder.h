/* What sysutils and dos ask of the operating system: paths, files by handle, and other programs. A
 * call that fails gives false or -1, and keeps the reason for pas_last_os_error. One that looks at
 * a file's contents, size or time first flushes the program's own files. */
#ifndef PASCAL_RUNTIME_SYSTEM_FOLDER_H
#define PASCAL_RUNTIME_SYSTEM_FOLDER_H

#include "pascal/runtime/io/file.h"
#include "pascal/runtime/values/untyped.h"

/* folder.c */
int64_t pas_last_os_error(pas_at at);
pas_text pas_os_error_text(pas_at at, int64_t code);
/* `fact` is 0 for the mode, 1 for the bytes, and 2 for the second of the last change. */
int64_t pas_path_fact(pas_at at, pas_text path, int64_t fact, bool follows_link);
bool pas_is_writable(pas_at at, pas_text path);
bool pas_set_path_time(pas_at at, pas_text path, int64_t seconds);
bool pas_remove_path(pas_at at, pas_text path);
bool pas_rename_path(pas_at at, pas_text from, pas_text to);
bool pas_create_folder(pas_at at, pas_text path);
bool pas_remove_folder(pas_at at, pas_text path);
bool pas_enter_folder(pas_at at, pas_text path);
/* Only * and ? are wildcards. Each name ends in a slash, which no name can hold. */
pas_text pas_matching_names(pas_at at, pas_text folder, pas_text pattern);
/* Of the disk that holds the working folder. */
int64_t pas_disk_bytes(pas_at at, bool counts_used);

/* For the run time itself: a path as a C string, in the scratch text; and a call's result. */
const char *pas_terminated(pas_text path);
int64_t pas_noting_error(int64_t result);

/* file_handle.c. `mode` and `origin` have sysutils' values. */
int64_t pas_open_handle(pas_at at, pas_text path, int64_t mode);
int64_t pas_create_handle(pas_at at, pas_text path);
int64_t pas_read_handle(pas_at at, int64_t handle, pas_span target, int64_t count);
int64_t pas_write_handle(pas_at at, int64_t handle, pas_span source, int64_t count);
int64_t pas_seek_handle(pas_at at, int64_t handle, int64_t offset, int64_t origin);
bool pas_truncate_handle(pas_at at, int64_t handle, int64_t bytes);
int64_t pas_handle_time(pas_at at, int64_t handle);
void pas_close_handle(pas_at at, int64_t handle);

/* dos_file.c. Each acts on the path that `assign` gave the file, and sets doserror. */
extern int16_t pas_doserror;
void pas_getfattr(pas_at at, pas_file *file, int64_t element_bytes, uint16_t *attributes);
void pas_setfattr(pas_at at, pas_file *file, int64_t element_bytes, int64_t attributes);
void pas_getftime(pas_at at, pas_file *file, int64_t element_bytes, int32_t *packed);
void pas_setftime(pas_at at, pas_file *file, int64_t element_bytes, int64_t packed);
/* The local time of that second, as the unit dos packs it. */
int64_t pas_packed_time(pas_at at, int64_t seconds);

/* other_program.c. Each word, the program's path first, ends in a null. Gives the exit code. */
int64_t pas_run_program(pas_at at, pas_text words);
/* The same for execvp, but the first word names the program and is no argument. */
int64_t pas_become_program(pas_at at, pas_text words);
/* From 1, as NAME=VALUE; empty past the last. */
int64_t pas_getprocessid(pas_at at);
pas_text pas_environment_entry(pas_at at, int64_t number);

#endif

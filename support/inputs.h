/* The files that no output may replace. Every reader adds the file that it opens. A file is known
 * by its inode, so no spelling or link hides it; devices and pipes are not kept, since writing to
 * one loses nothing. */
#ifndef SUPPORT_INPUTS_H
#define SUPPORT_INPUTS_H

void protect_open_file(int descriptor, const char *name);

/* The file need not exist yet. */
void protect_path(const char *path);

/* Whatever files the words, up to a null, may name: each word, and what follows an `=` in it. */
void protect_arguments(char *const *words);

/* The program that execvp would run. */
void protect_command(const char *command);

/* The name under which the file at `path` was protected, or null. */
const char *protected_name(const char *path);

#endif

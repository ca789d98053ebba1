/* One file of the cache: an executable, and after it a seal, which is a hash of the executable and
 * of the entry's name. The loader ignores the seal. */
#ifndef CLI_BUILD_CACHE_ENTRY_H
#define CLI_BUILD_CACHE_ENTRY_H

#include <stdbool.h>
#include <stdio.h>

/* Seals `executable` and renames it to `entry`. False with errno set. */
bool entry_install(const char *executable, const char *entry);

/* Whether it exists, and is just as it was installed. */
bool entry_is_sound(const char *entry);

/* A content_writer: copies the executable, less its seal, from the entry at this path. */
bool entry_copy(const void *entry, FILE *out);

#endif

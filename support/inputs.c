#include "support/inputs.h"

#include "support/paths.h"

#include <stb/stb_ds.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { KEY_BYTES = PATH_MAX };

/* From a key to the name that the user gave. A key is an inode, or a missing file's full name. */
static struct protected_file {
    char *key;
    const char *value;
} * files;

static stbds_string_arena names;

static bool key_of_inode(const struct stat *status, char key[KEY_BYTES]) {
    snprintf(key, KEY_BYTES, "%jx:%jx", (uintmax_t)status->st_dev, (uintmax_t)status->st_ino);
    return S_ISREG(status->st_mode) || S_ISBLK(status->st_mode);
}

static bool key_of_path(const char *path, char key[KEY_BYTES]) {
    struct stat status;
    return stat(path, &status) == 0 ? key_of_inode(&status, key) : resolve_path(path, key);
}

static void add(const char *key, const char *name) {
    if (files == NULL) {
        sh_new_arena(files);
    }
    if (shgeti(files, key) < 0) {
        shput(files, key, stbds_stralloc(&names, (char *)name));
    }
}

void protect_open_file(int descriptor, const char *name) {
    struct stat status;
    char key[KEY_BYTES];
    if (fstat(descriptor, &status) == 0 && key_of_inode(&status, key)) {
        add(key, name);
    }
}

void protect_path(const char *path) {
    char key[KEY_BYTES];
    if (key_of_path(path, key)) {
        add(key, path);
    }
}

void protect_arguments(char *const *words) {
    for (; *words != NULL; words++) {
        const char *sign = strchr(*words, '=');
        protect_path(*words);
        if (sign != NULL) {
            protect_path(sign + 1);
        }
    }
}

void protect_command(const char *command) {
    char path[PATH_MAX];
    if (find_command(command, path)) {
        protect_path(path);
    }
}

const char *protected_name(const char *path) {
    char key[KEY_BYTES];
    return files != NULL && key_of_path(path, key) ? shget(files, key) : NULL;
}

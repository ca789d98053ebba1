#include "cli/check/process/mappings.h"

#include "cli/check/containers.h"

#include <string.h>

/* Every list of modules that a process has had. Most children share their parent's. */
static struct {
    size_t key;
    loaded_module *value;
} * module_lists;

static const char *next_field(const char *at) {
    at += strcspn(at, " \t\n");
    return at + strspn(at, " \t");
}

/* line = START "-" END PERMISSIONS OFFSET DEVICE INODE [ PATH ] . */
bool parse_mapping(const char *line, mapping *parsed) {
    char *dash = NULL;
    uintptr_t start = strtoul(line, &dash, 16);
    const char *permissions = next_field(line);
    if (*dash != '-' || strcspn(permissions, " \t\n") != strlen("rwxp")) {
        return false;
    }
    const char *offset = next_field(permissions);
    const char *path = next_field(next_field(next_field(offset)));
    *parsed = (mapping){.start = start,
                        .end = strtoul(dash + 1, NULL, 16),
                        .is_readable = permissions[0] == 'r',
                        .is_writable = permissions[1] == 'w',
                        .is_executable = permissions[2] == 'x',
                        .is_file_start = strtoul(offset, NULL, 16) == 0,
                        .path = strndup(path, strcspn(path, "\n"))};
    return true;
}

void free_mappings(mapping *mappings) {
    for (size_t index = 0; index < arrlenu(mappings); index++) {
        free(mappings[index].path);
    }
    arrfree(mappings);
}

static bool starts_module(const mapping *mappings, size_t first) {
    const char *path = mappings[first].path;
    if (!mappings[first].is_file_start || *path != '/') {
        return false;
    }
    for (size_t index = first; index < arrlenu(mappings); index++) {
        if (*mappings[index].path != '\0' && strcmp(mappings[index].path, path) != 0) {
            break;
        }
        if (mappings[index].is_executable) {
            return true;
        }
    }
    return false;
}

const loaded_module *modules_in(const mapping *mappings) {
    loaded_module *modules = NULL;
    size_t hash = 0;
    for (size_t index = 0; index < arrlenu(mappings); index++) {
        uintptr_t start = mappings[index].start;
        bool is_new = (modules == NULL || start >= arrlast(modules).end);
        module *file =
            is_new && starts_module(mappings, index) ? open_module(mappings[index].path) : NULL;
        if (file != NULL) {
            arrput(modules, ((loaded_module){start, start + file->end - file->start, file}));
            hash = mix_hash(mix_hash(hash, start), (size_t)file);
        }
    }
    if (hmgeti(module_lists, hash) < 0) {
        hmput(module_lists, hash, modules);
    } else {
        arrfree(modules);
    }
    return hmget(module_lists, hash);
}

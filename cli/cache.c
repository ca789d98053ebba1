#include "cli/cache.h"

#include "cli/command.h"
#include "cli/toolchain.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

enum { UNUSED_SECONDS_KEPT = 30 * 24 * 60 * 60, KEY_DIGITS = 32 };

bool translate(const pascal_source *source, const pascal_options *options, char **code,
               size_t *length) {
    FILE *out = open_memstream(code, length);
    bool is_translated = out != NULL && pascal_compile(source, options, out);
    if (out == NULL || ferror(out) || fclose(out) != 0) {
        command_error("out of memory");
        return false;
    }
    return is_translated;
}

/* The command holds the compiler and the run time, so its own bytes stand for both. */
static bool hash_command(XXH3_state_t *state) {
    FILE *command = fopen("/proc/self/exe", "rb");
    if (command == NULL) {
        command_error("cannot read /proc/self/exe: %s", strerror(errno));
        return false;
    }
    char piece[1 << 16];
    for (size_t count = 0; (count = fread(piece, 1, sizeof piece, command)) > 0;) {
        XXH3_128bits_update(state, piece, count);
    }
    fclose(command);
    return true;
}

static void hash_text(XXH3_state_t *state, const char *text) {
    XXH3_128bits_update(state, text, strlen(text) + 1);
}

static bool make_key(const pascal_source *source, const pascal_options *options,
                     char key[KEY_DIGITS + 1]) {
    XXH3_state_t *state = XXH3_createState();
    XXH3_128bits_reset(state);
    bool is_hashed = hash_command(state);
    const uint64_t numbers[] = {
        options->dialect,      options->checks,          options->strict,
        options->stats,        options->leaks,           options->trace,
        options->keeps_cycles, options->stress,          options->heap_size,
        options->stack_size,   options->frames,          options->pass,
        options->uses_display, options->separate_blocks, options->dynamic_scope,
        options->deep_binding, options->debug,           options->narrates,
        options->at_line,      options->at_count};
    XXH3_128bits_update(state, numbers, sizeof numbers);
    hash_text(state, options->heap != NULL ? options->heap : "");
    hash_text(state, options->encoding);
    hash_text(state, toolchain_compiler());
    hash_text(state, source->path); /* which messages name */
    XXH3_128bits_update(state, source->text, source->length);
    XXH128_hash_t hash = XXH3_128bits_digest(state);
    XXH3_freeState(state);
    snprintf(key, KEY_DIGITS + 1, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
    return is_hashed;
}

static bool find_folder(char path[PATH_MAX]) {
    const char *cache = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    int length = PATH_MAX;
    if (cache != NULL && *cache != '\0') {
        length = snprintf(path, PATH_MAX, "%s/strata", cache);
    } else if (home != NULL && *home != '\0') {
        length = snprintf(path, PATH_MAX, "%s/.cache/strata", home);
    }
    if (length + 1 + KEY_DIGITS >= PATH_MAX) {
        command_error("there is no place for the cache; set XDG_CACHE_HOME to a writable folder");
        return false;
    }
    return true;
}

/* A failure shows when the entry is written. */
static void make_parents(char *path) {
    for (char *slash = strchr(path + 1, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
}

static void remove_unused_entries(const char *entry_path) {
    char path[PATH_MAX + NAME_MAX + 2];
    int folder_length = (int)(strrchr(entry_path, '/') - entry_path);
    snprintf(path, sizeof path, "%.*s", folder_length, entry_path);
    DIR *folder = opendir(path);
    if (folder == NULL) {
        return;
    }
    for (struct dirent *entry = readdir(folder); entry != NULL; entry = readdir(folder)) {
        struct stat status;
        snprintf(path, sizeof path, "%.*s/%s", folder_length, entry_path, entry->d_name);
        if (strspn(entry->d_name, "0123456789abcdef") == KEY_DIGITS && lstat(path, &status) == 0 &&
            status.st_mtime + UNUSED_SECONDS_KEPT < time(NULL)) {
            remove_tree(path);
        }
    }
    closedir(folder);
}

static bool is_cached(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || status.st_size == 0) {
        return false;
    }
    utimensat(AT_FDCWD, path, NULL, 0); /* marks it as used */
    return true;
}

static bool add_entry(const char *code, size_t length, const pascal_options *options, char *path) {
    make_parents(path);
    remove_unused_entries(path);
    return toolchain_build(code, length, options, path);
}

/* Whether a unit or an included file could change the program. A word in a comment counts too. */
static bool may_read_other_files(const pascal_source *source) {
    for (const char *next = source->text; next < source->text + source->length; next++) {
        if (strncasecmp(next, "uses", strlen("uses")) == 0 || strncasecmp(next, "$i", 2) == 0) {
            return true;
        }
    }
    return false;
}

/* Such a program is known by its C, and any other by its source, which saves translating it. */
static bool find_entry(const pascal_source *source, const pascal_options *options, char *path) {
    char *code = NULL;
    size_t length = 0;
    pascal_source known_by = *source;
    bool is_good = true;
    if (may_read_other_files(source)) {
        is_good = translate(source, options, &code, &length);
        known_by = (pascal_source){source->path, code, (uint32_t)length, false};
    }
    is_good = is_good && make_key(&known_by, options, stpcpy(path + strlen(path), "/"));
    if (is_good && !is_cached(path)) {
        is_good = (code != NULL || translate(source, options, &code, &length)) &&
                  add_entry(code, length, options, path);
    }
    free(code);
    return is_good;
}

bool cached_executable(const pascal_request *request, char path[PATH_MAX]) {
    pascal_source source;
    if (!pascal_source_read(request->path, &source)) {
        return false;
    }
    bool is_found = find_folder(path) && find_entry(&source, &request->options, path);
    pascal_source_release(&source);
    return is_found;
}

#include "cli/build/cache.h"

#include "cli/build/cache_entry.h"
#include "cli/command.h"
#include "support/paths.h"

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

/* An empty file with this ending says that a program has been compiled for a terminal. */
#define SEEN_ENDING ".seen"

bool translate(const pascal_source *source, const pascal_options *options, c_text *code,
               pascal_outcome *outcome) {
    FILE *out = open_memstream(&code->bytes, &code->length);
    bool is_translated = out != NULL && pascal_compile(source, options, out, outcome);
    if (out == NULL || ferror(out) || fclose(out) != 0) {
        command_error("out of memory");
        return false;
    }
    code->partition_count = is_translated ? outcome->partition_count : 0;
    return is_translated;
}

/* The command holds the compiler and the run time, so its own bytes stand for both. */
static bool hash_command(XXH3_state_t *state) {
    FILE *command = fopen("/proc/self/exe", "rbe");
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

static void spell_key(XXH128_hash_t hash, char key[KEY_DIGITS + 1]) {
    snprintf(key, KEY_DIGITS + 1, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
}

static bool make_key(const pascal_source *source, const pascal_options *options,
                     char key[KEY_DIGITS + 1]) {
    char folder[PATH_MAX];
    XXH3_state_t *state = XXH3_createState();
    XXH3_128bits_reset(state);
    bool is_hashed = hash_command(state);
    const uint64_t numbers[] = {options->dialect,
                                options->checks,
                                options->strict,
                                options->loose,
                                options->stats,
                                options->leaks,
                                options->trace,
                                options->keeps_cycles,
                                options->stress,
                                options->heap_size,
                                options->stack_size,
                                options->frames,
                                options->pass,
                                options->uses_display,
                                options->separate_blocks,
                                options->dynamic_scope,
                                options->binding,
                                options->debug,
                                options->instruments,
                                options->at.moment,
                                options->at.wants_tree,
                                (uint64_t)options->at.line,
                                (uint64_t)options->at.count,
                                options->at.wants_json,
                                source->had_byte_order_mark,
                                options->verifies};
    XXH3_128bits_update(state, numbers, sizeof numbers);
    hash_text(state, options->heap != NULL ? options->heap : "");
    for (int i = 0; i < options->record.count; i++) {
        hash_text(state, options->record.fields[i].name);
    }
    hash_text(state, options->encoding);
    hash_text(state, options->at.routine);
    hash_text(state, options->at.arguments);
    hash_text(state, toolchain_compiler());
    hash_text(state, toolchain_uses_folder() && getcwd(folder, sizeof folder) ? folder : "");
    hash_text(state, source->path); /* which messages name */
    XXH3_128bits_update(state, source->text, source->length);
    spell_key(XXH3_128bits_digest(state), key);
    XXH3_freeState(state);
    return is_hashed;
}

/* The XDG specification says to ignore a relative path. */
static bool find_folder(char path[PATH_MAX]) {
    const char *cache = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    int length = PATH_MAX;
    if (cache != NULL && *cache == '/') {
        length = snprintf(path, PATH_MAX, "%s/strata", cache);
    } else if (home != NULL && *home == '/') {
        length = snprintf(path, PATH_MAX, "%s/.cache/strata", home);
    }
    if (length + 1 + KEY_DIGITS + sizeof SEEN_ENDING > PATH_MAX) {
        command_error("there is no place for the cache; set XDG_CACHE_HOME to the full name of a "
                      "writable folder");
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

static bool mark_as_used(const char *path) {
    return utimensat(AT_FDCWD, path, NULL, 0) == 0;
}

static bool is_cached(const char *path) {
    bool is_sound = entry_is_sound(path);
    if (is_sound) {
        mark_as_used(path);
    }
    return is_sound;
}

static bool add_entry(c_text code, const pascal_options *options, char *path) {
    make_parents(path);
    remove_unused_entries(path);
    return toolchain_build(&code, options, path);
}

/* True once for each text, whatever the options, and only where someone is watching. */
static bool is_first_for_terminal(const pascal_source *source, const char *folder) {
    if (!isatty(STDOUT_FILENO) && !isatty(STDERR_FILENO)) {
        return false;
    }
    char path[PATH_MAX];
    char *key = stpcpy(stpcpy(path, folder), "/");
    spell_key(XXH3_128bits(source->text, source->length), key);
    stpcpy(key + KEY_DIGITS, SEEN_ENDING);
    if (mark_as_used(path)) {
        return false;
    }
    make_parents(path);
    return mknod(path, S_IFREG | 0600, 0) == 0;
}

/* A program is known by its source, which saves translating it. One that other files may change,
 * or that has warnings to repeat, is translated each time and known by its C. */
static bool find_entry(const pascal_source *source, pascal_options options, char *path,
                       pascal_outcome *wanted) {
    options.advises_on_widths = is_first_for_terminal(source, path);
    char *key = stpcpy(path + strlen(path), "/");
    if (!make_key(source, &options, key)) {
        return false;
    }
    if (wanted == NULL && !options.advises_on_widths && is_cached(path)) {
        return true;
    }
    c_text code = {0};
    pascal_outcome outcome = {0};
    bool is_good = translate(source, &options, &code, &outcome);
    if (is_good && (outcome.has_looked_for_files || outcome.has_warnings)) {
        pascal_source as_c = {source->path, code.bytes, (uint32_t)code.length, false};
        is_good = make_key(&as_c, &options, key);
    }
    is_good = is_good && (is_cached(path) || add_entry(code, &options, path));
    free(code.bytes);
    if (wanted != NULL) {
        *wanted = outcome;
    }
    return is_good;
}

bool cached_executable(const program_request *request, char path[PATH_MAX],
                       pascal_outcome *outcome) {
    pascal_source source;
    if (!pascal_source_read(request->path, &source)) {
        return false;
    }
    bool is_found = find_folder(path) && find_entry(&source, request->options, path, outcome);
    pascal_source_release(&source);
    return is_found;
}

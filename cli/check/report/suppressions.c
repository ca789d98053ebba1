#include "cli/check/report/suppressions.h"

#include "cli/check/containers.h"
#include "cli/check/report/values.h"
#include "support/text_file.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

static const char *const kinds[] = {"leak",    "use-after-free",  "double-free", "invalid-free",
                                    "overrun", "mismatched-free", "wild-access"};

static char *trimmed(char *text) {
    size_t length = strlen(text);
    while (length > 0 && isspace((unsigned char)text[length - 1])) {
        text[--length] = '\0';
    }
    return text + strspn(text, " \t");
}

/* line = [ kind ":" pattern ] [ "#" comment ] . */
static bool read_line(char *line, text_place place, suppression **list) {
    for (char *hash = line; (hash = strchr(hash, '#')) != NULL; hash++) {
        if (hash == line || isspace((unsigned char)hash[-1])) { /* a lambda's name has one */
            *hash = '\0';
            break;
        }
    }
    if (*trimmed(line) == '\0') {
        return true;
    }
    char *colon = strchr(line, ':');
    if (colon == NULL || *trimmed(colon + 1) == '\0') {
        return fail_at(place, "expected KIND:PATTERN, such as leak:parse_options");
    }
    *colon = '\0';
    for (size_t index = 0; index < sizeof kinds / sizeof *kinds; index++) {
        if (strcasecmp(trimmed(line), kinds[index]) == 0) {
            arrput(*list, ((suppression){kinds[index], strdup(trimmed(colon + 1))}));
            return true;
        }
    }
    return fail_at(place, "the kind must be leak, use-after-free, double-free, invalid-free, "
                          "overrun, mismatched-free or wild-access");
}

bool read_suppressions(const char *path, suppression **list) {
    text_file file;
    if (!text_file_open(&file, path)) {
        return false;
    }
    bool is_valid = true;
    for (char *line = NULL; is_valid && (line = text_file_line(&file)) != NULL;) {
        is_valid = read_line(line, file.place, list);
    }
    return text_file_close(&file) && is_valid;
}

void free_suppressions(suppression *list) {
    for (size_t index = 0; index < arrlenu(list); index++) {
        free(list[index].pattern);
    }
    arrfree(list);
}

/* A path matches as a whole, or from any of its folders on. */
static bool matches_path(const char *pattern, const char *path) {
    for (const char *tail = path; *tail != '\0'; tail += *tail == '/') {
        if (fnmatch(pattern, tail, 0) == 0) {
            return true;
        }
        tail += strcspn(tail, "/");
    }
    return false;
}

static bool matches_frame(const char *pattern, const json_t *frame) {
    const char *function = text_member(frame, "function");
    return strcmp(pattern, function) == 0 || fnmatch(pattern, function, 0) == 0 ||
           matches_path(pattern, text_member(frame, "file")) ||
           matches_path(pattern, text_member(frame, "module"));
}

bool is_suppressed(const suppression *list, const char *kind, const json_t *stack) {
    for (size_t index = 0; index < arrlenu(list); index++) {
        for (size_t level = 0;
             strcmp(list[index].kind, kind) == 0 && level < json_array_size(stack); level++) {
            if (matches_frame(list[index].pattern, json_array_get(stack, level))) {
                return true;
            }
        }
    }
    return false;
}

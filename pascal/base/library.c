/* The build lists the files of pascal/library in library_files.h, each as
 * LIBRARY_FILE(symbol, name), in the order of their names. */
#include "pascal/base/library.h"

#include "pascal/runtime/core.h"
#include "pascal/syntax/token.h"

#include <stb/stb_ds.h>
#include <string.h>

enum { LONGEST_NAME = 63 };

#define LIBRARY_FILE(symbol, name)                                                                 \
    __asm__(".pushsection .rodata\n" #symbol ": .incbin \"" PASCAL_LIBRARY_FOLDER "/" name         \
            ".pas\"\n.byte 0\n.popsection");                                                       \
    extern const char symbol[]; // NOLINT(bugprone-macro-parentheses)
#include "library_files.h"
#undef LIBRARY_FILE

/* Templates list these whether or not a program needs them. */
static const char empty_unit[] = "unit empty; interface implementation end.";

static const struct {
    const char *name, *text;
} files[] = {
#define LIBRARY_FILE(symbol, name) {name, symbol},
#include "library_files.h"
    {"classes", empty_unit},
    {"cthreads", empty_unit},
    {"cmem", empty_unit},
};

const char *library_unit(const char *name) {
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        if (strcmp(name, files[i].name) == 0) {
            return files[i].text;
        }
    }
    return NULL;
}

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* The names of an interface, found by its layout: a routine's heading starts a line, and any other
 * declaration is indented by two spaces. Those after the comment "Overloads" are left out, since
 * they serve only a program that uses one of the others. */
typedef struct name_reader {
    const char *next, *end;
    char word[LONGEST_NAME + 1];
} name_reader;

static name_reader names_of(const char *text) {
    const char *start = strstr(text, "\ninterface\n");
    const char *end = start != NULL ? strstr(start, "\nimplementation\n") : NULL;
    const char *overloads = start != NULL ? strstr(start, "\n{ Overloads }\n") : NULL;
    return (name_reader){start, overloads != NULL ? overloads : end, ""};
}

/* Where the next name would start, or null. */
static const char *next_declaration(name_reader *reader) {
    static const char *const openings[] = {"\nfunction ", "\nprocedure ", "\n  "};
    if (starts_with(reader->next, ", ")) {
        return reader->next + strlen(", ");
    }
    for (const char *line = strchr(reader->next, '\n'); line < reader->end;
         line = strchr(line + 1, '\n')) {
        for (size_t i = 0; i < sizeof openings / sizeof *openings; i++) {
            if (starts_with(line, openings[i])) {
                return line + strlen(openings[i]);
            }
        }
    }
    return NULL;
}

static bool read_name(name_reader *reader) {
    for (const char *start = NULL; reader->end != NULL && (start = next_declaration(reader));) {
        size_t length = strspn(start, "abcdefghijklmnopqrstuvwxyz0123456789_");
        reader->next = start + length;
        bool is_word = starts_with(start, "end;") || starts_with(start, "external ");
        if (length > 0 && length <= LONGEST_NAME && !is_word) {
            *(char *)mempcpy(reader->word, start, length) = '\0';
            return true;
        }
    }
    return false;
}

/* `value.name` mentions the type helper `helper_name`. */
static bool is_mentioned(compilation *job, const char *word) {
    if (shget(job->names, word) != NULL) {
        return true;
    }
    const name *method =
        starts_with(word, "helper_") ? shget(job->names, word + strlen("helper_")) : NULL;
    return method != NULL && method->is_selected;
}

static bool is_needed(compilation *job, const char *file, const char *text) {
    if (starts_with(file, "system/") && strchr(file + strlen("system/"), '/') == NULL) {
        return true;
    }
    for (name_reader reader = names_of(text); read_name(&reader);) {
        if (is_mentioned(job, reader.word)) {
            return true;
        }
    }
    return false;
}

/* The path of a file of the library is its name in angle brackets. */
static bool is_read(const compilation *job, const char *file) {
    for (size_t i = 0; i < arrlenu(job->files); i++) {
        const char *path = job->files[i].path;
        if (job->files[i].is_library && starts_with(path + 1, file) &&
            path[1 + strlen(file)] == '>') {
            return true;
        }
    }
    return false;
}

const char *needed_continuation(compilation *job, const char *called) {
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        const char *file = files[i].name;
        bool continues = starts_with(file, called) && file[strlen(called)] == '/';
        if (continues && !is_read(job, file) && is_needed(job, file, files[i].text)) {
            return file;
        }
    }
    return NULL;
}

const char *list_library_units(compilation *job) {
    const char *list = NULL;
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        const char *called = files[i].name;
        bool is_implied = strcmp(called, "system") == 0 || strcmp(called, "objpas") == 0 ||
                          strcmp(called, "iso7185") == 0;
        if (!is_implied && strchr(called, '/') == NULL && files[i].text != empty_unit) {
            list = list != NULL ? arena_format(&job->memory, "%s, %s", list, called) : called;
        }
    }
    return list;
}

void visit_library_names(library_visitor *visit, void *context) {
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        for (name_reader reader = names_of(files[i].text); read_name(&reader);) {
            visit(context, files[i].name, reader.word);
        }
    }
}

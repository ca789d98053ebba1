/* The units that are built in, as Pascal text. The build lists the files of pascal/library in
 * library_files.h, each as LIBRARY_FILE(symbol, name), in the order of their names. */
#include "pascal/base/unit.h"

#include <string.h>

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

const char *library_continuation(const char *name, size_t index) {
    size_t length = strlen(name);
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        bool continues = strncmp(name, files[i].name, length) == 0 && files[i].name[length] == '/';
        if (continues && index-- == 0) {
            return files[i].name;
        }
    }
    return NULL;
}

/* Names, types and declarations, as C spells them. */
#include "pascal/emit/writer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The words without an underscore that C, its compilers or the included headers give a meaning,
 * in order. */
// clang-format off
static const char *const claimed_words[] = {
    "alignas", "alignof", "asm", "auto", "bool", "break", "char", "constexpr", "continue",
    "default", "double", "enum", "extern", "false", "float", "i386", "inline", "int", "linux",
    "long", "nullptr", "offsetof", "register", "restrict", "return", "setjmp", "short", "signed",
    "sigsetjmp", "sizeof", "static", "struct", "switch", "true", "typedef", "typeof", "union",
    "unix", "unsigned", "void", "volatile",
};
// clang-format on

static int compare_words(const void *word, const void *entry) {
    return strcmp(word, *(const char *const *)entry);
}

/* Only the compiler's own names hold a capital. */
static bool is_invented(const char *name) {
    while (*name != '\0' && (*name < 'A' || *name > 'Z')) {
        name++;
    }
    return *name != '\0';
}

void put_service(writer *w, ir_service service, bool is_out_of_line) {
    put(w, is_out_of_line || ir_serves_out_of_line(w->routine, service) ? "Apart_" : "pas_");
    put(w, ir_services[service].name);
    put(w, "(");
}

/* A name of the user's stays as it is, for gdb's sake, unless C or the run time could claim it. */
void put_name(writer *w, const char *name) {
    put(w, name);
    if (!is_invented(name) &&
        (strchr(name, '_') != NULL ||
         bsearch(name, claimed_words, sizeof claimed_words / sizeof *claimed_words,
                 sizeof *claimed_words, compare_words) != NULL)) {
        put(w, "_V");
    }
}

/* runtime/values/any_type.h has the forms that need no alignment. */
static void put_scalar(writer *w, const ir_type *named, const char *unaligned_form) {
    uint64_t bytes = named->extent.size;
    if (w->program->is_unaligned) {
        put(w, unaligned_form);
    }
    if (named->kind == IR_TYPE_INTEGER) {
        put(w, named->is_signed ? "int" : "uint");
        put_integer(w, 8 * (int64_t)bytes);
        put(w, "_t");
    } else if (named->kind == IR_TYPE_REAL) {
        put(w, bytes == sizeof(float)    ? "float"
               : bytes == sizeof(double) ? "double"
                                         : "pas_extended");
    } else {
        put(w, "pas_pointer");
    }
}

void put_type(writer *w, const ir_type *named) {
    if (named->name != NULL) {
        put(w, named->name);
    } else if (named->kind == IR_TYPE_VOID) {
        put(w, "void");
    } else if (named->kind == IR_TYPE_ADDRESS) {
        put_type(w, named->element);
        put(w, " *");
    } else {
        put_scalar(w, named, w->program->puns_all ? "Any_" : "Loose_");
    }
}

bool has_any_form(const writer *w, const ir_type *of) {
    bool is_scalar = of->kind >= IR_TYPE_INTEGER && of->kind <= IR_TYPE_POINTER;
    return w->program->puns_types && (is_scalar || (of->kind >= IR_TYPE_BYTES && !of->is_frame));
}

void put_any_form(writer *w, const ir_type *named) {
    if (named->name != NULL) {
        put(w, "Any_");
        put(w, named->name);
    } else {
        put_scalar(w, named, "Any_");
    }
}

void put_declaration(writer *w, const ir_type *of, const char *name, uint64_t alignment) {
    if (alignment != 0) {
        print(w, "_Alignas(%" PRIu64 ") ", alignment);
    }
    put_type(w, of->kind == IR_TYPE_TABLE ? of->element : of);
    put(w, of->kind == IR_TYPE_ADDRESS ? "" : " ");
    put_name(w, name);
    if (of->kind == IR_TYPE_TABLE) {
        print(w, "[%.0" PRIu64 "]", of->count);
    }
}

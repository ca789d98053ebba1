/* The units that are built in, as Pascal text. */
#include "pascal/base/unit.h"

#include <string.h>

#define EMBED(name)                                                                                \
    __asm__(".pushsection .rodata\nlibrary_" #name ": .incbin \"" PASCAL_LIBRARY_FOLDER "/" #name  \
            ".pas\"\n.byte 0\n.popsection");                                                       \
    extern const char library_##name[]

EMBED(system);
EMBED(objpas);
EMBED(crt);
EMBED(dateutils);
EMBED(dos);
EMBED(math);
EMBED(strings);
EMBED(strutils);
EMBED(sysutils);
EMBED(types);
EMBED(ucomplex);

/* Templates list these whether or not a program needs them. */
static const char empty_unit[] = "unit empty; interface implementation end.";

static const struct {
    const char *name, *text;
} units[] = {
    {"system", library_system},     {"objpas", library_objpas},
    {"crt", library_crt},           {"dos", library_dos},
    {"math", library_math},         {"strings", library_strings},
    {"strutils", library_strutils}, {"sysutils", library_sysutils},
    {"ucomplex", library_ucomplex}, {"classes", empty_unit},
    {"cthreads", empty_unit},       {"cmem", empty_unit},
    {"types", library_types},       {"dateutils", library_dateutils},
};

const char *library_unit(const char *name) {
    for (size_t i = 0; i < sizeof units / sizeof *units; i++) {
        if (strcmp(name, units[i].name) == 0) {
            return units[i].text;
        }
    }
    return NULL;
}

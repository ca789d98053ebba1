#include "cli/check/symbols/frames.h"

#include "cli/check/containers.h"
#include "cli/check/report/values.h"

#include <dwarf.h>
#include <fnmatch.h>
#include <string.h>

typedef struct {
    const char *file;
    int line;
} source_line;

static json_t *make_frame(const module *file, uintptr_t address, const char *name,
                          source_line source) {
    char *function = demangle(name != NULL ? name : "");
    json_t *frame = json_pack("{so so si so sI}", "function", plain_text(function), "file",
                              plain_text(source.file), "line", source.line, "module",
                              plain_text(file->path), "offset", (json_int_t)address);
    if (file->is_runtime) {
        json_object_set_new(frame, "runtime", json_true());
    }
    free(function);
    return frame;
}

static const char *function_name(Dwarf_Die *function) {
    Dwarf_Attribute attribute;
    const char *linkage =
        dwarf_formstring(dwarf_attr_integrate(function, DW_AT_linkage_name, &attribute));
    return linkage != NULL ? linkage : dwarf_diename(function);
}

static source_line line_at(Dwarf_Die *unit, Dwarf_Addr address) {
    source_line source = {0};
    Dwarf_Line *row = dwarf_getsrc_die(unit, address);
    if (row != NULL) {
        source.file = dwarf_linesrc(row, NULL, NULL);
        dwarf_lineno(row, &source.line);
    }
    return source;
}

static source_line line_of_call(Dwarf_Die *unit, Dwarf_Die *inlined) {
    Dwarf_Attribute attribute;
    Dwarf_Word file = 0;
    Dwarf_Word line = 0;
    Dwarf_Files *files = NULL;
    if (dwarf_formudata(dwarf_attr(inlined, DW_AT_call_file, &attribute), &file) != 0 ||
        dwarf_formudata(dwarf_attr(inlined, DW_AT_call_line, &attribute), &line) != 0 ||
        dwarf_getsrcfiles(unit, &files, NULL) != 0) {
        return (source_line){0};
    }
    return (source_line){dwarf_filesrc(files, file, NULL, NULL), (int)line};
}

/* The line table gives the line in the innermost inlined call, and each call the line in the next.
 */
static json_t *frames_at(module *file, uintptr_t address) {
    json_t *frames = json_array();
    Dwarf_Die *scopes = scopes_at(file, address);
    source_line source =
        scopes != NULL ? line_at(scopes, address - file->dwarf_bias) : (source_line){0};
    const symbol *named = symbol_at(file, address);
    const char *name = named != NULL ? named->name : NULL;
    for (ptrdiff_t index = arrlen(scopes) - 1; index > 0; index--) {
        Dwarf_Die *scope = &scopes[index];
        if (dwarf_tag(scope) == DW_TAG_inlined_subroutine) {
            json_array_append_new(frames, make_frame(file, address, function_name(scope), source));
            source = line_of_call(scopes, scope);
        } else if (dwarf_tag(scope) == DW_TAG_subprogram && (name == NULL || *name != '_')) {
            name =
                function_name(scope); /* a mangled symbol says more than a static function's DIE */
        }
    }
    json_array_append_new(frames, make_frame(file, address, name, source));
    arrfree(scopes);
    return frames;
}

size_t hash_frames(const json_t *frames) {
    size_t hash = 0;
    for (size_t index = 0; index < json_array_size(frames); index++) {
        const json_t *frame = json_array_get(frames, index);
        bool has_line = number_member(frame, "line") != 0;
        json_int_t number = number_member(frame, has_line ? "line" : "offset");
        hash = stbds_hash_string((char *)text_member(frame, "function"), hash);
        hash = stbds_hash_string((char *)text_member(frame, has_line ? "file" : "module"), hash);
        hash = mix_hash(hash, (size_t)number);
    }
    return hash;
}

const code_place *place_in(module *file, uintptr_t address) {
    code_place *place = hmget(file->places, address);
    if (place == NULL) {
        place = zeroed_array(1, sizeof *place);
        json_t *frames = frames_at(file, address);
        *place = (code_place){file, frames, hash_frames(frames)};
        hmput(file->places, address, place);
    }
    return place;
}

const code_place *place_at(const loaded_module *modules, uintptr_t address) {
    static code_place unknown;
    const loaded_module *loaded = RANGE_AT(modules, address);
    if (loaded != NULL) {
        return place_in(loaded->file, address_in_file(loaded, address));
    }
    if (unknown.frames == NULL) {
        unknown.frames = json_pack("[{ss ss si ss si}]", "function", "", "file", "", "line", 0,
                                   "module", "", "offset", 0);
    }
    return &unknown;
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static bool is_runtime(const json_t *frame) {
    return json_object_get(frame, "runtime") != NULL;
}

json_t *without_startup(json_t *stack) {
    size_t count = json_array_size(stack);
    if (count > 2 && starts_with(text_member(json_array_get(stack, count - 2), "function"),
                                 "__libc_start_main")) {
        json_array_remove(stack, --count); /* _start */
    }
    size_t own = count;
    while (own > 0 && is_runtime(json_array_get(stack, own - 1))) {
        own--;
    }
    while (own > 0 && count > own) {
        json_array_remove(stack, --count);
    }
    return stack;
}

json_t *stack_of_places(const code_place **places) {
    json_t *stack = json_array();
    for (size_t index = 0; index < arrlenu(places); index++) {
        json_array_extend(stack, places[index]->frames);
    }
    return without_startup(stack);
}

/* C++'s and Rust's containers are compiled into the program. */
static bool is_standard_library(const json_t *frame) {
    static const char *const spaces[] = {
        "std::", "__gnu_cxx::", "alloc::", "core::", "hashbrown::"};
    const char *function = text_member(frame, "function");
    const char *file = text_member(frame, "file");
    bool is_standard = strstr(file, "/include/c++/") != NULL || starts_with(file, "/rustc/") ||
                       strstr(file, "library/alloc/src/") != NULL;
    for (size_t index = 0; index < sizeof spaces / sizeof *spaces; index++) {
        is_standard |= starts_with(function + (*function == '<'), spaces[index]);
    }
    return is_standard;
}

/* Many programs make all their calls through an xmalloc of their own. */
static bool is_allocator(const json_t *frame) {
    static const char *const names[] = {"*malloc*", "*calloc*", "*realloc*", "*strdup", "*_alloc"};
    bool is_named_so = false;
    for (size_t index = 0; index < sizeof names / sizeof *names; index++) {
        is_named_so |= fnmatch(names[index], text_member(frame, "function"), FNM_CASEFOLD) == 0;
    }
    return is_named_so;
}

const json_t *programs_frame(const json_t *stack) {
    for (size_t index = 0; index < json_array_size(stack); index++) {
        const json_t *frame = json_array_get(stack, index);
        if (!is_runtime(frame) && !is_standard_library(frame) && !is_allocator(frame)) {
            return frame;
        }
    }
    return json_array_get(stack, 0);
}

char *frame_text(const json_t *frame) {
    const char *function = text_member(frame, "function");
    const char *in = last_component(text_member(frame, "module"));
    if (number_member(frame, "line") != 0) {
        return formatted("%s (%s:%lld)", *function != '\0' ? function : "?",
                         last_component(text_member(frame, "file")), number_member(frame, "line"));
    }
    if (*function != '\0') {
        return *in != '\0' ? formatted("%s (%s)", function, in) : formatted("%s", function);
    }
    return *in != '\0' ? formatted("%s+0x%llx", in, number_member(frame, "offset"))
                       : formatted("unknown code");
}

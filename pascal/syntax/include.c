/* {$I file}, the folders where files are looked for, and {$I %NAME%}, which inserts a constant. */
#include "pascal/syntax/directive.h"

#include "pascal/base/limits.h"
#include "pascal/runtime/control/excerpt.h"

#include <ctype.h>
#include <stb/stb_ds.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

/* Takes a name, in quotes or up to a blank or one of `stops`. */
static const char *take_name(directive *in, const char *stops) {
    bool is_quoted = directive_sign(in, "'") || directive_sign(in, "\"");
    const char *start = in->next;
    while (in->next < in->end &&
           (is_quoted ? *in->next != start[-1]
                      : !isspace((unsigned char)*in->next) && strchr(stops, *in->next) == NULL)) {
        in->next++;
    }
    const char *taken = arena_copy(&in->scan->job->memory, start, (size_t)(in->next - start));
    in->next += is_quoted && in->next < in->end;
    return taken;
}

static void add_folders(directive *in, const char ***folders) {
    do {
        arrput(*folders, take_name(in, ";"));
    } while (directive_sign(in, ";"));
}

void obey_include_path(directive *in) {
    add_folders(in, &in->scan->include_folders);
}

void obey_unit_path(directive *in) {
    add_folders(in, &in->scan->unit_folders);
}

const char *search_folders(compilation *job, span asking, const char **folders, const char *file) {
    const char *path = find_file(job, asking, file);
    for (size_t i = 0; path == NULL && i < arrlenu(folders); i++) {
        path = find_file(job, asking, arena_format(&job->memory, "%s/%s", folders[i], file));
    }
    return path;
}

static const char *time_now(compilation *job, const char *format) {
    char text[sizeof "2000/01/01"];
    time_t now = time(NULL);
    struct tm parts;
    return arena_copy(&job->memory, text,
                      strftime(text, sizeof text, format, localtime_r(&now, &parts)));
}

/* A name that is none of Free Pascal's own is that of an environment variable. */
static const char *inserted_text(directive *in, const char *asked) {
    static const char *const fixed[][2] = {
        {"fpcversion", "3.2.2"},    {"fpcdate", "2021/05/15"}, {"fpctarget", "x86_64"},
        {"fpctargetcpu", "x86_64"}, {"fpctargetos", "Linux"},
    };
    static const char *const times[][2] = {
        {"date", "%Y/%m/%d"}, {"dateyear", "%Y"}, {"datemonth", "%m"},  {"dateday", "%d"},
        {"time", "%H:%M:%S"}, {"timehour", "%H"}, {"timeminute", "%M"}, {"timesecond", "%S"},
    };
    compilation *job = in->scan->job;
    for (size_t i = 0; i < sizeof fixed / sizeof *fixed; i++) {
        if (strcasecmp(asked, fixed[i][0]) == 0) {
            return fixed[i][1];
        }
    }
    for (size_t i = 0; i < sizeof times / sizeof *times; i++) {
        if (strcasecmp(asked, times[i][0]) == 0) {
            return time_now(job, times[i][1]);
        }
    }
    if (strcasecmp(asked, "line") == 0 || strcasecmp(asked, "linenum") == 0) {
        return arena_format(&job->memory, "%u", line_number(job, in->where));
    }
    if (strcasecmp(asked, "file") == 0) {
        return basename(pas_file_at(whole_source(job), in->where.start).path);
    }
    if (strcasecmp(asked, "currentroutine") == 0) {
        return in->scan->routine.end != 0 ? spelling(job, in->scan->routine) : "$main";
    }
    const char *value = getenv(asked);
    return value != NULL ? value : "";
}

static void insert_constant(directive *in) {
    directive ahead = *in;
    const char *numbers = "linenum dateyear datemonth dateday timehour timeminute timesecond";
    bool is_number = is_among(directive_word(&ahead), numbers);
    const char *text = inserted_text(in, take_name(in, "%"));
    token made = {.kind = is_number ? TOKEN_INTEGER : TOKEN_STRING,
                  .where = in->where,
                  .switches = in->scan->switches,
                  .integer = strtol(text, NULL, 10),
                  .string = text,
                  .length = (uint32_t)strlen(text)};
    arrput(in->scan->waiting, made);
}

bool enter_text(scanner *scan, span text, span asking) {
    if (arrlen(scan->includers) >= LIMIT_INCLUDE_NESTING) {
        report(scan->job, asking, "macros and included files nest past the limit of %d",
               LIMIT_INCLUDE_NESTING);
        return false;
    }
    arrput(scan->includers, ((span){scan->at, scan->end}));
    scan->at = text.start;
    scan->end = text.end;
    return true;
}

static bool include_file(directive *in) {
    static const char *const endings[] = {"", ".inc", ".pp", ".pas"};
    compilation *job = in->scan->job;
    const char *name = take_name(in, "");
    const char *path = NULL;
    for (size_t i = 0; path == NULL && i < sizeof endings / sizeof *endings; i++) {
        path = search_folders(job, in->where, in->scan->include_folders,
                              arena_format(&job->memory, "%s%s", name, endings[i]));
    }
    span text = in->where;
    if (path == NULL) {
        report(job, in->where, "there is no file '%s' to include beside this one", name);
        return false;
    }
    if (arrlen(job->files) >= LIMIT_FILES) {
        report(job, in->where, "the program reads more than the limit of %d files", LIMIT_FILES);
        return false;
    }
    return add_file(job, path, &text) && enter_text(in->scan, text, in->where);
}

void obey_include(directive *in) {
    if (directive_sign(in, "%")) {
        insert_constant(in);
    } else if (!include_file(in)) {
        in->scan->stopped = true;
    }
}

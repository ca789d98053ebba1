/* Compiler directives, such as {$mode objfpc}, {$R-} and {$I file}. One that only tunes Free
 * Pascal's code is a comment here. */
#include "pascal/syntax/directive.h"

#include "pascal/base/limits.h"

#include <ctype.h>
#include <stb/stb_ds.h>
#include <stdlib.h>
#include <string.h>

static const struct switch_entry {
    const char *letter, *word;
    unsigned on, off;
} switches[] = {
    {"r", "rangechecks", SWITCH_RANGES_ON, SWITCH_RANGES_OFF},
    {"q", "overflowchecks", SWITCH_OVERFLOW_ON, SWITCH_OVERFLOW_OFF},
    {"i", "iochecks", 0, SWITCH_QUIET_FILES},
    {"h", "longstrings", SWITCH_LONG_STRINGS, 0},
    {"c", "assertions", SWITCH_ASSERTIONS, 0},
    {"b", "booleval", SWITCH_FULL_BOOLEANS, 0},
    {"bitpacking", "bitpacking", SWITCH_BIT_PACKING, 0},
};

void skip_blanks(directive *in) {
    while (in->next < in->end && isspace((unsigned char)*in->next)) {
        in->next++;
    }
}

bool directive_sign(directive *in, const char *sign) {
    skip_blanks(in);
    size_t length = strlen(sign);
    if ((size_t)(in->end - in->next) < length || memcmp(in->next, sign, length) != 0) {
        return false;
    }
    in->next += length;
    return true;
}

const char *directive_word(directive *in) {
    skip_blanks(in);
    const char *start = in->next;
    while (in->next < in->end && (isalnum((unsigned char)*in->next) || *in->next == '_')) {
        in->next++;
    }
    char *word = arena_copy(&in->scan->job->memory, start, (size_t)(in->next - start));
    for (char *each = word; *each != '\0'; each++) {
        *each = (char)tolower((unsigned char)*each);
    }
    return word;
}

static const struct switch_entry *switch_named(const char *word) {
    for (size_t i = 0; i < sizeof switches / sizeof *switches; i++) {
        if (strcmp(word, switches[i].letter) == 0 || strcmp(word, switches[i].word) == 0) {
            return &switches[i];
        }
    }
    return NULL;
}

bool is_switched_on(const scanner *scan, const char *letter) {
    const struct switch_entry *entry = switch_named(letter);
    return entry != NULL &&
           (entry->on != 0 ? (scan->switches & entry->on) != 0 : !(scan->switches & entry->off));
}

/* Returns whether `word` is one of {$packrecords} and its kin. */
static bool obey_packing(directive *in, const char *word, const char *state) {
    packing *now = &in->scan->packing;
    if ((word[0] == 'a' || word[0] == 'z') && isdigit((unsigned char)word[1])) {
        state = word + 1;
        word = word[0] == 'a' ? "a" : "z";
    }
    uint8_t bytes = strcmp(state, "on") == 0    ? 4
                    : strcmp(state, "off") == 0 ? 1
                                                : (uint8_t)strtol(state, NULL, 10);
    if (strcmp(word, "a") == 0 || strcmp(word, "align") == 0 || strcmp(word, "packrecords") == 0) {
        now->record_alignment = bytes;
    } else if (strcmp(word, "z") == 0 || strcmp(word, "packenum") == 0 ||
               strcmp(word, "minenumsize") == 0) {
        now->enumeration_bytes = bytes != 0 ? bytes : 4;
    } else if (strcmp(word, "packset") == 0) {
        now->set_bytes = bytes;
    } else {
        return false;
    }
    return true;
}

/* switches = word ( "+" | "-" | "on" | "off" ) { "," switches } . */
static void obey_switches(directive *in, const char *word) {
    for (;; word = directive_word(in)) {
        const char *state = directive_sign(in, "+")   ? "on"
                            : directive_sign(in, "-") ? "off"
                                                      : directive_word(in);
        const struct switch_entry *entry =
            obey_packing(in, word, state) ? NULL : switch_named(word);
        bool is_on = strcmp(state, "on") == 0;
        if (entry != NULL && (is_on || strcmp(state, "off") == 0)) {
            in->scan->switches &= ~(entry->on | entry->off);
            in->scan->switches |= is_on ? entry->on : entry->off;
        }
        if (!directive_sign(in, ",")) {
            return;
        }
    }
}

static void obey_mode(directive *in) {
    scanner *scan = in->scan;
    const char *mode = directive_word(in);
    scan->mode = dialect_of_mode(mode);
    if (scan->mode == NULL) {
        report(scan->job, in->where,
               "there is no mode '%s' here; use fpc, objfpc, delphi, tp or iso", mode);
    } else {
        scan->dialect = scan->mode->is_turbo ? scan->mode : WIDER_ISO_DIALECT;
        scan->switches = (scan->switches & ~SWITCH_LONG_STRINGS) | scan->dialect->switches;
        scan->packing.enumeration_bytes = scan->dialect->packing.enumeration_bytes;
        if (scan->dialect->packing.set_bytes != 0) {
            scan->packing.set_bytes = scan->dialect->packing.set_bytes;
        }
    }
}

static const char *take_file_name(directive *in) {
    bool is_quoted = directive_sign(in, "'");
    const char *start = in->next;
    while (in->next < in->end &&
           (is_quoted ? *in->next != '\'' : !isspace((unsigned char)*in->next))) {
        in->next++;
    }
    return arena_copy(&in->scan->job->memory, start, (size_t)(in->next - start));
}

static void obey_include(directive *in) {
    static const char *const endings[] = {"", ".inc", ".pp", ".pas"};
    scanner *scan = in->scan;
    unit *job = scan->job;
    const char *name = take_file_name(in);
    const char *path = NULL;
    for (size_t i = 0; path == NULL && i < sizeof endings / sizeof *endings; i++) {
        path = find_file(job, in->where, arena_format(&job->memory, "%s%s", name, endings[i]));
    }
    span text = in->where;
    if (path == NULL) {
        report(job, in->where, "there is no file '%s' to include beside this one", name);
    } else if (arrlen(scan->includers) >= LIMIT_INCLUDE_NESTING) {
        report(job, in->where, "included files nest past the limit of %d", LIMIT_INCLUDE_NESTING);
    } else if (arrlen(job->files) >= LIMIT_FILES) {
        report(job, in->where, "the program reads more than the limit of %d files", LIMIT_FILES);
    } else if (add_file(job, path, &text)) {
        arrput(scan->includers, ((span){scan->at, scan->end}));
        scan->at = text.start;
        scan->end = text.end;
        return;
    }
    scan->stopped = true;
}

static void obey_define(directive *in, bool is_defined) {
    const char *symbol = directive_word(in);
    shput(in->scan->defined, symbol, is_defined);
    if (directive_sign(in, ":=")) {
        report(in->scan->job, in->where, "macros are not supported; declare a constant instead");
    }
}

void obey_directive(scanner *scan, span where, uint32_t first, uint32_t end) {
    directive in = {scan, where, scan->text + first, scan->text + end};
    const char *word = directive_word(&in);
    if (obey_conditional(&in, word) || is_skipping(scan)) {
        return;
    }
    bool is_switch = *in.next == '+' || *in.next == '-';
    if (strcmp(word, "mode") == 0) {
        obey_mode(&in);
    } else if (strcmp(word, "include") == 0 || (strcmp(word, "i") == 0 && !is_switch)) {
        obey_include(&in);
    } else if (strcmp(word, "define") == 0 || strcmp(word, "undef") == 0) {
        obey_define(&in, word[0] == 'd');
    } else if (strcmp(word, "error") == 0 || strcmp(word, "fatal") == 0) {
        report(scan->job, where, "the program refuses to be compiled here");
    } else if (strcmp(word, "push") == 0) {
        arrput(scan->pushed_switches, ((settings){scan->switches, scan->packing}));
    } else if (strcmp(word, "pop") == 0 && arrlen(scan->pushed_switches) > 0) {
        settings saved = arrpop(scan->pushed_switches);
        scan->switches = saved.switches;
        scan->packing = saved.packing;
    } else {
        obey_switches(&in, word);
    }
}

/* Compiler directives, such as {$mode objfpc}, {$R-} and {$I file}. Each of Free Pascal's is
 * obeyed, is refused, or cannot change what a program does.
 *
 * An ISO program obeys only those that choose its text or its checks. Its single letters are often
 * the options of some older compiler, so the others among them are comments. */
#include "pascal/syntax/directive.h"

#include <ctype.h>
#include <stb/stb_ds.h>
#include <string.h>

/* These tune Free Pascal's messages or code, concern other systems, or only allow what strata
 * always allows. */
static const char idle_directives[] =
    "appid appname apptype asmcpu asmmode calling checkfpuexceptions checklowaddrloads "
    "checkpointer codealign coperators copyright denypackageunit description endregion "
    "externalsym frameworkpath goto hint hints hppemit hugecode hugepointernormalization "
    "hugepointerarithmeticnormalization hugepointercomparisonnormalization ieeeerrors imagebase "
    "implicitexceptions info inline interfaces librarypath linkframework linklib localsymbols "
    "maxfpuregisters maxstacksize memory minstacksize mmx namespace nodefine note notes "
    "objectchecks objectpath pascalmainname pic profile referenceinfo region resource "
    "safefpuexceptions screenname setpeflags setpeoptflags setpeosversion setpesubsysversion "
    "setpeuserversion smartlink stringchecks syscall targetswitch threadname varparacopyoutcheck "
    "varpropsetter version wait warn warning warnings weakpackageunit";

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

const char *directive_state(directive *in) {
    return directive_sign(in, "+") ? "on" : directive_sign(in, "-") ? "off" : directive_word(in);
}

span directive_rest(directive *in) {
    skip_blanks(in);
    span rest = {(uint32_t)(in->next - in->scan->text), (uint32_t)(in->end - in->scan->text)};
    in->next = in->end;
    return rest;
}

void refuse_directive(directive *in, const char *reason) {
    report(in->scan->job, in->where, "%s %s", spelling(in->scan->job, in->where), reason);
}

static void obey_error(directive *in) {
    compilation *job = in->scan->job;
    span text = directive_rest(in);
    report(job, in->where, "the program refuses to be compiled here%s%s",
           text.end > text.start ? ": " : "", spelling(job, text));
}

static void obey_message(directive *in) {
    if (is_among(directive_word(in), "error fatal")) {
        obey_error(in);
    }
}

static void obey_push(directive *in) {
    arrput(in->scan->pushed_switches, ((settings){in->scan->switches, in->scan->packing}));
}

static void obey_pop(directive *in) {
    scanner *scan = in->scan;
    if (arrlen(scan->pushed_switches) == 0) {
        refuse_directive(in, "has no {$push} before it");
        return;
    }
    settings saved = arrpop(scan->pushed_switches);
    scan->switches = saved.switches;
    scan->packing = saved.packing;
}

static void obey_macro(directive *in) {
    in->scan->has_macros = strcmp(directive_state(in), "on") == 0;
}

static void refuse_link(directive *in) {
    refuse_directive(in, "is not supported: strata links no object files");
}

static void refuse_if_on(directive *in) {
    if (strcmp(directive_state(in), "on") == 0) {
        refuse_directive(in, "is not supported");
    }
}

static void refuse_x87(directive *in) {
    if (is_among(directive_word(in), "x87 soft")) {
        refuse_directive(in, "is not supported: reals are computed as with SSE");
    }
}

static const struct {
    const char *words;
    void (*obey)(directive *in);
} commands[] = {
    {"mode", obey_mode},
    {"modeswitch", obey_mode_switch},
    {"i include", obey_include},
    {"includepath", obey_include_path},
    {"unitpath", obey_unit_path},
    {"define", obey_define},
    {"undef", obey_undefine},
    {"macro", obey_macro},
    {"error fatal stop", obey_error},
    {"message", obey_message},
    {"push", obey_push},
    {"pop", obey_pop},
    {"l link", refuse_link},
    {"excessprecision saturation zerobasedstrings", refuse_if_on},
    {"fputype", refuse_x87},
};

void obey_directive(scanner *scan, span where, uint32_t first, uint32_t end) {
    directive in = {scan, where, scan->text + first, scan->text + end};
    const char *word = directive_word(&in);
    if (obey_conditional(&in, word) || is_skipping(scan)) {
        return;
    }
    bool is_switch = *in.next == '+' || *in.next == '-';
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        if (is_among(word, commands[i].words) && !(is_switch && strlen(word) == 1)) {
            commands[i].obey(&in);
            return;
        }
    }
    if (!obey_switches(&in, word) && !is_among(word, idle_directives) && scan->dialect->is_turbo) {
        warn(scan->job, where, "%s is no directive, so it has no effect",
             spelling(scan->job, where));
    }
}

/* The directives that hold from their place onwards: switches such as {$R-}, and settings such as
 * {$packrecords 2}. */
#include "pascal/syntax/directive.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* A switch that is on by default has a bit for being off. */
static const struct switch_entry {
    const char *words;
    unsigned on, off;
} switches[] = {
    {"r rangechecks", SWITCH_RANGES_ON, SWITCH_RANGES_OFF},
    {"q overflowchecks", SWITCH_OVERFLOW_ON, SWITCH_OVERFLOW_OFF},
    {"i iochecks", 0, SWITCH_QUIET_FILES},
    {"h longstrings", SWITCH_LONG_STRINGS, 0},
    {"c assertions", SWITCH_ASSERTIONS, 0},
    {"b booleval", SWITCH_FULL_BOOLEANS, 0},
    {"j writeableconst", 0, SWITCH_FIXED_CONSTANTS},
    {"t typedaddress", SWITCH_TYPED_ADDRESSES, 0},
    {"v varstringchecks", SWITCH_EXACT_STRINGS, 0},
    {"p openstrings", SWITCH_OPEN_STRINGS, 0},
    {"bitpacking", SWITCH_BIT_PACKING, 0},
    {"scopedenums", SWITCH_SCOPED_ENUMERATIONS, 0},
    /* Only {$ifopt} can tell how these stand. */
    {"d debuginfo", SWITCH_FIRST_IDLE, 0},
    {"g importeddata", 0, SWITCH_FIRST_IDLE << 1},
    {"m typeinfo", SWITCH_FIRST_IDLE << 2, 0},
    {"s", SWITCH_FIRST_IDLE << 3, 0},
    {"w stackframes", SWITCH_FIRST_IDLE << 4, 0},
    {"x extendedsyntax", 0, SWITCH_FIRST_IDLE << 5},
    {"e f k l n o u y optimization pointermath", 0, 0},
};

static const struct switch_entry *switch_named(const char *word) {
    for (size_t i = 0; i < sizeof switches / sizeof *switches; i++) {
        if (is_among(word, switches[i].words)) {
            return &switches[i];
        }
    }
    return NULL;
}

bool is_switched_on(const scanner *scan, const char *letter) {
    const struct switch_entry *entry = switch_named(letter);
    if (entry == NULL) {
        return false;
    }
    return entry->on != 0 || entry->off == 0 ? (scan->switches & entry->on) != 0
                                             : (scan->switches & entry->off) == 0;
}

/* Where strata has no such switch, or the directive is another, as {$R file.res} is, nothing
 * changes. */
static void set_switch(directive *in, const char *word, const char *state) {
    const struct switch_entry *entry = switch_named(word);
    if (is_among(state, "on off")) {
        in->scan->switches &= ~(entry->on | entry->off);
        in->scan->switches |= strcmp(state, "on") == 0 ? entry->on : entry->off;
    } else if (strlen(word) > 1 && entry->on != entry->off) {
        refuse_directive(in, "needs 'on' or 'off'");
    }
}

static void set_bytes(directive *in, uint8_t *setting, const char *state, const char *choices,
                      uint8_t usual) {
    if (!is_among(state, choices)) {
        refuse_directive(in, arena_format(&in->scan->job->memory, "needs one of: %s", choices));
    } else if (!in->scan->dialect->is_turbo) {
        refuse_directive(in, "belongs to Turbo Pascal, not ISO Pascal");
    } else if (isdigit((unsigned char)state[0])) {
        *setting = (uint8_t)strtol(state, NULL, 10);
    } else {
        *setting = strcmp(state, "on") == 0 ? 4 : strcmp(state, "off") == 0 ? 1 : usual;
    }
}

static void set_least_precision(directive *in, const char *state) {
    if (!is_among(state, "32 64 default")) {
        refuse_directive(in, "needs one of: 32 64 default");
    }
    in->scan->switches &= ~SWITCH_DOUBLE_CONSTANTS;
    in->scan->switches |= strcmp(state, "64") == 0 ? SWITCH_DOUBLE_CONSTANTS : 0;
}

static bool obey_one(directive *in, const char *word) {
    packing *now = &in->scan->packing;
    const char *state = directive_state(in);
    if (is_among(word, "a1 a2 a4 a8 z1 z2 z4")) {
        state = word + 1;
        word = word[0] == 'a' ? "a" : "z";
    }
    if (!in->scan->dialect->is_turbo && strlen(word) == 1 && !is_among(word, "b q r")) {
        return true;
    }
    if (is_among(word, "a align packrecords")) {
        set_bytes(in, &now->record_alignment, state, "1 2 4 8 16 32 c default normal on off", 0);
    } else if (is_among(word, "z packenum minenumsize")) {
        set_bytes(in, &now->enumeration_bytes, state, "1 2 4 default normal on off", 4);
    } else if (strcmp(word, "packset") == 0) {
        set_bytes(in, &now->set_bytes, state, "1 2 4 8 default fixed normal", 0);
    } else if (strcmp(word, "minfpconstprec") == 0) {
        set_least_precision(in, state);
    } else if (switch_named(word) != NULL) {
        set_switch(in, word, state);
    } else {
        return false;
    }
    return true;
}

/* switches = word ( "+" | "-" | word ) { "," switches } . */
bool obey_switches(directive *in, const char *word) {
    bool is_known = obey_one(in, word);
    while (is_known && directive_sign(in, ",")) {
        obey_one(in, directive_word(in));
    }
    return is_known;
}

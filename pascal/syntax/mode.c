/* {$mode}, which chooses a dialect, and {$modeswitch}, which changes one of its features. */
#include "pascal/syntax/directive.h"

#include <string.h>

/* These allow syntax that strata either always takes, or refuses where it stands. */
static const char idle_features[] =
    "advancedrecords allowinline arrayoperators class cvar defaultparameters duplicatelocals "
    "exceptions finalfields hintdirective initfinal multihelpers nestedprocvars nonlocalgoto out "
    "pchartostring pointertoprocvar properties repeatforward systemcodepage typehelpers";

static bool comes_too_late(directive *in) {
    if (in->scan->is_past_opening) {
        warn(in->scan->job, in->where,
             "%s has no effect here, as in Free Pascal; move it above 'uses' and the declarations",
             spelling(in->scan->job, in->where));
    }
    return in->scan->is_past_opening;
}

void obey_mode(directive *in) {
    scanner *scan = in->scan;
    if (!scan->dialect->is_turbo || comes_too_late(in)) {
        return;
    }
    const char *mode = directive_word(in);
    scan->mode = dialect_of_mode(mode);
    if (scan->mode == NULL) {
        report(scan->job, in->where,
               "there is no mode '%s' here; use fpc, objfpc, delphi, tp or iso", mode);
        return;
    }
    scan->dialect = scan->mode->is_turbo ? scan->mode : WIDER_ISO_DIALECT;
    scan->switches = (scan->switches & ~SWITCH_LONG_STRINGS) | scan->dialect->switches;
    scan->packing.enumeration_bytes = scan->dialect->packing.enumeration_bytes;
    if (scan->dialect->packing.set_bytes != 0) {
        scan->packing.set_bytes = scan->dialect->packing.set_bytes;
    }
}

/* Returns false where strata cannot have the feature that way. */
static bool set_feature(scanner *scan, dialect *changed, const char *feature, bool is_on) {
    if (strcmp(feature, "result") == 0) {
        changed->has_result = is_on;
    } else if (strcmp(feature, "nestedcomments") == 0) {
        changed->nests_comments = is_on;
    } else if (strcmp(feature, "autoderef") == 0) {
        changed->implies_arrow = is_on;
    } else if (strcmp(feature, "classicprocvars") == 0) {
        changed->implies_call = is_on;
    } else if (strcmp(feature, "isounaryminus") == 0) {
        changed->sign_takes_term = is_on;
    } else if (strcmp(feature, "objpas") == 0) {
        changed->extra_unit = is_on ? "objpas" : NULL;
    } else if (strcmp(feature, "ansistrings") == 0) {
        scan->switches =
            (scan->switches & ~SWITCH_LONG_STRINGS) | (is_on ? SWITCH_LONG_STRINGS : 0);
    } else if (is_among(feature, "isoio isomod isoprogramparas")) {
        return is_on == changed->has_iso_numbers;
    } else {
        return !is_on || is_among(feature, idle_features);
    }
    return true;
}

/* mode-switch = word [ "+" | "-" | "on" | "off" ] . */
void obey_mode_switch(directive *in) {
    scanner *scan = in->scan;
    const char *feature = directive_word(in);
    bool is_on = strcmp(directive_state(in), "off") != 0;
    if (is_among(feature, idle_features) || comes_too_late(in)) {
        return;
    }
    dialect *changed = NEW(&scan->job->memory, dialect);
    *changed = *scan->dialect;
    if (!changed->is_turbo) {
        refuse_directive(in, "belongs to Turbo Pascal, not ISO Pascal");
    } else if (!set_feature(scan, changed, feature, is_on)) {
        refuse_directive(in, "is not supported");
    } else {
        scan->dialect = changed;
    }
}

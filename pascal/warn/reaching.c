#include "pascal/warn/reaching.h"

#include <stb/stb_ds.h>

typedef struct interval {
    int start, end;
} interval;

typedef struct variable_state {
    const symbol *key;
    int assigned; /* when, or 0; of several, one that stays visible longest */
    bool is_pending, is_shared, is_reported;
    span first_use;
    int used;         /* when the pending use that dominates most was passed */
    size_t use_depth; /* the branchs around that one */
} variable_state;

static variable_state *state_of(reaching *r, const symbol *variable) {
    if (hmgeti(r->states, variable) < 0) {
        hmputs(r->states, (variable_state){.key = variable});
    }
    return hmgetp(r->states, variable);
}

/* Whether something that happened at `time` can have come before this point. */
static bool is_visible(const reaching *r, int time) {
    size_t after = 0; /* ends as the number of intervals that start by then */
    for (size_t high = arrlenu(r->hidden); after < high;) {
        size_t middle = (after + high) / 2;
        if (r->hidden[middle].start <= time) {
            after = middle + 1;
        } else {
            high = middle;
        }
    }
    bool is_hidden = after > 0 && time < r->hidden[after - 1].end;
    return time != 0 && (!is_hidden || r->last_label != 0);
}

/* Whether the branch of its pending use is still open, with no label since. */
static bool is_dominated(const reaching *r, const variable_state *state) {
    size_t depth = state->use_depth;
    return state->is_pending && state->used > r->last_label && depth <= arrlenu(r->branches) &&
           (depth == 0 || r->branches[depth - 1] < state->used);
}

static void settle_doubts(reaching *r) {
    for (size_t i = 0; i < arrlenu(r->pending); i++) {
        variable_state *state = state_of(r, r->pending[i]);
        if (state->is_pending && !(state->is_shared && r->last_call > r->loop_start)) {
            arrput(r->found, ((struct unreached_use){state->key, state->first_use}));
            state->is_reported = true;
        }
        state->is_pending = false;
    }
    arrsetlen(r->pending, 0);
}

void open_branch(reaching *r) {
    arrput(r->branches, ++r->clock);
}

void close_branch(reaching *r) {
    arrsetlen(r->branches, arrlenu(r->branches) - 1);
}

void open_choice(reaching *r) {
    int now = ++r->clock;
    arrput(r->hidden, ((interval){now, now}));
}

/* In a loop, an earlier branch may have run in an earlier round. */
void next_branch(reaching *r) {
    open_branch(r);
    if (r->loops == 0) {
        arrlast(r->hidden).end = r->clock;
    }
}

void close_choice(reaching *r) {
    arrsetlen(r->hidden, arrlenu(r->hidden) - 1);
}

void open_loop(reaching *r) {
    if (r->loops++ == 0) {
        r->loop_start = ++r->clock;
    }
}

void close_loop(reaching *r) {
    if (--r->loops == 0) {
        settle_doubts(r);
    }
}

/* The rest of the routine counts as one loop. */
void pass_label(reaching *r) {
    if (r->last_label == 0) {
        open_loop(r);
    }
    r->last_label = ++r->clock;
}

void pass_call(reaching *r) {
    r->last_call = ++r->clock;
    r->call = is_visible(r, r->call) ? r->call : r->clock;
}

void pass_assignment(reaching *r, const symbol *variable) {
    variable_state *state = state_of(r, variable);
    if (!is_dominated(r, state) && !is_visible(r, state->assigned)) {
        state->assigned = ++r->clock;
        state->is_pending = false;
    }
}

void pass_use(reaching *r, const symbol *variable, bool is_shared, span where) {
    variable_state *state = state_of(r, variable);
    if (state->is_reported || is_visible(r, state->assigned) ||
        (is_shared && is_visible(r, r->call)) || is_dominated(r, state)) {
        return;
    }
    if (!state->is_pending) {
        state->is_pending = true;
        state->is_shared = is_shared;
        state->first_use = where;
        arrput(r->pending, variable);
    }
    state->used = ++r->clock;
    state->use_depth = arrlenu(r->branches);
    if (r->loops == 0) {
        r->loop_start = r->clock;
        settle_doubts(r);
    }
}

void finish_reaching(reaching *r) {
    settle_doubts(r);
    hmfree(r->states);
    arrfree(r->branches);
    arrfree(r->hidden);
    arrfree(r->pending);
}

/* The lives of things, by reference counting. */
#include "cli/view/state_events.h"

#include <stb/stb_ds.h>
#include <stdlib.h>

enum { MOST_THINGS = 3000000 };

uint64_t state_key_of(uint64_t number, bool is_activation) {
    return 2 * number + is_activation;
}

/* It starts with the one reference that its life gives it. */
thing *state_add_thing(run_state *state, thing *ring, uint64_t address) {
    thing *made = calloc(1, sizeof *made);
    if (made == NULL) {
        abort();
    }
    made->older = ring->older;
    made->newer = ring;
    made->references = 1;
    made->is_activation = ring == &state->activations;
    made->address = address;
    ring->older = ring->older->newer = made;
    state->is_lost |= ++state->thing_count > MOST_THINGS;
    return made;
}

void state_give_number(run_state *state, thing *numbered, uint64_t number) {
    numbered->number = number;
    if (state->is_c) {
        hmput(state->numbered, state_key_of(number, numbered->is_activation), numbered);
    }
}

void state_release(run_state *state, thing *held) {
    while (held != NULL && --held->references == 0) {
        thing *linked = held->linked;
        if (state->is_c && held->number != 0) {
            (void)hmdel(state->numbered, state_key_of(held->number, held->is_activation));
        }
        held->older->newer = held->newer;
        held->newer->older = held->older;
        state->thing_count--;
        arrfree(held->events);
        free(held);
        held = linked;
    }
}

void state_hold(run_state *state, thing **holder, thing *held) {
    thing *before = *holder;
    if (held != NULL) {
        held->references++;
    }
    *holder = held;
    state_release(state, before);
}

/* Follows calls and returns, and the events that belong to an activation. */
#include "cli/view/state_events.h"

#include <stb/stb_ds.h>

enum { DEEPEST_DISPLAY = 4096 };

static bool record_lasts(const run_state *state, const thing *activation) {
    return activation->routine->home == MODEL_IN_LASTING ||
           activation->routine->home == MODEL_IN_STATIC || state->frames == MODEL_FRAMES_SEQUENTIAL;
}

void state_each_extent(run_state *state, const thing *activation,
                       void (*visit)(run_state *state, uint64_t address, uint64_t bytes)) {
    const uint8_t *events = activation->events;
    if (activation->address != 0) {
        visit(state, activation->address, (uint64_t)activation->routine->bytes);
    }
    for (size_t at = 0; at < arrlenu(events); at += event_bytes(events + at)) {
        fields from = fields_of(events + at);
        for (int skipped = 0; events[at] == MODEL_EVENT_PLACE && skipped < 2; skipped++) {
            next_field(&from);
        }
        if (events[at] == MODEL_EVENT_PLACE || events[at] == MODEL_EVENT_ARRAY) {
            uint64_t address = next_field(&from);
            visit(state, address, next_field(&from));
        }
    }
}

void state_link_to(run_state *state, thing *holder, uint64_t link) {
    thing *owner = link != 0 ? memory_owner(state, link) : NULL;
    state_hold(state, &holder->linked, owner != NULL && owner->is_activation ? owner : NULL);
}

void state_enter(run_state *state, const uint8_t *event) {
    enum { USUAL_BYTES = 40 };
    fields from = fields_of(event);
    uint64_t routine = next_field(&from);
    next_field(&from);
    thing *called = state_add_thing(state, &state->activations, next_field(&from));
    called->routine = &state->routines[routine];
    called->caller = state->running;
    state_give_number(state, called, ++state->calls);
    state_link_to(state, called, next_field(&from));
    arrsetcap(called->events, USUAL_BYTES);
    put_events(&called->events, event, event_bytes(event));
    state->running = called;
    if (called->address == 0) {
        return;
    }
    if (state->frames != MODEL_FRAMES_SEQUENTIAL) {
        memory_unset(state, called->address, (uint64_t)called->routine->bytes);
    }
    thing *object = state->has_collector && called->routine->home >= MODEL_IN_HEAP
                        ? memory_owner(state, called->address - WORD_BYTES)
                        : NULL;
    if (object != NULL) {
        state_hold(state, &object->linked, called);
    }
    memory_set_owner(state, called->address + (uint64_t)called->routine->header_offset, called);
}

void state_leave(run_state *state) {
    thing *left = state->running;
    if (left == NULL || left->caller == NULL) {
        return;
    }
    state->running = left->caller;
    left->has_ended = true;
    uint64_t header = left->address + (uint64_t)left->routine->header_offset;
    if (!record_lasts(state, left)) {
        state_each_extent(state, left, memory_forget);
        if (left->address != 0 && memory_owner(state, header) == left) {
            memory_set_owner(state, header, NULL);
        }
    }
    state_release(state, left);
}

void state_unwind(run_state *state, uint64_t callers) {
    uint64_t depth = 0;
    for (const thing *each = state->running; each != NULL; each = each->caller) {
        depth++;
    }
    for (; depth > callers + 1; depth--) {
        state_leave(state);
    }
}

/* Removes the activation's last event of a kind that starts with these fields. */
bool state_drop_event(thing *owner, uint8_t kind, const uint64_t *first_field) {
    size_t found = SIZE_MAX;
    for (size_t at = 0; at < arrlenu(owner->events); at += event_bytes(owner->events + at)) {
        fields from = fields_of(owner->events + at);
        if (at >= owner->known_bytes && owner->events[at] == kind &&
            (first_field == NULL || next_field(&from) == *first_field)) {
            found = at;
        }
    }
    if (found != SIZE_MAX) {
        size_t bytes = event_bytes(owner->events + found);
        arrdeln(owner->events, found, bytes);
    }
    return found != SIZE_MAX;
}

/* The events that belong to the running activation for as long as it lives. */
void state_follow_own(run_state *state, const uint8_t *event) {
    thing *running = state->running;
    fields from = fields_of(event);
    uint64_t first = next_field(&from);
    uint64_t second = next_field(&from);
    uint64_t third = next_field(&from);
    switch (event[0]) {
    case MODEL_EVENT_END_WITH:
        running->withs_ended += !state_drop_event(running, MODEL_EVENT_WITH, NULL);
        return;
    case MODEL_EVENT_PLACE:
        memory_unset(state, third, next_field(&from));
        break;
    case MODEL_EVENT_ARRAY:
        memory_unset(state, first, second);
        state_drop_event(running, MODEL_EVENT_ARRAY, &first);
        break;
    case MODEL_EVENT_LINK:
        state_link_to(state, running, first);
        break;
    default:
        break;
    }
    put_events(&running->events, event, event_bytes(event));
}

void state_pass_point(run_state *state, const uint8_t *event) {
    fields from = fields_of(event);
    state->running->site = (uint32_t)next_field(&from);
    state->running->scope = next_field(&from);
    state->points += event[0] != MODEL_EVENT_BODY;
    if (event[0] == MODEL_EVENT_BODY) {
        put_events(&state->running->events, event, event_bytes(event));
    }
}

void state_set_display(run_state *state, uint64_t depth, uint64_t link) {
    while (depth < DEEPEST_DISPLAY && arrlenu(state->display) <= depth) {
        arrput(state->display, link);
    }
    if (depth < arrlenu(state->display)) {
        state->display[depth] = link;
    }
}

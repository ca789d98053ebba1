/* The parts of state.h that follow each subject's events. state.c chooses among them. */
#ifndef CLI_VIEW_STATE_EVENTS_H
#define CLI_VIEW_STATE_EVENTS_H

#include "cli/view/state.h"

/* ---- state_things.c ---- */

uint64_t state_key_of(uint64_t number, bool is_activation);
thing *state_add_thing(run_state *state, thing *ring, uint64_t address);
void state_give_number(run_state *state, thing *numbered, uint64_t number);
void state_release(run_state *state, thing *held);

/* ---- state_activations.c ---- */

void state_link_to(run_state *state, thing *holder, uint64_t link);
void state_enter(run_state *state, const uint8_t *event);
void state_leave(run_state *state);
void state_unwind(run_state *state, uint64_t callers);
bool state_drop_event(thing *owner, uint8_t kind, const uint64_t *first_field);
void state_follow_own(run_state *state, const uint8_t *event);
void state_pass_point(run_state *state, const uint8_t *event);
void state_set_display(run_state *state, uint64_t depth, uint64_t link);

/* ---- state_objects.c ---- */

void state_make_object(run_state *state, const uint8_t *event);
void state_follow_object(run_state *state, const uint8_t *event);
void state_follow_collector(run_state *state, const uint8_t *event);

/* ---- state_spans.c ---- */

void state_follow_span(run_state *state, const uint8_t *event);

#endif

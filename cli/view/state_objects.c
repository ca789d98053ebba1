/* Follows objects, as a program or its collector makes, moves and ends them. */
#include "cli/view/state_events.h"

#include <strata/gc_events.h>

static thing *object_at(run_state *state, uint64_t address) {
    thing *owner = memory_owner(state, address);
    return owner != NULL && !owner->is_activation && !owner->has_ended ? owner : NULL;
}

static thing *add_object(run_state *state, uint64_t address, uint64_t bytes) {
    thing *made = state_add_thing(state, &state->objects, address);
    made->bytes = bytes;
    memory_set_owner(state, address, made);
    return made;
}

/* One that the page knows keeps its reference, so that the page can be told of its end. */
static void end_object(run_state *state, thing *object) {
    object->has_ended = true;
    memory_forget(state, object->address, object->bytes - (object->is_collected ? WORD_BYTES : 0));
    if (object->is_collected) {
        memory_set_owner(state, object->address, NULL);
        memory_set_owner(state, object->address + object->lead, NULL);
    }
    state_release(state, object->is_known ? NULL : object);
}

/* A NEW, a BUFFER or a CLOSURE. Under a collector it says what the last allocation was for. */
void state_make_object(run_state *state, const uint8_t *event) {
    fields from = fields_of(event);
    uint64_t address = next_field(&from);
    uint64_t type = next_field(&from);
    next_field(&from);
    uint64_t tag_or_link = next_field(&from);
    uint64_t bytes = event[0] == MODEL_EVENT_BUFFER ? next_field(&from)
                     : event[0] == MODEL_EVENT_NEW  ? (uint64_t)state->type_bytes[type]
                                                    : 2 * (uint64_t)WORD_BYTES;
    uint8_t lead = state->is_c ? WORD_BYTES : 0;
    bool is_untyped = event[0] == MODEL_EVENT_BUFFER && type == 0 && !state->is_c;
    thing *made = state->has_collector && !is_untyped ? object_at(state, address - lead) : NULL;
    made = made != NULL ? made : add_object(state, address, bytes);
    made->lead = (uint8_t)(address - made->address);
    memory_set_owner(state, address, made);
    put_events(&made->events, event, event_bytes(event));
    if (event[0] == MODEL_EVENT_CLOSURE) {
        state_link_to(state, made, tag_or_link);
        return;
    }
    made->tag = (uint16_t)tag_or_link;
    state_give_number(state, made, ++state->births);
    memory_unset(state, address, bytes);
}

void state_follow_object(run_state *state, const uint8_t *event) {
    fields from = fields_of(event);
    thing *object = object_at(state, next_field(&from));
    if (object != NULL && event[0] == MODEL_EVENT_TYPED) {
        put_events(&object->events, event, event_bytes(event));
    } else if (object != NULL && !object->is_disposed) {
        object->is_disposed = true;
        if (!object->is_collected) {
            end_object(state, object);
        }
    }
}

static void move_object(run_state *state, thing *object, uint64_t to) {
    memory_move(state, object->address, to, object->bytes - WORD_BYTES);
    memory_set_owner(state, object->address, NULL);
    memory_set_owner(state, to, object);
    object->address = to;
}

void state_follow_collector(run_state *state, const uint8_t *event) {
    fields from = fields_of(event);
    next_field(&from);
    uint64_t address = next_field(&from);
    uint64_t number = next_field(&from);
    uint8_t kind = event[0];
    state->has_collector = true;
    state->pauses += kind == STRATA_GC_EVENT_BEGIN;
    state->remembered_period +=
        kind == STRATA_GC_EVENT_PHASE && number == STRATA_GC_PHASE_REMEMBERED;
    if (kind == STRATA_GC_EVENT_ALLOCATE) {
        thing *made = add_object(state, address, number);
        made->is_collected = true;
        made->count = 1;
        put_events(&made->events, event, event_bytes(event));
    }
    thing *object = kind >= STRATA_GC_EVENT_MOVE && kind <= STRATA_GC_EVENT_REMEMBER
                        ? object_at(state, address)
                        : NULL;
    if (object == NULL) {
        return;
    }
    if (kind == STRATA_GC_EVENT_MOVE) {
        move_object(state, object, next_field(&from));
    } else if (kind == STRATA_GC_EVENT_FREE) {
        end_object(state, object);
    } else if (kind == STRATA_GC_EVENT_REMEMBER) {
        object->remembered_in = state->remembered_period;
    } else {
        object->count = (uint32_t)number;
        state->has_counts = true;
    }
}

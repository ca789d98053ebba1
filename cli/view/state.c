/* Follows a program's events, as the readers in viewer/run/load.js do. */
#include "cli/view/state.h"

#include <search.h>
#include <stb/stb_ds.h>
#include <stdlib.h>
#include <strata/gc_events.h>
#include <string.h>

enum { MOST_THINGS = 3000000, MOST_SPANS = 3000000, MOST_OUTPUT = 1 << 20, DEEPEST_DISPLAY = 4096 };

/* ---- Things ---- */

static uint64_t key_of(uint64_t number, bool is_activation) {
    return 2 * number + is_activation;
}

/* It starts with the one reference that its life gives it. */
static thing *add_thing(run_state *state, thing *ring, uint64_t address) {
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

static void give_number(run_state *state, thing *numbered, uint64_t number) {
    numbered->number = number;
    if (state->is_c) {
        hmput(state->numbered, key_of(number, numbered->is_activation), numbered);
    }
}

static void release(run_state *state, thing *held) {
    while (held != NULL && --held->references == 0) {
        thing *linked = held->linked;
        if (state->is_c && held->number != 0) {
            (void)hmdel(state->numbered, key_of(held->number, held->is_activation));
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
    release(state, before);
}

/* ---- Activations ---- */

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

static void link_to(run_state *state, thing *holder, uint64_t link) {
    thing *owner = link != 0 ? memory_owner(state, link) : NULL;
    state_hold(state, &holder->linked, owner != NULL && owner->is_activation ? owner : NULL);
}

static void enter(run_state *state, const uint8_t *event) {
    enum { USUAL_BYTES = 40 };
    fields from = fields_of(event);
    uint64_t routine = next_field(&from);
    next_field(&from);
    thing *called = add_thing(state, &state->activations, next_field(&from));
    called->routine = &state->routines[routine];
    called->caller = state->running;
    give_number(state, called, ++state->calls);
    link_to(state, called, next_field(&from));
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

static void leave(run_state *state) {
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
    release(state, left);
}

static void unwind(run_state *state, uint64_t callers) {
    uint64_t depth = 0;
    for (const thing *each = state->running; each != NULL; each = each->caller) {
        depth++;
    }
    for (; depth > callers + 1; depth--) {
        leave(state);
    }
}

/* Removes the activation's last event of a kind that starts with these fields. */
static bool drop_event(thing *owner, uint8_t kind, const uint64_t *first_field) {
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
static void follow_own(run_state *state, const uint8_t *event) {
    thing *running = state->running;
    fields from = fields_of(event);
    uint64_t first = next_field(&from);
    uint64_t second = next_field(&from);
    uint64_t third = next_field(&from);
    switch (event[0]) {
    case MODEL_EVENT_END_WITH:
        running->withs_ended += !drop_event(running, MODEL_EVENT_WITH, NULL);
        return;
    case MODEL_EVENT_PLACE:
        memory_unset(state, third, next_field(&from));
        break;
    case MODEL_EVENT_ARRAY:
        memory_unset(state, first, second);
        drop_event(running, MODEL_EVENT_ARRAY, &first);
        break;
    case MODEL_EVENT_LINK:
        link_to(state, running, first);
        break;
    default:
        break;
    }
    put_events(&running->events, event, event_bytes(event));
}

static void pass_point(run_state *state, const uint8_t *event) {
    fields from = fields_of(event);
    state->running->site = (uint32_t)next_field(&from);
    state->running->scope = next_field(&from);
    state->points += event[0] != MODEL_EVENT_BODY;
    if (event[0] == MODEL_EVENT_BODY) {
        put_events(&state->running->events, event, event_bytes(event));
    }
}

static void set_display(run_state *state, uint64_t depth, uint64_t link) {
    while (depth < DEEPEST_DISPLAY && arrlenu(state->display) <= depth) {
        arrput(state->display, link);
    }
    if (depth < arrlenu(state->display)) {
        state->display[depth] = link;
    }
}

/* ---- Objects ---- */

static thing *object_at(run_state *state, uint64_t address) {
    thing *owner = memory_owner(state, address);
    return owner != NULL && !owner->is_activation && !owner->has_ended ? owner : NULL;
}

static thing *add_object(run_state *state, uint64_t address, uint64_t bytes) {
    thing *made = add_thing(state, &state->objects, address);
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
    release(state, object->is_known ? NULL : object);
}

/* A NEW, a BUFFER or a CLOSURE. Under a collector it says what the last allocation was for. */
static void make_object(run_state *state, const uint8_t *event) {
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
        link_to(state, made, tag_or_link);
        return;
    }
    made->tag = (uint16_t)tag_or_link;
    give_number(state, made, ++state->births);
    memory_unset(state, address, bytes);
}

static void follow_object(run_state *state, const uint8_t *event) {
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

static void follow_collector(run_state *state, const uint8_t *event) {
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

/* ---- Blocks and holes ---- */

/* Two that overlap are equal. */
static int compare_spans(const void *left, const void *right) {
    const state_span *one = left;
    const state_span *other = right;
    return (one->start >= other->start + other->bytes) - (one->start + one->bytes <= other->start);
}

static void follow_span(run_state *state, const uint8_t *event) {
    fields from = fields_of(event);
    next_field(&from);
    state_span *span = malloc(sizeof *span + event_bytes(event));
    if (span == NULL) {
        abort();
    }
    span->serial = ++state->spans_seen;
    span->start = next_field(&from);
    span->bytes = next_field(&from);
    memcpy(span->event, event, event_bytes(event));
    for (state_span **found = NULL;
         span->bytes > 0 && (found = tfind(span, &state->spans, compare_spans)) != NULL;) {
        state_span *old = *found;
        tdelete(old, &state->spans, compare_spans);
        free(old);
        state->span_count--;
    }
    if (span->bytes == 0 || next_field(&from) == TRACE_ABOVE_TOP) {
        free(span);
        return;
    }
    state->is_lost |= tsearch(span, &state->spans, compare_spans) == NULL;
    state->is_lost |= ++state->span_count > MOST_SPANS;
}

/* ---- The rest ---- */

static int64_t next_column(fields *from) {
    uint64_t folded = next_field(from);
    return (int64_t)((folded >> 1) ^ -(folded & 1));
}

static void follow_description(run_state *state, const uint8_t *event) {
    fields from = fields_of(event);
    if (event[0] == MODEL_EVENT_PROGRAM) {
        state->is_c = next_field(&from) == MODEL_C;
        state->frames = (model_frames)next_field(&from);
    } else if (event[0] == MODEL_EVENT_TYPE) {
        next_column(&from);
        arrput(state->type_bytes, next_column(&from));
    } else if (event[0] == MODEL_EVENT_ROUTINE) {
        int64_t columns[offsetof(model_routine, name) / sizeof(int64_t)];
        for (size_t i = 0; i < sizeof columns / sizeof *columns; i++) {
            columns[i] = next_column(&from);
        }
        memcpy(arraddnptr(state->routines, 1), columns, sizeof columns);
    }
}

static void follow_memory(run_state *state, const uint8_t *event) {
    fields from = fields_of(event);
    uint64_t address = next_field(&from);
    uint64_t second = next_field(&from);
    switch (event[0]) {
    case MODEL_EVENT_ZERO:
        return memory_write(state, address, NULL, second);
    case MODEL_EVENT_UNSET:
        return memory_unset(state, address, second);
    case MODEL_EVENT_COPY:
        return memory_copy_gaps(state, address, second, next_field(&from));
    case MODEL_EVENT_AIM: {
        uint64_t key = second != 0 ? key_of(second, false) : key_of(next_field(&from), true);
        return memory_aim(state, address, hmget(state->numbered, key));
    }
    default:
        return memory_write(state, address, from.next, second);
    }
}

static void keep_latest(uint8_t **latest, const uint8_t *event) {
    if (*latest != NULL) {
        stbds_header(*latest)->length = 0;
    }
    put_events(latest, event, event_bytes(event));
}

static void keep_output(run_state *state, fields from) {
    uint64_t count = next_field(&from);
    put_events(&state->output, from.next, count);
    if (arrlenu(state->output) > 2 * (size_t)MOST_OUTPUT) {
        arrdeln(state->output, 0, MOST_OUTPUT);
        state->has_lost_output = true;
    }
}

static void follow(run_state *state, const uint8_t *event) {
    fields from = fields_of(event);
    switch (event[0]) {
    case MODEL_EVENT_ENTER:
        return enter(state, event);
    case MODEL_EVENT_LEAVE:
        return leave(state);
    case MODEL_EVENT_UNWIND:
        return unwind(state, next_field(&from));
    case MODEL_EVENT_BODY:
    case MODEL_EVENT_LINE:
    case MODEL_EVENT_RETURN:
        return pass_point(state, event);
    case MODEL_EVENT_PLACE:
    case MODEL_EVENT_LINK:
    case MODEL_EVENT_ARRAY:
    case MODEL_EVENT_WITH:
    case MODEL_EVENT_END_WITH:
        return follow_own(state, event);
    case MODEL_EVENT_WRITE:
    case MODEL_EVENT_CONSTANT:
    case MODEL_EVENT_ZERO:
    case MODEL_EVENT_UNSET:
    case MODEL_EVENT_COPY:
    case MODEL_EVENT_AIM:
        return follow_memory(state, event);
    case MODEL_EVENT_NEW:
    case MODEL_EVENT_BUFFER:
    case MODEL_EVENT_CLOSURE:
        return make_object(state, event);
    case MODEL_EVENT_TYPED:
    case MODEL_EVENT_DISPOSE:
        return follow_object(state, event);
    case MODEL_EVENT_DISPLAY: {
        uint64_t depth = next_field(&from);
        return set_display(state, depth, next_field(&from));
    }
    case MODEL_EVENT_TOP:
        return keep_latest(&state->latest[0], event);
    case MODEL_EVENT_FOOTPRINT:
        return keep_latest(&state->latest[1], event);
    case MODEL_EVENT_MISSES:
        return keep_latest(&state->latest[2], event);
    case MODEL_EVENT_OUTPUT:
        return keep_output(state, from);
    case MODEL_EVENT_TASK:
        state->is_lost = true;
        return;
    case TRACE_SPAN:
        return follow_span(state, event);
    default:
        if (event[0] >= STRATA_GC_EVENT_HEAP && event[0] < TRACE_ALLOCATOR) {
            follow_collector(state, event);
        }
        return follow_description(state, event);
    }
}

void state_start(run_state *state) {
    *state = (run_state){.remembered_period = 1};
    state->objects.older = state->objects.newer = &state->objects;
    state->activations.older = state->activations.newer = &state->activations;
}

void state_follow(run_state *state, const uint8_t *events, size_t bytes) {
    for (size_t at = 0; at < bytes && !state->is_lost; at += event_bytes(events + at)) {
        follow(state, events + at);
    }
}

void state_begin_gap(run_state *state) {
    for (thing *each = state->objects.newer; each != &state->objects; each = each->newer) {
        each->is_known = true;
        each->known_address = each->has_ended ? 0 : each->address;
        arrfree(each->events);
    }
    for (thing *each = state->activations.newer; each != &state->activations; each = each->newer) {
        each->is_known = true;
        while (drop_event(each, MODEL_EVENT_WITH, NULL)) {
            /* The page has these open, so their ends are counted. */
        }
        each->known_bytes = (uint32_t)arrlenu(each->events);
    }
    memory_mark_known(&state->memory);
    arrfree(state->output);
    state->has_lost_output = false;
}

static void free_ring(thing *ring) {
    for (thing *each = ring->newer, *next = NULL; each != ring; each = next) {
        next = each->newer;
        arrfree(each->events);
        free(each);
    }
}

void state_free(run_state *state) {
    free_ring(&state->objects);
    free_ring(&state->activations);
    memory_free(&state->memory);
    tdestroy(state->spans, free);
    hmfree(state->numbered);
    arrfree(state->routines);
    arrfree(state->type_bytes);
    arrfree(state->display);
    arrfree(state->output);
    for (size_t i = 0; i < sizeof state->latest / sizeof *state->latest; i++) {
        arrfree(state->latest[i]);
    }
}

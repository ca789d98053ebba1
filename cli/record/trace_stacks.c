#include "cli/record/trace_stacks.h"

#include "cli/check/containers.h"
#include "cli/check/report/values.h"
#include "cli/check/symbols/frames.h"
#include "formats/heap_logs/trace_fields.h"

/* A trace may come from anywhere, and its names go to a terminal. */
static json_t *plain_frames(const json_t *given) {
    static const char *const texts[] = {"function", "file", "module"};
    json_t *frames = json_array();
    for (size_t index = 0; index < json_array_size(given); index++) {
        json_t *frame = json_array_get(given, index);
        for (size_t key = 0; key < sizeof texts / sizeof *texts; key++) {
            json_object_set_new(frame, texts[key], plain_text(text_member(frame, texts[key])));
        }
        json_array_append(frames, frame);
    }
    return frames;
}

static void read_place(trace_stacks *known, trace_fields from) {
    uint64_t address = 0;
    if (take_trace_field(&from, &address) && take_text_piece(&from, &known->text) &&
        arrlast(known->text) == '\0') {
        json_t *given = json_loads(known->text, 0, NULL);
        json_t *frames = plain_frames(given);
        json_decref(given);
        json_decref(hmget(known->places, address));
        hmput(known->places, address, frames);
    }
}

/* Two threads may both describe a stack, and a later program gives its id to another. */
static void read_stack(trace_stacks *known, trace_fields from) {
    enum { DEEPEST = 256 };
    uint64_t id = 0;
    uint64_t level = 0;
    if (!take_trace_field(&from, &id) || !take_trace_field(&from, &level) || level > DEEPEST) {
        return;
    }
    if (level == 0) {
        json_decref(hmget(known->stacks, id));
        json_t *empty = json_array();
        hmput(known->stacks, id, empty);
    }
    json_t *places = hmget(known->stacks, id);
    for (uint64_t address = 0; take_trace_field(&from, &address); level++) {
        if (level == json_array_size(places)) {
            json_array_append(places, hmget(known->places, address));
        }
    }
}

bool read_stack_event(trace_stacks *known, const uint8_t *event) {
    if (*event == TRACE_PLACE) {
        read_place(known, fields_of_event(event));
    } else if (*event == TRACE_STACK) {
        read_stack(known, fields_of_event(event));
    }
    return *event == TRACE_PLACE || *event == TRACE_STACK;
}

json_t *stack_of_trace(trace_stacks *known, uint64_t id) {
    const json_t *places = hmget(known->stacks, id);
    json_t *stack = json_array();
    for (size_t level = 0; level < json_array_size(places); level++) {
        json_array_extend(stack, json_array_get(places, level));
    }
    return without_startup(stack);
}

void free_trace_stacks(trace_stacks *known) {
    for (size_t index = 0; index < hmlenu(known->places); index++) {
        json_decref(known->places[index].value);
    }
    for (size_t index = 0; index < hmlenu(known->stacks); index++) {
        json_decref(known->stacks[index].value);
    }
    hmfree(known->places);
    hmfree(known->stacks);
    arrfree(known->text);
}

#include "cli/record/stack_names.h"

#include "cli/check/containers.h"
#include "formats/heap_logs/trace_fields.h"

#include <string.h>

static void append(uint8_t **array, const void *bytes, size_t size) {
    if (size > 0) {
        memcpy(arraddnptr(*array, size), bytes, size);
    }
}

static void append_field(uint8_t **array, uint64_t number) {
    for (; number >= 0x80; number >>= 7) {
        arrput(*array, (uint8_t)(number | 0x80));
    }
    arrput(*array, (uint8_t)number);
}

/* A library takes the place of those that it overlaps. */
static void load_library(stack_namer *namer, uint64_t bias) {
    module *file = open_module(namer->path);
    if (file == NULL) {
        return;
    }
    loaded_module loaded = {bias + file->start, bias + file->end, file};
    for (ptrdiff_t index = arrlen(namer->modules) - 1; index >= 0; index--) {
        if (namer->modules[index].start < loaded.end && loaded.start < namer->modules[index].end) {
            arrdelswap(namer->modules, index);
        }
    }
    arrput(namer->modules, loaded);
    SORT(namer->modules, compare_ranges);
}

static void read_library(stack_namer *namer, trace_fields from) {
    uint64_t bias = 0;
    if (take_trace_field(&from, &bias) && take_text_piece(&from, &namer->path) &&
        arrlast(namer->path) == '\0') {
        load_library(namer, bias);
    }
}

static void describe_place(stack_namer *namer, uint64_t address, const code_place *place) {
    enum { PIECE_BYTES = 200 };
    char *text = json_dumps(place->frames, JSON_COMPACT);
    size_t length = text != NULL ? strlen(text) + 1 : 0;
    for (size_t done = 0; done < length; done += PIECE_BYTES) {
        size_t size = length - done < PIECE_BYTES ? length - done : PIECE_BYTES;
        size_t start = arrlenu(namer->named);
        append(&namer->named, (uint8_t[]){TRACE_PLACE, 0}, TRACE_PREFIX_BYTES);
        append_field(&namer->named, address);
        append_field(&namer->named, done);
        append_field(&namer->named, size);
        append(&namer->named, text + done, size);
        namer->named[start + 1] = (uint8_t)(arrlenu(namer->named) - start - TRACE_PREFIX_BYTES);
    }
    free(text);
}

static void describe_places(stack_namer *namer, trace_fields from) {
    uint64_t address = 0;
    for (int field = 0; take_trace_field(&from, &address); field++) {
        const code_place *place =
            field < 2 || address == 0 ? NULL : place_at(namer->modules, address - 1);
        if (place != NULL && hmget(namer->described, address) != place) {
            hmput(namer->described, address, place);
            describe_place(namer, address, place);
        }
    }
}

const uint8_t *name_stacks(stack_namer *namer, const uint8_t *bytes, size_t size) {
    append(&namer->pending, bytes, size);
    arrfree(namer->named);
    const uint8_t *events = namer->pending;
    size_t held = arrlenu(events);
    size_t copied = 0;
    size_t at = 0;
    while (at + TRACE_PREFIX_BYTES <= held && at + TRACE_PREFIX_BYTES + events[at + 1] <= held) {
        size_t end = at + TRACE_PREFIX_BYTES + events[at + 1];
        if (events[at] == TRACE_LIBRARY) {
            append(&namer->named, events + copied, at - copied);
            copied = end;
            read_library(namer, fields_of_event(events + at));
        } else if (events[at] == TRACE_STACK) {
            append(&namer->named, events + copied, at - copied);
            copied = at;
            describe_places(namer, fields_of_event(events + at));
        }
        at = end;
    }
    if (at > 0) {
        append(&namer->named, events + copied, at - copied);
        arrdeln(namer->pending, 0, at);
    }
    return namer->named;
}

void free_stack_namer(stack_namer *namer) {
    arrfree(namer->pending);
    arrfree(namer->named);
    arrfree(namer->path);
    arrfree(namer->modules);
    hmfree(namer->described);
}

#include "c/runtime/escapes.h"

#include "c/runtime/heap.h"
#include "model/record.h"
#include "model/run/values.h"

static void escape(c_key key) {
    c_owner *block = c_owner_of(key);
    if (block == NULL || block->is_frame || block->has_ended || block->has_escaped) {
        return;
    }
    block->has_escaped = true;
    if (c_options.is_observed) {
        model_escape((const void *)block->start);
    }
}

void c_note_kept_arguments(const c_call *call) {
    for (int number = 0; number < call->probe->number; number++) {
        escape(call->arguments[number].owner);
    }
}

static bool has_no_name(uintptr_t address) {
    model_holder holder;
    return !model_find_holder((const char *)address, &holder);
}

/* A compound literal in a frame looks like a temporary until its address is kept. It reaches at
 * most to the next variable, or to the saved rbp. */
static void note_literal(uintptr_t start) {
    for (uintptr_t word = start + -start % sizeof word; word < c_newest->base && has_no_name(word);
         word += sizeof word) {
        escape(c_load_tagged(word).owner);
    }
}

/* Only a page and a collector ask what the static variables reach, so no other run pays for this.
 */
static bool is_in_static_literal(uintptr_t word) {
    return (c_options.is_observed || c_heap_is_collected()) && has_no_name(word);
}

void c_note_stored_pointer(uintptr_t word, c_tagged pointer) {
    const c_owner *owner = c_owner_of(pointer.owner);
    if (owner == NULL) {
        return;
    }
    if (owner->is_frame) {
        if (c_options.is_observed &&
            c_in_range((c_range){c_record_of(c_newest), c_newest->base}, pointer.value)) {
            note_literal(pointer.value);
        }
    } else if (c_is_static(word) ? is_in_static_literal(word)
                                 : !c_in_range(c_process.stack, word) && !c_is_in_heap(word)) {
        escape(pointer.owner);
    }
}

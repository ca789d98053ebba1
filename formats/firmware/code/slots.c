/* The words of a function's stack. */
#include "formats/firmware/code/machine.h"

static const value unknown = {UNKNOWN_NODE, 0};

/* How many slots lie below the place. */
static size_t count_below(const machine_state *state, value place) {
    size_t low = 0;
    size_t high = arrlenu(state->slots);
    while (low < high) {
        size_t middle = (low + high) / 2;
        value there = state->slots[middle].place;
        if (there.node != place.node ? there.node < place.node
                                     : (int32_t)there.offset < (int32_t)place.offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

const slot *machine_find_slot(const machine_state *state, value place) {
    size_t index = count_below(state, place);
    bool is_there = index < arrlenu(state->slots) && is_same(state->slots[index].place, place);
    return is_there ? &state->slots[index] : NULL;
}

bool is_shared_slot(const machine *running, value place) {
    const frame_sharing *sharing = &running->sharing;
    int32_t offset = (int32_t)place.offset;
    return sharing->is_shared && (place.node != STACK_NODE || (offset >= sharing->private_below &&
                                                               offset < sharing->private_from));
}

value initial_slot(machine *running, value place) {
    if (place.node != STACK_NODE || (int32_t)place.offset < 0) {
        return unknown;
    }
    node_key key = {(uint32_t)NO_BLOCK, STACK_NODE, place.offset};
    uint32_t number = machine_node(running, key, NODE_PARAMETER);
    running->out->nodes[number].position = FIRST_STACK_POSITION + place.offset / WORD;
    return (value){number, 0};
}

static value word_at(machine *running, value place) {
    const slot *written = machine_find_slot(&running->state, place);
    return written != NULL ? written->held : initial_slot(running, place);
}

static value word_around(value place) {
    return (value){place.node, place.offset & ~(uint32_t)(WORD - 1)};
}

static value mix(machine *running, value left, value right) {
    return machine_define(
        running, (node){.kind = NODE_OTHER, .code = OP_OTHER, .left = left, .right = right});
}

value machine_load_slot(machine *running, value place, uint32_t size) {
    value first = word_around(place);
    value last = word_around(plus(place, size - 1));
    value held = word_at(running, first);
    if (size != WORD || !is_same(first, last)) {
        return mix(running, held, word_at(running, last));
    }
    bool is_fresh = is_same(running->last_store.used, place) && /* as when libgcc jumps by a pop */
                    running->address - running->last_store.address == 2;
    if ((is_shared_slot(running, place) && !is_fresh) || held.node == UNKNOWN_NODE) {
        return machine_reload(running, held, place);
    }
    return held;
}

static void put_slot(machine_state *state, value place, value held) {
    size_t index = count_below(state, place);
    if (machine_find_slot(state, place) != NULL) {
        state->slots[index].held = held;
    } else {
        arrins(state->slots, index, ((slot){place, held}));
    }
}

void machine_store_slot(machine *running, value place, value stored, uint32_t size) {
    value first = word_around(place);
    value last = word_around(plus(place, size - 1));
    if (is_saved_register(running, stored)) {
        if (place.node == STACK_NODE && (int32_t)place.offset < running->lowest_save) {
            running->lowest_save = (int32_t)place.offset;
        }
    } else if (is_shared_slot(running, place)) {
        machine_escape(running, stored);
    }
    if (running->is_sampling && running->is_recording) {
        arrput(running->out->slot_stores,
               ((frame_store){running->address, size, place, stored, false}));
    }
    if (size == WORD && is_same(first, last)) {
        put_slot(&running->state, place, stored);
        running->last_store = (frame_use){running->address, place};
        return;
    }
    put_slot(&running->state, first, mix(running, word_at(running, first), stored));
    if (!is_same(first, last)) {
        put_slot(&running->state, last, mix(running, word_at(running, last), stored));
    }
}

void drop_popped_slots(machine_state *state, value stack_pointer) {
    size_t first = count_below(state, (value){stack_pointer.node, (uint32_t)INT32_MIN});
    size_t end = count_below(state, stack_pointer);
    if (end > first) {
        arrdeln(state->slots, first, end - first);
    }
}

/* Where paths join, each register or slot on which they differ gets a phi. */
#include "formats/firmware/code/machine.h"

#include <string.h>

static bool is_same_bound(bound left, bound right) {
    return is_same(left.bounded, right.bounded) && left.most == right.most;
}

bool machine_copy_state(const machine *running, machine_state *into, const machine_state *from) {
    size_t count = arrlenu(from->slots);
    size_t register_bytes = (size_t)running->target->register_count * sizeof(value);
    bool differs = count != arrlenu(into->slots) ||
                   memcmp(into->registers, from->registers, register_bytes) != 0 ||
                   (count > 0 && memcmp(into->slots, from->slots, count * sizeof(slot)) != 0) ||
                   memcmp(into->compared, from->compared, sizeof from->compared) != 0 ||
                   memcmp(into->bounds, from->bounds, sizeof from->bounds) != 0 ||
                   into->follows_call != from->follows_call ||
                   into->has_branched != from->has_branched;
    slot *slots = into->slots;
    arrsetlen(slots, count);
    if (count > 0) {
        memcpy(slots, from->slots, count * sizeof(slot));
    }
    *into = *from;
    into->slots = slots;
    return differs;
}

/* Once the states are final, each merge lists its value as an input of the phi. */
static bool merge_value(machine *running, value *held, value incoming, node_key key) {
    if (is_same(*held, incoming) || incoming.node == DEAD_NODE) {
        return false;
    }
    if (held->node == DEAD_NODE) {
        *held = incoming;
        return true;
    }
    frame *out = running->out;
    const node *old = &out->nodes[held->node];
    bool is_own = old->kind == NODE_PHI && old->address == key.block &&
                  is_same(old->right, (value){key.base, key.tag}) && held->offset == 0 &&
                  held->node != FLOAT_NODE;
    value phi = is_own ? *held : (value){machine_node(running, key, NODE_PHI), 0};
    out->nodes[phi.node].right = (value){key.base, key.tag};
    out->nodes[phi.node].address = key.block;
    if (running->is_recording) {
        arrput(out->inputs, ((phi_input){incoming, out->nodes[phi.node].last_input}));
        out->nodes[phi.node].last_input = (uint32_t)arrlenu(out->inputs);
    }
    bool changes = !is_same(*held, phi);
    *held = phi;
    return changes;
}

static int order_of(value left, value right) {
    if (left.node != right.node) {
        return left.node < right.node ? -1 : 1;
    }
    return ((int32_t)left.offset > (int32_t)right.offset) -
           ((int32_t)left.offset < (int32_t)right.offset);
}

/* A local variable that one path has not written holds nothing that the program may use. */
static bool merge_slots(machine *running, machine_state *into, uint32_t block) {
    const slot *incoming = running->state.slots;
    bool changes = false;
    size_t next = 0;
    for (size_t index = 0; index < arrlenu(into->slots) || next < arrlenu(incoming); index++) {
        if (next < arrlenu(incoming) && index < arrlenu(into->slots) &&
            memcmp(&into->slots[index], &incoming[next], sizeof(slot)) == 0) {
            next++;
            continue;
        }
        int order = next == arrlenu(incoming) ? -1
                    : index == arrlenu(into->slots)
                        ? 1
                        : order_of(into->slots[index].place, incoming[next].place);
        if (order > 0) {
            slot added = {incoming[next].place, initial_slot(running, incoming[next].place)};
            arrins(into->slots, index, added.held.node == UNKNOWN_NODE ? incoming[next] : added);
            changes = true;
        }
        value place = into->slots[index].place;
        value other = order < 0 ? initial_slot(running, place) : incoming[next++].held;
        if (order >= 0 || other.node != UNKNOWN_NODE) {
            changes |= merge_value(running, &into->slots[index].held, other,
                                   (node_key){block, place.node, place.offset});
        }
    }
    return changes;
}

static bool merge_knowledge(machine_state *into, const machine_state *from) {
    bool changes = false;
    for (int index = 0; index < KEPT_BOUNDS; index++) {
        bool is_kept = is_constant(into->bounds[index].bounded);
        for (int other = 0; other < KEPT_BOUNDS; other++) {
            is_kept |= is_same_bound(into->bounds[index], from->bounds[other]);
        }
        changes |= !is_kept;
        into->bounds[index] = is_kept ? into->bounds[index] : (bound){0};
    }
    for (int side = 0; side < 2; side++) {
        if (!is_same(into->compared[side], from->compared[side]) &&
            into->compared[side].node != UNKNOWN_NODE) {
            into->compared[0] = into->compared[1] = (value){UNKNOWN_NODE, 0};
            changes = true;
        }
    }
    changes |= (into->follows_call && !from->follows_call) || !into->has_branched;
    into->follows_call &= from->follows_call;
    into->has_branched = true;
    return changes;
}

bool machine_merge_state(machine *running, machine_state *into, uint32_t block) {
    bool changes = merge_knowledge(into, &running->state);
    for (int number = 0; number < running->target->register_count; number++) {
        changes |= !is_same(into->registers[number], running->state.registers[number]) &&
                   merge_value(running, &into->registers[number], running->state.registers[number],
                               (node_key){block, KEY_REGISTER, (uint32_t)number});
    }
    return merge_slots(running, into, block) || changes;
}

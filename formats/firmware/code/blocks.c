/* The control-flow graph, which grows as the walk finds its edges. Each edge carries the machine's
 * state to a block, where it is merged with what other edges brought. If that changes anything, the
 * block is pending: it must be run again. */
#include "formats/firmware/code/walker.h"

/* Code that is reached at more depths than this pushes in a loop. Shared subroutines are reached
 * from many calls, and a function has few blocks for its size unless it is no real code. */
enum { MOST_DEPTHS = 12, MOST_VARIANTS = 1000, SPARE_BLOCKS = 20000 };

static bool is_same_position(position left, position right) {
    return left.context == right.context && left.mode == right.mode &&
           left.assumed == right.assumed;
}

/* One more than the number of the last block that starts there, or 0. */
static uint32_t *last_block_at(walker *walking, uint32_t address) {
    if (is_in_function(walking, address)) {
        return &walking->last_at[(address - walking->start) / 2];
    }
    if (hmgeti(walking->last_elsewhere, address) < 0) {
        hmput(walking->last_elsewhere, address, 0);
    }
    return &hmgetp(walking->last_elsewhere, address)->value;
}

void walk_again(walker *walking, uint32_t number) {
    walking->has_changed = true;
    walking->blocks[number].is_pending = true;
}

/* Returns one more than the block's number, or 0 if there are too many. */
static uint32_t find_block(walker *walking, position next, value stack_pointer, uint64_t edge) {
    uint32_t last = *last_block_at(walking, next.address);
    unsigned depths = 0;
    unsigned variants = 0;
    for (uint32_t each = last; each != 0; each = walking->blocks[each - 1].variant, variants++) {
        const block *known = &walking->blocks[each - 1];
        if (is_same_position(known->start, next) && is_same(known->stack_pointer, stack_pointer)) {
            return each;
        }
        depths += is_same_position(known->start, next);
    }
    if (depths >= MOST_DEPTHS || variants >= MOST_VARIANTS ||
        arrlenu(walking->blocks) > SPARE_BLOCKS + 2 * (size_t)(walking->end - walking->start)) {
        machine_flaw(&walking->running, depths >= MOST_DEPTHS ? FLAW_LOOP : FLAW_UNREADABLE);
        return 0;
    }
    arrput(walking->blocks, ((block){next, stack_pointer, .variant = last, .first_edge = edge}));
    uint32_t count = (uint32_t)arrlenu(walking->blocks);
    *last_block_at(walking, next.address) = count;
    walk_again(walking, count - 1);
    return count;
}

void walk_to(walker *walking, position next) {
    machine *running = &walking->running;
    value stack_pointer = running->state.registers[running->target->stack_pointer];
    uint64_t edge = (uint64_t)running->block << 32 | walking->edge++;
    uint32_t found = find_block(walking, next, stack_pointer, edge);
    if (found == 0) {
        return;
    }
    block *reached = &walking->blocks[found - 1];
    reached->is_join |= reached->first_edge != edge;
    if (walking->is_scouting && reached->is_join) {
        return;
    }
    if (reached->is_join ? machine_merge_state(running, &reached->state, found - 1)
                         : machine_copy_state(running, &reached->state, &running->state)) {
        walk_again(walking, found - 1);
    }
}

/* A subroutine ends where it returns, or jumps back into the function. */
void walk_to_address(walker *walking, uint32_t address) {
    uint32_t inner = walking->here.context;
    if (inner != 0 && walking->contexts[inner - 1].return_address == address) {
        inner = walking->contexts[inner - 1].outer;
    } else if (address > walking->start && address < walking->end) {
        inner = 0;
    }
    walk_to(walking, (position){address, inner, 0, ALWAYS});
}

/* A number in data may only look like a label, and a tail call leads to none. Real labels lie in
 * the function's body, where the stack is deepest. */
bool walk_to_cases(walker *walking) {
    bool has_any = false;
    value stack_pointer = walking->running.state.registers[walking->running.target->stack_pointer];
    uint32_t depth = machine_depth(&walking->running);
    walking->deepest_jump = depth > walking->deepest_jump ? depth : walking->deepest_jump;
    for (size_t index = 0; index < arrlenu(walking->cases); index++) {
        uint32_t each = *last_block_at(walking, walking->cases[index]);
        bool is_fit = each == 0 && depth == walking->deepest_jump;
        for (; each != 0; each = walking->blocks[each - 1].variant) {
            is_fit |= is_same(walking->blocks[each - 1].stack_pointer, stack_pointer);
        }
        if (is_fit) {
            walk_to_address(walking, walking->cases[index]);
            has_any = true;
        }
    }
    return has_any;
}

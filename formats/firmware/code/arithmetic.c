/* Arithmetic on symbolic values. It keeps apart a table's base and its index, and knows how far an
 * index can go. */
#include "formats/firmware/code/machine.h"

/* Larger numbers may be pointers that were rounded. */
enum { LARGEST_INDEX = 1 << 16 };

static value number(uint32_t constant) {
    return (value){NUMBER_NODE, constant};
}

static const node *node_of(const machine *running, value known) {
    return &running->out->nodes[known.node];
}

static value other(machine *running, opcode code, value left, value right) {
    return machine_define(
        running, (node){.kind = NODE_OTHER, .code = (uint8_t)code, .left = left, .right = right});
}

/* The values that a node can have by the way it was made. */
static progression range_of_node(const machine *running, const node *made) {
    uint32_t constant = made->right.offset;
    if (made->kind == NODE_LOAD && made->code == OP_LOAD && made->size < WORD) {
        return (progression){0, 1, 1U << 8 * made->size};
    }
    if (made->kind != NODE_OTHER || !is_constant(made->right) || constant == 0) {
        return (progression){0, 1, 0};
    }
    if (made->code == OP_AND && constant < LARGEST_INDEX) {
        uint32_t stride = constant & -constant;
        return (progression){0, stride, constant / stride + 1};
    }
    if (made->code == OP_SHIFT_RIGHT && constant >= 16 && constant < 32) {
        const node *shifted = node_of(running, made->left);
        uint32_t factor = shifted->kind == NODE_SCALE && made->left.offset == 0
                              ? (shifted->right.offset & -shifted->right.offset) >> constant
                              : 0;
        uint32_t stride = factor > 1 ? factor : 1;
        return (progression){0, stride, (UINT32_MAX >> constant) / stride + 1};
    }
    return (progression){0, 1, 0};
}

static progression range_of_unscaled(const machine *running, value index) {
    progression range = range_of_node(running, node_of(running, index));
    range.first += index.offset;
    for (int each = 0; each < KEPT_BOUNDS && range.stride == 1; each++) {
        const bound *known = &running->state.bounds[each];
        if (known->bounded.node == index.node && known->most < LARGEST_INDEX &&
            (range.count == 0 || known->most < range.count)) {
            range = (progression){index.offset - known->bounded.offset, 1, known->most + 1};
        }
    }
    return range;
}

static progression range_of(const machine *running, value index) {
    const node *made = node_of(running, index);
    if (made->kind != NODE_SCALE) {
        return range_of_unscaled(running, index);
    }
    progression range = range_of_unscaled(running, made->left);
    uint32_t factor = made->right.offset;
    return (progression){range.first * factor + index.offset, range.stride * factor, range.count};
}

static bool is_index(const machine *running, value known) {
    const node *made = node_of(running, known);
    return made->kind == NODE_SCALE || range_of_node(running, made).count != 0;
}

static value scale(machine *running, value scaled, uint32_t factor) {
    const node *made = node_of(running, scaled);
    if (factor <= 1) {
        return factor == 1 ? scaled : number(0);
    }
    if (made->kind != NODE_SCALE) {
        return machine_define(running,
                              (node){.kind = NODE_SCALE, .left = scaled, .right = number(factor)});
    }
    node again = {
        .kind = NODE_SCALE, .left = made->left, .right = number(made->right.offset * factor)};
    return plus(machine_define(running, again), scaled.offset * factor);
}

/* What a value is a multiple of, as in 12 * x = 8 * x + 4 * x. */
static value unscaled(const machine *running, value known, uint32_t *factor) {
    const node *made = node_of(running, known);
    bool is_scaled = made->kind == NODE_SCALE && known.offset == 0;
    *factor = is_scaled ? made->right.offset : 1;
    return is_scaled ? made->left : known;
}

/* A constant that may be a table's address stays a base; any other becomes part of the offset. */
static bool is_base(const machine *running, value constant, value index) {
    return constant.node == ADDRESS_NODE && !node_of(running, index)->is_stack &&
           constant.offset != 0 &&
           (is_index(running, index) ||
            image_section_at(&running->program->image, constant.offset) != NULL);
}

static value add(machine *running, value left, value right) {
    bool swaps = is_constant(right) ||
                 (!is_constant(left) && is_index(running, left) && !is_index(running, right));
    value base = swaps ? right : left;
    value index = swaps ? left : right;
    if (is_constant(base) && !is_base(running, base, index)) {
        return plus(index, base.offset);
    }
    uint32_t factors[2] = {0};
    value common = unscaled(running, base, &factors[0]);
    if (is_same(common, unscaled(running, index, &factors[1]))) {
        return scale(running, common, factors[0] + factors[1]);
    }
    return machine_define(running, (node){.kind = NODE_SUM,
                                          .is_index = is_index(running, index),
                                          .left = base,
                                          .right = index,
                                          .indexes = range_of(running, index)});
}

static value subtract(machine *running, value left, value right) {
    if (is_constant(right)) {
        return plus(left, -right.offset);
    }
    if (left.node == right.node && left.node != UNKNOWN_NODE) {
        return number(left.offset - right.offset);
    }
    uint32_t factors[2] = {0};
    value common = unscaled(running, left, &factors[0]);
    if (is_same(common, unscaled(running, right, &factors[1])) && common.node != UNKNOWN_NODE) {
        return scale(running, common, factors[0] - factors[1]);
    }
    return add(running, left, scale(running, right, UINT32_MAX));
}

/* A handler chooses where it returns to by changing bits of the link register. */
static bool adjusts_return(const machine *running, opcode code, value left, value right) {
    return (code == OP_OR || code == OP_AND) && is_constant(right) &&
           left.node == (uint32_t)(FIRST_PARAMETER_NODE + running->target->return_address);
}

value machine_compute(machine *running, opcode code, value left, value right) {
    uint32_t result = 0;
    if (is_constant(left) && is_constant(right) &&
        fold_opcode(code, left.offset, right.offset, &result)) {
        return (value){left.node | right.node, result};
    }
    if (adjusts_return(running, code, left, right)) {
        return left;
    }
    bool commutes = code == OP_MULTIPLY || code == OP_AND;
    if (commutes && is_constant(left)) {
        return machine_compute(running, code, right, left);
    }
    if (code == OP_ADD || code == OP_SUBTRACT) {
        return code == OP_ADD ? add(running, left, right) : subtract(running, left, right);
    }
    if (is_constant(right) && code == OP_MULTIPLY) {
        return scale(running, left, right.offset);
    }
    if (is_constant(right) && code == OP_SHIFT_LEFT && right.offset < 32) {
        return scale(running, left, 1U << right.offset);
    }
    if (code == OP_SET_TOP) { /* the lower half may have been spilled */
        const node *lower = node_of(running, left);
        return lower->kind == NODE_RELOAD && is_constant(lower->left)
                   ? machine_compute(running, code, plus(lower->left, left.offset), right)
                   : other(running, code, left, number(right.offset));
    }
    return other(running, code, left,
                 code == OP_AND && is_constant(right) ? number(right.offset) : right);
}

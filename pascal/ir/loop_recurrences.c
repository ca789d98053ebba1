/* Finds the loops that read what they stored a few iterations before, as `w[i] := w[i - 3]` does.
 *
 * A C compiler may vectorise one. Each vector that it loads then straddles two that were just
 * stored, and must wait for both to reach the cache, which is slower than no vectors at all. */
#include "pascal/ir/loop_guards.h"

#include "pascal/ir/copy.h"
#include "pascal/ir/walk.h"

#include <stb/stb_ds.h>

/* In iterations. No vector is made over the least, and a store has landed by the most. */
enum { SHORTEST_LAG = 2, LONGEST_LAG = 16, FARTHEST_OFFSET = 1 << 30 };

/* The element of `array` at the counter plus `offset`. With no array, it is no such thing. */
typedef struct element {
    const ir_value *array;
    int64_t offset;
} element;

typedef struct recurrence_search {
    const ir_guard *guard;
    element stored;
    int64_t direction;
    bool is_found;
} recurrence_search;

static const ir_value *resolved(const ir_guard *g, const ir_value *value) {
    const ir_step *definition = ir_definition_of(g, value);
    return definition != NULL && definition->kind == IR_DEFINE ? definition->value : value;
}

/* Whether a value is the counter plus a constant, which is then added to `offset`. */
static bool follows_counter(const ir_guard *g, const ir_value *value, int64_t *offset) {
    value = resolved(g, value);
    if (value->kind != IR_BINARY) {
        return value->kind == IR_SLOT && value->slot == g->loop->target->slot;
    }
    if (value->operation > IR_SUBTRACT || value->right->kind != IR_INTEGER ||
        value->right->integer > FARTHEST_OFFSET || value->right->integer < -FARTHEST_OFFSET) {
        return false;
    }
    *offset += value->operation == IR_ADD ? value->right->integer : -value->right->integer;
    return follows_counter(g, value->left, offset);
}

static element element_of(const ir_guard *g, const ir_value *place) {
    element found = {0};
    if (place->kind == IR_ELEMENT && follows_counter(g, place->right, &found.offset)) {
        found.array = place->left;
    } else if (place->is_item &&
               follows_counter(g, place->left->arguments.items[1], &found.offset)) {
        found.array = resolved(g, place->left->arguments.items[0]->arguments.items[0]);
    }
    return found;
}

static void note_read(void *context, ir_value *value) {
    recurrence_search *search = context;
    element read = element_of(search->guard, value);
    int64_t lag = (search->stored.offset - read.offset) * search->direction;
    search->is_found |=
        ir_are_equal(read.array, search->stored.array) && lag >= SHORTEST_LAG && lag <= LONGEST_LAG;
}

/* 1 or -1; 0 if the counter does not move by a plain sum. */
static int64_t direction_of(const ir_guard *g) {
    int store = ir_find_sole_store(g, g->loop->target);
    int64_t increment = 0;
    return store >= 0 && follows_counter(g, g->steps[store]->value, &increment) ? increment : 0;
}

bool ir_has_short_recurrence(const ir_guard *guard) {
    recurrence_search search = {.guard = guard, .direction = direction_of(guard)};
    for (int i = 0; i < arrlen(guard->steps); i++) {
        const ir_step *step = guard->steps[i];
        search.stored = step->kind == IR_ASSIGN ? element_of(guard, step->target) : (element){0};
        if (search.stored.array != NULL) {
            ir_walk_steps(&(ir_visitor){NULL, note_read, &search}, guard->loop->body);
        }
    }
    return search.is_found;
}

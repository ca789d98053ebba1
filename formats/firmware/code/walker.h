/* What the parts of the walk share.
 *
 * DEPTH: all paths into a block agree on the stack pointer. Code that is reached at two depths, or
 *        from two calls that are followed in line, makes two blocks. */
#ifndef FORMATS_FIRMWARE_CODE_WALKER_H
#define FORMATS_FIRMWARE_CODE_WALKER_H

#include "formats/firmware/code/machine.h"

/* Where the walk is. */
typedef struct position {
    uint32_t address;
    uint32_t context; /* one more than its place in `contexts`, or 0 */
    uint8_t mode;
    uint8_t assumed; /* a condition that is known to hold, or ALWAYS */
} position;

typedef struct block {
    position start;
    value stack_pointer;
    machine_state state;
    uint32_t variant;    /* one more than the number of an earlier block at this address, or 0 */
    uint64_t first_edge; /* that led to it */
    bool is_join;        /* another does too */
    bool is_pending;
} block;

/* A call that is followed as part of its caller. */
typedef struct context {
    uint32_t return_address;
    uint32_t outer;
    bool is_counted_apart; /* it also stands as an ordinary call */
} context;

typedef struct walker {
    machine running;
    size_t index; /* of the function */
    uint32_t start, end;
    position here;
    uint32_t edge; /* how many have left the current block */
    block *blocks;
    struct {
        uint32_t key;
        uint32_t value;
    } * last_elsewhere;
    uint32_t *last_at; /* for each halfword of the function: see last_block_at */
    struct {
        uint32_t address, number;
    } * order;        /* the blocks, by address */
    bool is_scouting; /* it runs each block once, to see whether the frame is shared */
    context *contexts;
    bool *is_reached; /* for each halfword of the function */
    uint32_t *labels; /* that a jump through a pointer may lead to */
    uint32_t *cases;  /* and those that data points to */
    uint32_t *landing_pads;
    uint32_t deepest_call, deepest_jump;
    bool has_changed;
    bool has_computed_jump;
    bool has_dead_end; /* where the compiler may have thought that the path goes on */
    bool lacks_callee;
    bool calls_setjmp;
    int32_t arguments_end; /* the offset above all that it passes on the stack */
} walker;

/* The block from which the unwinder reaches every landing pad has no code, and this address. */
enum { UNWINDER = 1 };

static inline bool is_in_function(const walker *walking, uint32_t address) {
    return address >= walking->start && address < walking->end;
}

/* blocks.c. These carry the machine's state to a block. */
void walk_to(walker *walking, position next);
void walk_to_address(walker *walking, uint32_t address);
bool walk_to_cases(walker *walking);               /* returns whether there were any */
void walk_again(walker *walking, uint32_t number); /* makes that block pending */

/* run.c */
void walk_block(walker *walking, uint32_t number);
void walk_on(walker *walking, const instruction *step); /* to the next instruction */
void walk_add_label(walker *walking, uint32_t label);

/* calls.c */
void follow_jump(walker *walking, value destination);
void follow_call(walker *walking, const instruction *step);
void follow_non_secure_call(walker *walking, const instruction *step);

/* switches.c. Returns false unless the jump is one among the function's own labels. */
bool follow_switch(walker *walking, value destination, bool is_call);

#endif

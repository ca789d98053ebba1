/* Each routine as simple steps, while they are being made. Their operands still have Pascal's types
 * and the plan's slots, and know their ranges; export/ then gives them the IR's own.
 *
 * Invariants.
 * PURE:     an operand has no effect and cannot fault, so C may evaluate it in any order. Calls
 *           and checks are steps, and run in Pascal's order: left to right, and an assignment's
 *           value before its target.
 * BASED:    a place in the heap is a pointer plus a path of fields and indices, and a reference
 *           is a base plus an offset. No address into a collected object lives across a step that
 *           may collect. Records on the heap never move, so links are plain addresses.
 * ROOTED:   in a routine that may collect, each pointer that lives across such a step is in a root.
 *           Under counting, every store of a pointer is such a step.
 * SOUND:    an operand's range holds whatever is in memory, undefined values included, so a check
 *           that the range removes could never have failed. */
#ifndef PASCAL_LOWER_STEP_H
#define PASCAL_LOWER_STEP_H

#include "pascal/ir/ir.h"
#include "pascal/plan/plan.h"

/* Code or data that the compiler makes for a type or a routine. */
typedef enum generated {
    GENERATED_INITIALISE, /* these four are a type's actions, which take a value's address */
    GENERATED_DROP,
    GENERATED_RETAIN,
    GENERATED_ABANDON,
    GENERATED_TYPE,    /* the descriptor of a type, for the heap */
    GENERATED_LAYOUT,  /* the pointer map of a type or an activation record */
    GENERATED_HANDLE,  /* where a collector's number for either is kept */
    GENERATED_SHAPE,   /* the descriptor of a record, for lib/frame */
    GENERATED_PLACE,   /* a static record */
    GENERATED_CLOSURE, /* of a routine that captures nothing */
    GENERATED_COUNT,
} generated;

typedef enum operand_kind {
    OPERAND_INTEGER,    /* integer; also nil */
    OPERAND_REAL,       /* real */
    OPERAND_STRING,     /* the address of `text`, of length `integer`; or that long string */
    OPERAND_SET,        /* the address of the constant numbered `integer` */
    OPERAND_UNARY,      /* operation left */
    OPERAND_BINARY,     /* left operation right, with C's meaning */
    OPERAND_TO_REAL,    /* left */
    OPERAND_HELPER,     /* the PURE `service`, of `arguments` */
    OPERAND_ADDRESS,    /* of the place `left` */
    OPERAND_ROUTINE,    /* `routine`, with the access link `left`; only its code, with none */
    OPERAND_OF_TYPE,    /* the `generated` code or data of `type` */
    OPERAND_OF_ROUTINE, /* the `generated` code or data of `routine` */
    OPERAND_LINK,       /* the access link, followed until it is `integer` hops away */
    OPERAND_RECORD,     /* the address of `routine`'s record: the running one, or that at `left` */
    OPERAND_ROOTS,      /* the address of the running routine's roots */
    OPERAND_GLOBAL,     /* the address of the run time's variable `text` */

    /* Places. */
    OPERAND_SLOT,    /* slot; `left` is its record, if it lies in one */
    OPERAND_FIELD,   /* left.field */
    OPERAND_ELEMENT, /* left[right], counted from 0 */
    OPERAND_TARGET,  /* what the address `left` points to */
    OPERAND_OBJECT,  /* what the Pascal pointer `left` points to, or a counted value's elements */
} operand_kind;

typedef struct operands {
    struct operand **items;
    int count;
} operands;

/* What only a few places have. It lies apart because a long program has millions of operands. */
typedef struct place_notes {
    const expression *source; /* of an object's pointer, or of a variable that was found */
    struct operand *base;     /* of a target: the object that it lies in, which may be nil */
    struct operand *origin;   /* of a cast's target: the root of the place that was cast */
    struct operand *stride;   /* of an element of an array of variable length */
    struct operand *count;    /* of the elements from here on, for an open array */
    struct operand *file;     /* of a buffer variable: its file's address */
} place_notes;

typedef struct operand {
    operand_kind kind;
    union {
        token_kind operation;
        ir_service service;
        generated generated;
    };
    type *type;
    struct operand *left, *right;
    union {
        struct {
            int64_t integer;
            const char *text;
        };
        widest_real real;
        operands arguments;
        slot *slot;
        const field *field;
        const routine *routine;
    };
    range range;
    int depth;                /* of the operations nested in it */
    bool is_stable;           /* no step can change it */
    const place_notes *notes; /* never null */
} operand;

typedef struct arm {
    struct arm *next;
    const expression *constants;
    struct step *body;
} arm;

/* A step is of one of the IR's kinds, and ir/ir.h says which members each uses. There are three
 * differences. IR_CALL has a `callee`, or else a routine in `value`. IR_LANDING does not yet go on
 * to its label. And an IR_DEFINE with no `result` says where the routine's record is: at `value`,
 * or with none on the machine's stack. */
typedef struct step {
    struct step *next;
    ir_step_kind kind;
    int site;
    uint32_t position; /* in the source */
    bool checks_stack;
    slot *result;
    operand *target, *value;
    ir_service service;
    const routine *callee;
    int node;      /* what is called, in the call graph */
    operand *link; /* the callee's access link, if it takes one */
    operands arguments;
    struct step *body, *otherwise;
    arm *arms;
    const label *label;
} step;

typedef struct site {
    struct site *next;
    span where;
    const routine *routine;
    const type *shown; /* the type of the values in its messages; may be null */
    bool is_point;     /* where an instrumented program says that a line is about to run */
    visible_name *newest_name;
} site;

typedef struct set_constant {
    struct set_constant *next;
    int number;
    int64_t count;
    uint64_t *words;
} set_constant;

/* A variable's name that a debugger is to know. */
typedef struct debug_name {
    struct debug_name *next;
    const char *text;
} debug_name;

typedef struct lowered_routine {
    step *steps;
    slot *returned; /* the temporary that a function returns */
} lowered_routine;

enum { SMALL_INTEGERS = 256 };

/* A call, which may have to check the stack once all frames have their sizes. */
typedef struct lowered_call {
    struct lowered_call *next;
    const routine *caller;
    step *step;
} lowered_call;

typedef struct lowered_program {
    lowered_routine *routines; /* by number */
    site *sites, **next_site;
    int site_count;
    int inner_loops; /* the innermost `for` loops so far */
    set_constant *sets;
    lowered_call *calls;
    operand *small_integers[SMALL_INTEGERS]; /* each is made once */
    debug_name *debug_names;
    slot any_items; /* stands for the elements of all strings and dynamic arrays, in aliasing.c */
} lowered_program;

/* aliasing.c: whether a place is not PUNNED. A true answer is final once all is lowered. */
bool has_own_type(const compilation *job, const operand *place);

/* The fourth pass, which also finishes the plan. */
bool lower_program(compilation *job);

#endif

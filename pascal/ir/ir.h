/* The intermediate representation: a whole program, with nothing left to decide. It points to
 * nothing of the earlier passes, and holds no option and no C. Each size and offset is explicit,
 * and all that is not arithmetic, a store or a jump is a call of a routine or of a service.
 *
 * Invariants, which verify.c checks.
 * PURE:   a value has no effect and cannot fault, so its parts may be worked out in any order.
 * TYPED:  each call has the number and the classes of arguments that its signature lists.
 * SCOPED: a temporary is used only after the step that defines it, in that list or one inside it.
 * KNOWN:  a routine that has a step which may collect says so, and so does each call of it.
 * ROOTED: no pointer to an object that may move is kept in a local slot across such a step. Under
 *         reference counting none moves, and who keeps an object alive is not checked.
 *
 * Names are identifiers. One of the user's is in lower case, and one that the compiler invents
 * holds a capital, so the two never meet. */
#ifndef PASCAL_IR_IR_H
#define PASCAL_IR_IR_H

#include "pascal/base/arena.h"
#include "pascal/ir/service.h"

#include <stdint.h>
#include <stdio.h>
#include <strata/layout.h>

/* Types */

typedef enum ir_type_kind {
    IR_TYPE_VOID,
    IR_TYPE_INTEGER, /* arithmetic is done in 64 bits, whatever is stored */
    IR_TYPE_REAL,
    IR_TYPE_POINTER, /* the program's own, which may carry a tag */
    IR_TYPE_ADDRESS, /* of an `element` */
    IR_TYPE_RUNTIME, /* the run time's type `name`, of `value_class` */
    IR_TYPE_TABLE,   /* `count` of an `element`, or with 0 as many as its constant lists */
    /* The rest can be assigned as a whole. */
    IR_TYPE_BYTES,
    IR_TYPE_ARRAY, /* `count` of an `element` */
    IR_TYPE_STRUCT,
    IR_TYPE_UNION,
} ir_type_kind;

/* A member with no name is a group of others, a structure or a union with no name itself. */
typedef struct ir_member {
    struct ir_member *next;
    const char *name;
    struct ir_type *type;
    uint64_t offset;    /* from the start of the outermost structure */
    uint64_t alignment; /* 0 if its type's own will do */
    bool is_addressed;  /* as a slot is */
} ir_member;

typedef struct ir_type {
    struct ir_type *next; /* the named ones, each after those that it holds */
    ir_type_kind kind;
    ir_class value_class;
    const char *name;
    strata_extent extent;
    bool is_signed;
    bool is_frame; /* a routine's own storage, which is aligned in every program */
    bool is_fixed; /* a pointer to what never moves, and is kept alive by its owner */
    struct ir_type *element;
    uint64_t count;
    ir_member *members;
    struct ir_type *address; /* the type of its address, once that is made */
} ir_type;

/* Storage */

/* With no path, it is in no source. */
typedef struct ir_location {
    const char *path;
    unsigned line;
} ir_location;

/* A set of the shares in which a large program is compiled, a bit for each: see partitions.h. */
typedef uint32_t ir_partitions;
enum { IR_MOST_PARTITIONS = 32 };
#define IR_ALL_PARTITIONS UINT32_MAX

typedef struct ir_placement {
    ir_partitions partitions; /* that define the routine or the static slot */
    bool is_external;         /* others use that definition */
} ir_placement;

typedef enum ir_slot_kind {
    IR_PARAMETER,
    IR_LOCAL,
    IR_TEMPORARY, /* a step defines it */
    IR_STATIC,    /* it starts as zeros, or is its `constant` for ever */
} ir_slot_kind;

typedef struct ir_slot {
    struct ir_slot *next;
    ir_slot_kind kind;
    int number;        /* among its routine's, from 0 */
    bool is_addressed; /* as a whole, somewhere; ir_find_addressed_slots sets it */
    bool is_unpointed; /* no pointer of the program's can lead to it, though a reference may */
    const char *name;
    ir_type *type;
    uint64_t alignment; /* 0 if its type's own will do */
    ir_location location;
    struct ir_constant *constant;
    bool has_identity; /* the program may compare this constant's address */
    ir_placement placement;
} ir_slot;

typedef struct ir_slots {
    ir_slot *first, *last;
} ir_slots;

typedef enum ir_constant_kind {
    IR_CONSTANT_NUMBER,
    IR_CONSTANT_BITS,    /* `number`, unsigned */
    IR_CONSTANT_TEXT,    /* `text`, or its address */
    IR_CONSTANT_ADDRESS, /* of `slot`; or null */
    IR_CONSTANT_GLOBAL,  /* the address of the run time's variable `text` */
    IR_CONSTANT_CODE,    /* of `routine` */
    /* Addresses as numbers: of `routine`, and of the two ends of the section `number`. */
    IR_CONSTANT_ENTRY,
    IR_CONSTANT_SECTION_START,
    IR_CONSTANT_SECTION_END,
    IR_CONSTANT_LIST, /* a table's elements or a structure's members; those left out are zero */
} ir_constant_kind;

typedef struct ir_constant {
    struct ir_constant *next;
    ir_constant_kind kind;
    const char *member; /* that it is the value of; null for the next in order */
    union {
        int64_t number;
        const ir_slot *slot;
        const struct ir_routine *routine;
        struct {
            const char *text;
            size_t length;
        };
        struct {
            struct ir_constant *first, *last;
        };
    };
} ir_constant;

/* Values */

typedef enum ir_operator {
    IR_ADD,
    IR_SUBTRACT,
    IR_MULTIPLY,
    IR_DIVIDE,    /* of integers, towards zero */
    IR_REMAINDER, /* with the sign of `left` */
    IR_EQUAL,
    IR_UNEQUAL,
    IR_LESS,
    IR_LESS_OR_EQUAL,
    IR_GREATER,
    IR_GREATER_OR_EQUAL,
    IR_AND, /* these three are of truth values */
    IR_OR,
    IR_NOT,
} ir_operator;

typedef enum ir_value_kind {
    IR_INTEGER,   /* `integer`; of a pointer's type, nil */
    IR_REAL,      /* `real` */
    IR_BYTES,     /* the address of `text`, which takes `integer` bytes */
    IR_STRING,    /* the same as a long string, whose characters are of the type `character` */
    IR_CODE,      /* the address of `routine` */
    IR_GLOBAL,    /* the address of the run time's variable `text` */
    IR_UNARY,     /* `operation` `left` */
    IR_BINARY,    /* `left` `operation` `right` */
    IR_TO_REAL,   /* `left` */
    IR_FUNCTION,  /* the PURE `service`, of `arguments` */
    IR_ADDRESS,   /* of the place `left` */
    IR_CONTAINER, /* the address of the structure whose `member` lies at the address `left` */

    /* Places. */
    IR_SLOT,
    IR_MEMBER,  /* of the place `left` */
    IR_ELEMENT, /* number `right` of the place `left`, from 0 */
    IR_TARGET,  /* what lies at the address `left` */
} ir_value_kind;

typedef struct ir_values {
    struct ir_value **items;
    int count;
} ir_values;

typedef long double ir_real __attribute__((aligned(8)));

typedef struct ir_value {
    ir_value_kind kind;
    bool is_observed;    /* a place whose use the trace's model of the cache is to see */
    bool has_own_type;   /* a target that surely has its type, even where the program puns types */
    bool is_out_of_line; /* a function that is called and not expanded: see bulky_services.h */
    bool is_item;        /* a target that is an element of a string or a dynamic array */
    ir_type *type;
    union {
        struct {
            struct ir_value *left, *right;
        };
        ir_values arguments;
        struct {
            const char *text;
            int64_t integer;
        };
        ir_real real;
    };
    union {
        ir_operator operation;
        ir_service service;
        const ir_slot *slot;
        const ir_member *member;
        const ir_type *character;
        const struct ir_routine *routine;
    };
} ir_value;

/* Steps and routines */

typedef struct ir_signature {
    bool takes_chain; /* its entry in the chain of activations, before the parameters */
    ir_type *result;
    ir_type **parameters;
    int count;
} ir_signature;

typedef enum ir_step_kind {
    IR_ASSIGN, /* `target` := `value` */
    IR_DEFINE, /* `result` := `value` */
    IR_SERVE,  /* `result` := `service`, of the `site` and the `arguments` */
    IR_CALL,   /* `result` := the code at `value`, which has `signature`, of the `arguments`.
 With no `site`, the callee shares its caller's entry in the chain. */
    IR_IF,     /* if `value`: `body`, else `otherwise` */
    IR_LOOP,   /* `body`, until an IR_EXIT directly in it. With a `target`, that counts by ones from
 what it holds to `value`, and the loop is worth a guard: see loop_guards.h. */
    IR_EXIT,   /* if `value`, leave the loop */
    IR_SWITCH, /* on `value`: `arms`, else `otherwise` */
    IR_LABEL,
    IR_GOTO,
    IR_LANDING, /* saves the registers in `target`; a jump back to them runs `body` */
    IR_RETURN,  /* `value` */
} ir_step_kind;

typedef struct ir_case {
    struct ir_case *next;
    int64_t low, high;
} ir_case;

typedef struct ir_arm {
    struct ir_arm *next;
    ir_case *cases;
    struct ir_step *body;
} ir_arm;

enum { NO_SITE = -1, END_LABEL = -1 };

typedef struct ir_step {
    struct ir_step *next;
    ir_step_kind kind;
    int site; /* a row of the program's table of the places that can fault or call */
    ir_location location;
    ir_slot *result;
    ir_value *target, *value;
    ir_values arguments;
    ir_service service;
    int label;
    bool is_out_of_line; /* as of a value */
    bool may_collect;
    bool checks_stack; /* that there are `frame_bytes` to spare, before a call */
    uint64_t frame_bytes;
    const ir_signature *signature;
    struct ir_step *body, *otherwise;
    ir_arm *arms;
} ir_step;

typedef enum ir_inlining {
    IR_MAY_INLINE,
    IR_SHOULD_INLINE,
    IR_NEVER_INLINE,
    /* Neither of these is inlined. See parts.h. */
    IR_LIGHT, /* it is optimised lightly, and only checks and arithmetic are inlined into it */
    IR_COLD,  /* it is not optimised, and nothing is inlined into it */
} ir_inlining;

typedef struct ir_routine {
    struct ir_routine *next;
    const char *name;
    ir_location start, end;
    ir_signature signature;
    ir_slots slots; /* the parameters first, in their order */
    ir_step *steps;
    bool may_collect;
    bool may_end;    /* an object or an extent: see pointer_checks.h */
    bool only_reads; /* it changes nothing but its own locals */
    bool is_part;    /* of another: see parts.h */
    ir_inlining inlining;
    ir_placement placement;
    int section; /* of code, which the routines of one unit share; 0 for none */
} ir_routine;

/* The program */

/* The forms of the run time's services that a program is built with, and the parts that it uses. */
typedef struct ir_runtime {
    bool has_chain, is_collected, is_counted, has_tags, is_watched, has_extents;
    bool is_instrumented, is_turbo, has_jumps, has_stored_forms;
    uint64_t stack_reserve;
} ir_runtime;

typedef struct ir_program {
    arena *memory;
    ir_runtime runtime;
    bool is_unaligned; /* a value may lie at any address */
    bool puns_types;   /* a target may be storage of another type */
    bool puns_all;     /* so may any place, since those that are observed go by their addresses */
    ir_type *truth_type;
    ir_type *types, **next_type;
    ir_slots statics;
    ir_routine *routines, **next_routine;
    ir_routine *body;                          /* the one that the run time calls */
    bool is_served_out_of_line[SERVICE_COUNT]; /* by some routine */
    int invented;                              /* for naming what the passes make */
    /* Tables that only the run time reads. It starts from the last, a pas_program. */
    ir_slots description;
    int section_count;
    int partition_count; /* above 1, each `placement` counts */
    /* A debugger shows each of these variables by following the temporary NAME_At. */
    const char **debug_names;
    int debug_name_count;
    const char *source_path;
} ir_program;

static inline bool ir_is_place(const ir_value *value) {
    return value->kind >= IR_SLOT;
}

static inline bool ir_has_operands(const ir_value *value) {
    return value->kind >= IR_UNARY && value->kind != IR_FUNCTION && value->kind != IR_SLOT;
}

static inline bool ir_serves_out_of_line(const ir_routine *routine, ir_service service) {
    return routine->inlining == IR_COLD ||
           (routine->inlining == IR_LIGHT && !has_effect(service, PURE | ONLY_CHECKS));
}

/* verify.c: prints each invariant that is broken, and returns whether none is. */
bool ir_verify(const ir_program *program, FILE *messages);

/* dump.c: the program as text, for people to read. */
void ir_dump(const ir_program *program, FILE *out);

#endif

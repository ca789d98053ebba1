/* Lowering turns each routine's typed tree into steps, which step.h defines. To read it, start with
 * lower_routine in routine.c, and go on to statement.c, expression.c and place.c.
 *
 * A function called lower_X adds the steps that X needs to the current list, and returns an operand
 * for its result. The words that all the files use:
 *
 *   place     an operand that names storage, and so can be assigned to
 *   stable    of an operand: no later step can change its value
 *   kept      stable, and if it is a pointer, in a root, so that it survives a collection
 *   service   a routine of the run time: `serve` calls one, `ask` one that has a result, `check`
 *             one that may fault, and `helper` makes an operand of a pure one
 *   site      a numbered piece of the source, for a fault to point at
 *   deferred  steps that run when the current statement or scope is left, by whichever way
 *   hold      a note that an object is in use, so that it cannot be disposed */
#ifndef PASCAL_LOWER_LOWERING_H
#define PASCAL_LOWER_LOWERING_H

#include "pascal/lower/step.h"
#include "pascal/plan/planner.h"

/* A `for` loop whose variable only the loop changes, so that reading it reads the counter. */
typedef struct counted_loop {
    struct counted_loop *outer;
    const statement *node;
    operand *counter;
    range safe; /* the counts for which the index checks seen so far cannot fail */
    step *step;
} counted_loop;

/* Steps to run on the way out of a statement or a scope, however that is left by local means. */
typedef struct deferral {
    struct deferral *earlier;
    step *steps;
    struct spare *spare; /* the temporary that is then free again, or null */
} deferral;

/* A `with` or `declare` whose body is being lowered. */
typedef struct open_scope {
    const struct open_scope *outer;
    const statement *node;
    operand *place;          /* the record of a `with` */
    const deferral *entered; /* the last one before its body */
} open_scope;

/* A variable access that is worked out once and used twice, as `a[f]` is in `a[f] += 1`. */
typedef struct found_access {
    struct found_access *next;
    const expression *node;
    operand *place;
} found_access;

/* An entry on the clean-up list that keeps an object, a variant or a file's buffer in use. */
typedef struct hold {
    struct hold *outer;
    operand *entry;
    ir_service ending; /* takes it off */
} hold;

typedef struct spare {
    struct spare *next;
    slot *slot;
    bool is_taken;
} spare;

typedef struct lowering {
    compilation *job;
    const program *program;
    plan *plan;
    lowered_program *lowered;
    const routine *routine;
    routine_plan *planned; /* that routine's */
    bool checks, strict;
    unsigned switches; /* at the current statement */
    const expression *unchecked_index;
    bool is_zeroing; /* fillchar with zero is finding its variable */
    step **next_step;
    uint32_t position;
    counted_loop *loops;
    const open_scope *scopes; /* the innermost */
    found_access *found;
    deferral *deferred;
    const deferral *entered; /* the last one before the routine's body */
    spare *spares;
    label *end; /* of a separate block */
} lowering;

/* A program that turns off one of {$R} and {$Q} counts on wrapping around, so the other goes too,
 * unless it was turned on by name. */
static inline bool checks_ranges(const lowering *l) {
    return l->checks && ((l->switches & SWITCH_RANGES_ON) != 0 ||
                         (l->switches & (SWITCH_RANGES_OFF | SWITCH_OVERFLOW_OFF)) == 0);
}

static inline bool checks_overflow(const lowering *l) {
    return l->checks && ((l->switches & SWITCH_OVERFLOW_ON) != 0 ||
                         (l->switches & (SWITCH_RANGES_OFF | SWITCH_OVERFLOW_OFF)) == 0);
}

static inline bool checks_index(const lowering *l, const expression *access) {
    return l->checks && (l->switches & SWITCH_RANGES_OFF) == 0 && access != l->unchecked_index;
}

/* What a place is wanted for. Under --strict, reading needs its variant active, and the others make
 * it so. Writing needs a name parameter to be a variable; lending, to `ref` or `inout`, does not.
 */
typedef enum access { ACCESS_READ, ACCESS_LEND, ACCESS_WRITE } access;

#define OPERANDS(...)                                                                              \
    ((operands){(operand *[]){__VA_ARGS__},                                                        \
                (int)(sizeof((operand *[]){__VA_ARGS__}) / sizeof(operand *))})

#define NO_OPERANDS ((operands){NULL, 0})

/* range.c */
extern const range ANY_INTEGER;
range declared_range(const type *ordinal);
bool range_within(range inner, range outer);
range range_hull(range one, range other);
range range_common(range one, range other);
/* Returns false, and gives ANY_INTEGER, where the result may overflow. */
bool range_of_operation(token_kind operation, range left, range right, range *result);

/* operand.c */
operand *new_operand(lowering *l, operand_kind kind, type *of, operand *left, operand *right);
/* Gives the operand notes of its own, to fill in. */
place_notes *add_notes(lowering *l, operand *place);
operand *integer_operand(lowering *l, int64_t value);
operand *nil_operand(lowering *l);
operand *global_address(lowering *l, const char *name, type *of);
operand *type_operand(lowering *l, generated wanted, type *of);
operand *routine_operand(lowering *l, generated wanted, const routine *described);
/* What a slot holds, and the place that it is or refers to. */
operand *slot_operand(lowering *l, slot *stored);
operand *slot_place(lowering *l, slot *stored);
/* Under a collector, an address that has a base is an offset from it. */
operand *target_place(lowering *l, type *of, operand *address, operand *base);
operand *field_place(lowering *l, operand *record, const field *member);
operand *address_of(lowering *l, operand *place);
operand *to_real(lowering *l, operand *value, type *real);
operand *negation(lowering *l, operand *condition);
operand *compare(lowering *l, token_kind relation, operand *left, operand *right);
/* Integer arithmetic that is known not to overflow, or may wrap. */
operand *compute(lowering *l, token_kind operation, operand *left, operand *right);
/* The same where it may wrap in a program that is compiled with checks. */
operand *wrapping(lowering *l, token_kind operation, operand *left, operand *right);
operand *helper(lowering *l, ir_service service, type *result, operands arguments);
/* A helper whose result is a number or a boolean, never an address. */
operand *function_value(lowering *l, ir_service service, type *result, operands arguments);
/* With no `right`, the operation is a sign. */
operand *real_operation(lowering *l, token_kind operation, operand *left, operand *right);
/* The same value, once a check has shown that it lies in `known`. */
operand *with_range(lowering *l, const operand *value, range known);
operands keep_operands(lowering *l, operands list);

/* step.c */
step *add_step(lowering *l, ir_step_kind kind);
step **begin_steps(lowering *l, step **list);
void end_steps(lowering *l, step **outer);
void append_steps(lowering *l, step *first);
int add_site(lowering *l, span where, const type *shown);
void assign(lowering *l, operand *target, operand *value);
operand *define_temporary(lowering *l, type *of, operand *value);
operand *result_of(lowering *l, step *giving, type *of);
/* The same value, in a form that later steps cannot change and that is cheap to repeat. */
operand *stable(lowering *l, operand *value);
operand *stable_before(lowering *l, operand *value, bool call_follows);
/* Cheap to repeat, and good until the next store or call. */
operand *repeatable(lowering *l, operand *value);
/* Makes a new temporary hold the address of a value of type `of`. */
operand *as_address(operand *temporary, type *of);
step *serve(lowering *l, ir_service service, int site, operands arguments);
operand *ask(lowering *l, ir_service service, int site, operands arguments, type *result);
/* A service that runs only when checks are on. */
void check(lowering *l, ir_service service, span where, const type *shown, operands arguments);

/* temporary.c */
/* The steps up to end_steps run when the current statement or scope is left. */
step **begin_deferred(lowering *l);
void defer(lowering *l, ir_service service, int site, operands arguments);
/* Adds the steps deferred since `mark`, newest first: for a goto, and for the end. */
void run_deferred(lowering *l, const deferral *mark);
void end_deferred(lowering *l, const deferral *mark);
/* A place for a value until the statement ends. A unique one then releases its object. */
operand *structured_temporary(lowering *l, type *of);
/* A stable value that, if it is a pointer, also outlasts a collection. */
operand *kept(lowering *l, operand *value);
/* The pointer that a call or an allocation left in pas_returned, which is then cleared. */
operand *take_returned(lowering *l, operand *value);
void give_returned(lowering *l, operand *value);
/* Ends what a variable or temporary holds, and leaves nil in its pointers. */
void empty_place(lowering *l, operand *place);
/* A value that outlasts the temporaries made since `mark`, which are given up. */
operand *settle(lowering *l, operand *value, const deferral *mark);

/* access_link.c */
operand *frame_of(lowering *l, const routine *owner);
operand *record_of(lowering *l, const routine *owner);
operand *own_access_link(lowering *l);
operand *link_to_parent(lowering *l);
operand *link_for(lowering *l, const routine *callee);
operand *routine_value(lowering *l, const routine *passed, type *of);
/* For --stats. */
void count_links(lowering *l, int hops);

/* display.c. The last two do nothing in a program without a display. */
operand *display_entry(lowering *l, int depth);
void enter_display(lowering *l, operand *header);
void adopt_display(lowering *l);

/* book_record.c. The second gives null unless --record has a static link or a display. */
void fill_book_fields(lowering *l);
operand *frame_by_book(lowering *l, const routine *owner);

/* debug.c */
void name_variables(lowering *l);
void settle_debug_names(compilation *job);

/* aliasing.c */
void note_reference_argument(lowering *l, const symbol *formal, operand *place);
/* Values of this type may be written, or made up, as bytes or as another type. */
void note_exposed_type(lowering *l, const type *exposed);

/* barrier.c */
void remove_barriers(const compilation *job, step *steps);

/* routine.c */
void lower_routine(compilation *job, const routine *lowered);

/* name.c */
/* Where a variable is declared to be, and what a use of its name finds. */
operand *variable_place(lowering *l, const symbol *variable);
operand *named_place(lowering *l, const symbol *variable, span where, access purpose);

/* thunk.c */
void call_thunk(lowering *l, const symbol *called, operand *thunk, operand *temporary, span where);
void lower_thunk(lowering *l);
void forget_needed(lowering *l, const routine *thunk);

/* dynamic_scope.c */
/* `owner` is null for a merged block. */
void bind_names(lowering *l, const routine *owner, const symbol *variables);
void find_name(lowering *l, const symbol *variable, span where);
/* The code and the link that a parameter or a stand-in names, and those to call it with. */
operand *routine_place(lowering *l, const symbol *named, span where);
operand *bound_for_call(lowering *l, operand *passed);

/* place.c */
/* The object that a place lies in, which may be nil, or null where it surely lies in none. */
operand *base_of(lowering *l, operand *place);
/* The two halves of a reference to a place. */
operand *base_or_nil(lowering *l, operand *place);
operand *offset_of(lowering *l, operand *place, operand *base);
void bind_reference(lowering *l, slot *reference, operand *place);
operand *lower_place(lowering *l, const expression *node, access purpose);
/* Until forget_place, each use of `node` is this place. The second gives null for any other. */
void remember_place(lowering *l, const expression *node, operand *place);
operand *remembered_place(const lowering *l, const expression *node);
void forget_place(lowering *l, const expression *node);
operand *stable_place(lowering *l, operand *place);
operand *place_root(operand *place);
void recheck_place(lowering *l, operand *place);
operand *low_bound(lowering *l, const type *array);
operand *high_bound(lowering *l, const type *array);
operand *element_count(lowering *l, const type *array);
operand *size_operand(lowering *l, type *of);
operand *element_place(lowering *l, operand *array, operand *offset);
operand *lower_offset(lowering *l, const type *array, const expression *index,
                      const expression *access);

/* expression.c, arithmetic.c */
operand *lower_value(lowering *l, const expression *node);
/* The same, but a C boolean is as it is stored and not 0 or 1. */
operand *lower_bits(lowering *l, const expression *node);
operand *lower_structure(lowering *l, const expression *node);
operand *load(lowering *l, operand *place, span where);
operand *convert(lowering *l, operand *value, const type *from, type *to, span where);
operand *lower_converted(lowering *l, const expression *node, type *to);
operand *lower_arithmetic(lowering *l, const expression *node, operand *left, operand *right);
operand *lower_sign(lowering *l, const expression *node);
operand *lower_required_function(lowering *l, const expression *node);
const expression *unwrap(const expression *node);

/* set_use.c */
operand *lower_set_for(lowering *l, const expression *node, type *target);
operand *convert_set(lowering *l, operand *set, type *target, span where);
operand *lower_set_relation(lowering *l, const expression *node);
operand *lower_membership(lowering *l, const expression *node);
/* Whether two accesses surely name one variable. */
bool is_same_variable(const expression *one, const expression *other);
bool lower_set_update(lowering *l, const statement *assignment);

/* assignment.c */
operand *lower_stored(lowering *l, const expression *node, type *target);
operand *convert_stored(lowering *l, operand *place, type *target, span where);
operand *copy_of(lowering *l, operand *value, type *of);
/* `to` lies in `place`, and holds whole elements of it or all of it. */
void copy_bytes(lowering *l, operand *place, operand *to, operand *from, operand *bytes);
/* Only the bits, through the collector's barrier if it needs one. */
void write_place(lowering *l, operand *place, operand *value);
/* A copy of a variable as it is, even if that is undefined. */
void transfer(lowering *l, operand *place, operand *from);
void store(lowering *l, operand *place, operand *value, span where);
void lower_assignment(lowering *l, const statement *node);
void lower_transfer(lowering *l, const expression *node);

/* call.c */
operand *lower_call(lowering *l, const expression *node);
const expression *last_with_call(const expression *arguments);
/* Calls a routine, or the one in `value`, with arguments that are lowered already. */
operand *make_call(lowering *l, const symbol *called, operand *value, operand **arguments,
                   span where);

/* task.c */
operand *lower_closure(lowering *l, const expression *node);
operand *lower_spawn(lowering *l, const expression *node);
void lower_starter(lowering *l);
operand *lower_added_routine(lowering *l, const expression *node);

/* scope.c */
void prepare_variable(lowering *l, slot *own);
void enter_variables(lowering *l, const symbol *variables);
/* The address of a new slot for one of the run time's structures. */
operand *add_runtime_entry(lowering *l, type *kind);
/* A site at the routine's last `end`. */
int end_site(lowering *l);
void enter_drop(lowering *l, slot *own);
void lower_declare(lowering *l, statement *node);

/* dope_vector.c */
/* Works out the bounds of a local array, and allocates it. */
void enter_array(lowering *l, const symbol *array);
/* Allocates a variable-length array whose bounds are set. */
void make_array(lowering *l, const symbol *array);

/* parameter.c */
void receive_parameters(lowering *l);
void return_parameters(lowering *l);

/* calling_sequence.c */
void open_record(lowering *l);

/* heap.c */
/* The place of a pointer's object, if the plan has taken that off the heap; otherwise null. */
operand *local_object(lowering *l, const expression *pointer);
void lower_new(lowering *l, const expression *node);
operand *lower_new_value(lowering *l, const expression *node);
void lower_dispose(lowering *l, const expression *node);
void initialise(lowering *l, operand *place);
operand *object_type(lowering *l, type *of);
/* The pointer that a weak one stands for; any other as it is. */
operand *strengthened(lowering *l, operand *place);

/* The type of the object that a place lies in; null if that is not known. */
const type *holding_type(operand *place);
hold *hold_place(lowering *l, operand *place, bool may_be_disposed, hold *outer);
hold *add_hold(lowering *l, type *entry, ir_service ending, hold *outer);
/* Ends each hold, innermost first. */
void let_go(lowering *l, const hold *held);

/* unique.c */
/* Takes a unique pointer's value, and gives the temporary that now owns it. */
operand *lower_moved(lowering *l, const expression *node);
/* Gives the value of such a temporary, which is left with nil. */
operand *disown(lowering *l, operand *value);
/* The same, once the object that `place` owns has been set aside for release. */
operand *replace_owned(lowering *l, operand *place, operand *value);

static inline bool has_iso_numbers(const lowering *l) {
    return l->routine->module->dialect->has_iso_numbers;
}

/* file.c */
void write_as_iso(lowering *l, operand *file, const expression *item);
operand *lower_buffer(lowering *l, const expression *node, access purpose);
operand *lower_file_function(lowering *l, const expression *node);
void lower_file_procedure(lowering *l, const expression *node);
void bind_program_files(lowering *l);

/* strict.c: each does nothing without --strict. */
void mark_defined(lowering *l, operand *place, bool is_defined);
void require_defined(lowering *l, operand *place, span where);
void note_store(lowering *l, operand *place, operand *value, span where);
void use_variant(lowering *l, operand *record, const field *member, access purpose, span where);
/* Keeps active each variant that a place lies in. */
hold *hold_variants(lowering *l, operand *place, hold *outer);
void require_whole(lowering *l, operand *place, span where);
void fix_variants(lowering *l, operand *object, const expression *tags);
void require_fixed_variants(lowering *l, operand *object, const expression *tags, span where);

/* statement.c, for.c */
void lower_statement(lowering *l, statement *node);
/* Lowers the body of a `with`, whose record is `place`, or of a `declare`. */
void lower_scope(lowering *l, const statement *node, operand *place);
/* Of such a statement around the current one. */
const open_scope *scope_of(const lowering *l, const statement *node);
/* Does nothing with null. */
void add_label(lowering *l, const label *placed);
void lower_goto(lowering *l, const label *destination, span where);
void lower_for(lowering *l, statement *node);
operand *loop_counter(lowering *l, const expression *variable);
bool loop_keeps_within(lowering *l, const expression *index, const type *array);
void note_loop_index(lowering *l, const expression *index, range bounds);

#endif

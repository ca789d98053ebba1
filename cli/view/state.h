/* A program's storage as its events leave it: what the page would know, without the history. The
 * middle of a long run is folded into this, and the page is then told only what has changed.
 *
 * state_events.h follows the events, state_memory.c keeps the bytes, and restate.c writes the
 * changes. */
#ifndef CLI_VIEW_STATE_H
#define CLI_VIEW_STATE_H

#include "cli/view/events.h"
#include "model/schema.h"

#include <stdbool.h>

enum { WORD_BYTES = 8, STATE_PAGE_BYTES = 4096, PAGE_WORDS = STATE_PAGE_BYTES / WORD_BYTES };

/* An object or an activation. It is kept while it lives, and then while anything leads to it. */
typedef struct thing {
    struct thing *older, *newer; /* in its list of all such things */
    uint32_t references;
    bool is_activation;
    bool has_ended; /* it has returned, or its storage is free */
    bool is_known;  /* to the page, since it was born before the gap */
    bool is_disposed;
    bool is_needed;       /* an activation that must be restated; an object that only others hold */
    uint64_t number;      /* as AIM names it; 0 for an object with none */
    uint64_t address;     /* of an object, or of a record */
    uint8_t *events;      /* that made it, and that it has had since */
    struct thing *linked; /* an access link; or the activation whose record a collected object is */
    union {
        struct {
            struct thing *caller;
            const model_routine *routine;
            uint64_t scope;
            uint32_t site;
            uint32_t known_bytes; /* of its events, which the page has had */
            uint32_t withs_ended; /* of those that the page knows to be open */
        };
        struct {
            uint64_t bytes;
            uint64_t known_address;
            uint32_t count;         /* of references, under refcount */
            uint32_t remembered_in; /* the period of the remembered set that it is in, from 1 */
            uint16_t tag;
            uint8_t lead; /* the bytes between its address and what the program sees */
            bool is_collected;
        };
    };
} thing;

typedef struct state_page {
    uint8_t bytes[STATE_PAGE_BYTES];
    uint8_t masks[PAGE_WORDS]; /* a bit for each byte that has a value */
    bool has_changed[PAGE_WORDS];
    thing **targets; /* by word, what its pointer leads to; null if no word has one */
    thing **owners;  /* by word, the last thing that started there */
} state_page;

typedef struct state_memory {
    struct {
        uint64_t key;
        state_page *value;
    } * pages; /* an stb_ds table, by number */
    struct {
        uint64_t number;
        state_page *page;
    } recent[64];
} state_memory;

typedef struct state_span {
    uint64_t start, bytes;
    uint64_t serial;
    uint8_t event[];
} state_span;

typedef struct run_state {
    bool is_c, has_collector, has_counts;
    bool is_lost; /* the run holds too much to follow, or has tasks */
    model_frames frames;
    model_routine *routines; /* these arrays and tables are stb_ds's */
    int64_t *type_bytes;

    state_memory memory;
    thing objects, activations; /* the heads of two rings, oldest first */
    size_t thing_count;
    thing *running;
    struct {
        uint64_t key;
        thing *value;
    } * numbered; /* for C: an object by twice its number, and an activation by that plus 1 */
    void *spans;  /* a search tree of state_span */
    size_t span_count;
    uint64_t *display; /* links, by depth */

    uint64_t births, calls, points, pauses, spans_seen; /* so far */
    uint32_t remembered_period;
    uint8_t *latest[3]; /* the last TOP, FOOTPRINT and MISSES events */
    uint8_t *output;    /* the end of what was printed in the gap */
    bool has_lost_output;
} run_state;

/* ---- Following the events ---- */

void state_start(run_state *state);
void state_follow(run_state *state, const uint8_t *events, size_t bytes);
/* The page knows all that has happened so far. */
void state_begin_gap(run_state *state);
void state_free(run_state *state);

/* Makes `*holder` lead to a thing, or to none. */
void state_hold(run_state *state, thing **holder, thing *held);
/* Visits the record, and the variables and arrays that lie outside it. */
void state_each_extent(run_state *state, const thing *activation,
                       void (*visit)(run_state *state, uint64_t address, uint64_t bytes));

/* ---- state_memory.c ---- */

void memory_write(run_state *state, uint64_t address, const uint8_t *bytes, uint64_t count);
void memory_unset(run_state *state, uint64_t address, uint64_t bytes);
/* The same, for storage that has ended, of which the page need not hear. */
void memory_forget(run_state *state, uint64_t address, uint64_t bytes);
/* A copy lacks the values that its source lacked. */
void memory_copy_gaps(run_state *state, uint64_t address, uint64_t bytes, uint64_t source);
/* To a lower address, if the two overlap. */
void memory_move(run_state *state, uint64_t from, uint64_t to, uint64_t bytes);

thing *memory_target(run_state *state, uint64_t word);
void memory_aim(run_state *state, uint64_t word, thing *target);
thing *memory_owner(run_state *state, uint64_t address);
void memory_set_owner(run_state *state, uint64_t address, thing *owner);

void memory_mark_known(state_memory *memory);
void memory_free(state_memory *memory);

/* ---- restate.c ---- */

/* Appends the events that take the page over the gap. The steps that follow will end at most
 * `most_ended` of the activations. Returns false, having added nothing, if there are too many. */
bool restate(run_state *state, uint64_t most_ended, uint8_t **to);

#endif

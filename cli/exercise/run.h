/* One run of an exercise, on one of the library's heaps or collectors. The library makes every
 * choice; a run puts what it did in the exercise's units and words. */
#ifndef CLI_EXERCISE_RUN_H
#define CLI_EXERCISE_RUN_H

#include "cli/exercise/sentences.h"
#include "formats/exercise/exercise.h"

typedef enum object_stage {
    STAGE_ABSENT, /* not allocated yet, or freed */
    STAGE_UNPLACED,
    STAGE_LIVE,
    STAGE_WAITING, /* on the work list, or on trial */
    STAGE_SCANNED, /* or acquitted */
} object_stage;

typedef struct object_state {
    object_stage stage;
    uint64_t address;
    uint64_t size;
    uint64_t count;
    bool has_new_address;
    uint64_t new_address;
    void *real;
} object_state;

typedef struct exercise_run exercise_run;

/* Is called with the state just as the sentence leaves it. */
typedef void run_listener(exercise_run *run, const sentence *said, void *context);

/* Those that return false have printed an error. */
typedef struct run_driver {
    bool (*start)(exercise_run *run);
    void (*step)(exercise_run *run, const exercise_step *step);
    void (*survey)(exercise_run *run);
    void (*finish)(exercise_run *run);
} run_driver;

struct exercise_run {
    const exercise *posed;
    const char *heap;
    bool keeps_cycles;
    run_listener *listen; /* may be null */
    void *context;

    object_state *objects;
    bool *is_held;      /* by pointer */
    heap_piece *pieces; /* right only after run_survey */
    uint64_t base;      /* of the half that they are in */
    bool has_counts;

    /* Of a copying collector. */
    bool has_halves;
    uint64_t other_base;
    heap_piece *copies; /* what the other half holds */

    const run_driver *driver;
    void *inner; /* the driver's */
    text_pool words;
};

extern const run_driver placing_driver, collecting_driver;

/* Why the heap or collector of this name cannot run the exercise, or null if it can. */
const char *placing_objection(const exercise *posed, const char *heap);
const char *collecting_objection(const char *heap);

/* Starts a run whose first five fields are set. Finish it even if this fails. */
bool run_start(exercise_run *run);
void run_step(exercise_run *run, const exercise_step *step);
void run_survey(exercise_run *run);
void run_finish(exercise_run *run);

static inline bool is_live(const object_state *object) {
    return object->stage >= STAGE_LIVE;
}

/* For the drivers. The strings last until the next step. */
void explain(exercise_run *run, sentence said);
const char *name_text(const exercise_run *run, int object);
const char *number_text(exercise_run *run, uint64_t number);

#endif

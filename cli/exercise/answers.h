/* The three forms of an exercise's answer. */
#ifndef CLI_EXERCISE_ANSWERS_H
#define CLI_EXERCISE_ANSWERS_H

#include "cli/exercise/run.h"

#include <stdio.h>

typedef struct exercise_task {
    exercise posed;
    const char **heaps;
    bool keeps_cycles;
} exercise_task;

static inline exercise_run run_for(const exercise_task *task, size_t heap, run_listener *listen,
                                   void *context) {
    return (exercise_run){.posed = &task->posed,
                          .heap = task->heaps[heap],
                          .keeps_cycles = task->keeps_cycles,
                          .listen = listen,
                          .context = context};
}

/* Each returns false after printing an error. */
bool answer_as_text(const exercise_task *task, FILE *out);
bool answer_as_json(const exercise_task *task, FILE *out);
bool answer_as_page(const exercise_task *task, FILE *out);

#endif

/* The final state, for a marking script. */
#include "cli/exercise/answers.h"

#include <jansson.h>

static json_t *number(uint64_t value) {
    return json_integer((json_int_t)value);
}

static json_t *names_at(const exercise_run *run, object_stage stage) {
    json_t *names = json_array();
    for (int object = 0; object < arrlen(run->objects); object++) {
        if (run->objects[object].stage == stage) {
            json_array_append_new(names, json_string(name_text(run, object)));
        }
    }
    return names;
}

static json_t *final_state(exercise_run *run) {
    json_t *holes = json_array();
    json_t *hole_addresses = json_array();
    json_t *objects = json_object();
    json_t *counts = run->has_counts ? json_object() : NULL;
    run_survey(run);
    for (size_t index = 0; index < arrlenu(run->pieces); index++) {
        heap_piece piece = run->pieces[index];
        if (piece.object == A_HOLE) {
            json_array_append_new(holes, number(piece.size));
            json_array_append_new(hole_addresses, number(piece.address));
        } else if (piece.object >= 0) {
            const char *name = name_text(run, piece.object);
            json_object_set_new(objects, name, number(piece.address));
            json_object_set_new(counts, name, number(run->objects[piece.object].count));
        }
    }
    return json_pack("{sssososososo*so}", "name", run->heap, "holes", holes, "hole_addresses",
                     hole_addresses, "objects", objects, "freed", names_at(run, STAGE_ABSENT),
                     "counts", counts, "unplaced", names_at(run, STAGE_UNPLACED));
}

bool answer_as_json(const exercise_task *task, FILE *out) {
    json_t *heaps = json_array();
    json_t *root = json_pack("{so}", "heaps", heaps);
    bool is_good = true;
    for (size_t heap = 0; is_good && heap < arrlenu(task->heaps); heap++) {
        exercise_run run = run_for(task, heap, NULL, NULL);
        is_good = run_start(&run);
        for (size_t index = 0; is_good && index < arrlenu(task->posed.steps); index++) {
            run_step(&run, &task->posed.steps[index]);
        }
        if (is_good) {
            json_array_append_new(heaps, final_state(&run));
        }
        run_finish(&run);
    }
    if (is_good) {
        json_dumpf(root, out, JSON_INDENT(2));
        fputc('\n', out);
    }
    json_decref(root);
    return is_good;
}

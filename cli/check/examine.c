#include "cli/check/examine.h"

#include "cli/check/containers.h"
#include "cli/check/heap/misuse.h"

#include <errno.h>
#include <signal.h>
#include <string.h>

/* One request, while it is being answered. */
typedef struct {
    checked_process *process;
    const checker_request *request;
    const check_options *options;
    double seconds;
    target view;
    stopped_thread *threads;
    bool is_stopped;
} examination;

checked_process *new_checked_process(pid_t id, uint64_t secret) {
    checked_process *process = zeroed_array(1, sizeof *process);
    *process = (checked_process){.id = id,
                                 .secret = secret,
                                 .command = json_array(),
                                 .errors = json_array(),
                                 .history = json_array()};
    return process;
}

void free_checked_process(checked_process *process) {
    arrfree(process->epochs);
    json_decref(process->command);
    json_decref(process->errors);
    json_decref(process->history);
    json_decref(process->report);
    hmfree(process->known_errors);
    hmfree(process->held_before);
    free(process);
}

/* Errors are the same if they have the same kind and lines. Damage may be found twice, first by a
 * report and then at its release, so there the place of finding does not count. */
static size_t hash_error(const json_t *error, bool is_damage) {
    static const char *const stacks[] = {"allocated", "freed", "stack"};
    size_t hash = stbds_hash_string((char *)text_member(error, "kind"), 0);
    for (size_t index = 0; index < (is_damage ? 2 : 3); index++) {
        const json_t *stack = json_object_get(error, stacks[index]);
        for (size_t level = 0; level < json_array_size(stack); level++) {
            char *text = frame_text(json_array_get(stack, level));
            hash = stbds_hash_string(text, hash + index);
            free(text);
        }
    }
    return hash;
}

/* Takes the error, which may be NULL. Returns whether it is one and is not suppressed. */
static bool add_error(examination *exam, json_t *error, bool is_damage) {
    if (error == NULL) {
        return false;
    }
    checked_process *process = exam->process;
    size_t hash = hash_error(error, is_damage);
    if (hmgeti(process->known_errors, hash) < 0) {
        const suppression *list = exam->options->suppressions;
        const char *kind = text_member(error, "kind");
        bool is_left_out = is_suppressed(list, kind, json_object_get(error, "stack")) ||
                           is_suppressed(list, kind, json_object_get(error, "allocated")) ||
                           is_suppressed(list, kind, json_object_get(error, "freed"));
        hmput(process->known_errors, hash, is_left_out);
        process->suppressed_errors += is_left_out;
        if (!is_left_out) {
            json_array_append(process->errors, error);
        }
    }
    json_decref(error);
    return !hmget(process->known_errors, hash);
}

/* The stack of the thread that the signal interrupted, from below its handler. */
static json_t *interrupted_stack(const examination *exam) {
    const code_place **places = NULL;
    const stopped_thread *thread = thread_near(exam->threads, exam->request->frame);
    const machine_frame *frames = thread != NULL ? thread->frames : NULL;
    for (size_t level = 0; level < arrlenu(frames) && arrlen(places) < MOST_DEPTH; level++) {
        uintptr_t pc = frames[level].pc;
        if (places == NULL ? pc == exam->request->pc : !range_holds(exam->view.state.image, pc)) {
            arrput(places, place_at(exam->view.modules, pc));
        }
    }
    if (places == NULL) {
        arrput(places, place_at(exam->view.modules, exam->request->pc));
    }
    json_t *stack = stack_of_places(places);
    arrfree(places);
    return stack;
}

static json_t *start_report(const checked_process *process, json_t *when) {
    return json_pack("{si sO so so s[] s[] sI}", "process", process->id, "command",
                     process->command, "when", when, "errors", json_incref(process->errors), "lost",
                     "held", "suppressed_errors", (json_int_t)process->suppressed_errors);
}

void report_errors_only(checked_process *process, const char *reason) {
    json_decref(process->report);
    process->report = start_report(process, json_string("at its end"));
    json_object_set_new(process->report, "unexamined", json_string(reason));
    process->has_ended = true;
}

static uint64_t count_allocations(const target *view) {
    uint64_t total = 0;
    for (allocation_counter counter = {.next = view->heap.counters}; counter.next != NULL;) {
        target_read(view, (uintptr_t)counter.next, &counter, sizeof counter);
        total += counter.allocations;
    }
    return total;
}

static json_t *describe_moment(const examination *exam) {
    const checker_request *request = exam->request;
    if (request->kind == REQUEST_REPORT) {
        return json_sprintf("after %.1f s", exam->seconds);
    }
    if (request->kind == REQUEST_FAULT) {
        return json_string("stopped at the error");
    }
    return request->signal == 0 ? json_string("at its exit")
                                : json_sprintf("ended by SIG%s", sigabbrev_np(request->signal));
}

static void add_to_history(const examination *exam, json_t *report) {
    const json_t *totals = json_object_get(report, "totals");
    json_array_append_new(exam->process->history,
                          json_pack("{sf sI sI}", "seconds", exam->seconds, "held",
                                    number_member(json_object_get(totals, "held"), "bytes"), "lost",
                                    number_member(json_object_get(totals, "lost"), "bytes")));
    json_object_set(report, "history", exam->process->history);
}

static json_t *survey_heap(examination *exam) {
    bool is_exiting = exam->request->kind == REQUEST_EXIT && exam->request->signal == 0;
    heap_survey survey = {.threads = exam->threads};
    read_heap_graph(&survey.graph, &exam->view);
    for (size_t index = 0; index < arrlenu(survey.graph.damage); index++) {
        add_error(exam, explain_damage(&exam->view, survey.graph.damage[index], 0), true);
    }
    survey.sites = find_sites(&survey.graph);
    survey.roots = find_roots(&survey.graph, &survey.sites, exam->threads,
                              is_exiting ? thread_near(exam->threads, exam->request->frame) : NULL);
    survey.paths = find_paths(&survey.graph, &survey.sites, survey.roots);

    json_t *report = start_report(exam->process, describe_moment(exam));
    json_object_set_new(report, "totals",
                        json_pack("{sI sI}", "allocations",
                                  (json_int_t)count_allocations(&exam->view), "guarded",
                                  (json_int_t)exam->view.heap.guarded_allocations));
    list_lost(&survey, exam->options->suppressions, report);
    list_held(&survey, &exam->process->held_before, report);
    add_to_history(exam, report);

    free_paths(&survey.paths);
    arrfree(survey.roots);
    free_sites(&survey.sites);
    free_heap_graph(&survey.graph);
    return report;
}

/* If the process was killed meanwhile, what was read of it is wrong. */
static void make_report(examination *exam) {
    checked_process *process = exam->process;
    if (!exam->is_stopped) {
        return;
    }
    json_t *report = survey_heap(exam);
    checker_state state;
    if (!target_read(&exam->view, (uintptr_t)process->state, &state, sizeof state)) {
        json_decref(report);
        return;
    }
    json_decref(process->report);
    process->report = report;
    process->has_ended = exam->request->kind != REQUEST_REPORT;
}

static int answer_fault(examination *exam) {
    json_t *error = explain_fault(&exam->view, exam->request);
    if (error == NULL) {
        return ANSWER_NOT_OURS;
    }
    json_object_set_new(error, "stack", interrupted_stack(exam));
    if (!add_error(exam, error, false)) {
        return ANSWER_GO_ON;
    }
    make_report(exam);
    return ANSWER_STOP;
}

static void answer_exit(examination *exam) {
    int signal = exam->request->signal;
    json_t *error = explain_fault(&exam->view, exam->request);
    bool is_crash = error == NULL && (signal == SIGSEGV || signal == SIGBUS || signal == SIGABRT);
    if (error != NULL) {
        json_object_set_new(error, "stack", interrupted_stack(exam));
        add_error(exam, error, false);
    }
    make_report(exam);
    if (is_crash && exam->process->has_ended) {
        json_object_set_new(exam->process->report, "crash", interrupted_stack(exam));
    }
}

static void end_epoch(checked_process *process, const target *view) {
    if (process->epochs == NULL || arrlast(process->epochs).modules != view->modules) {
        arrput(process->epochs, ((code_epoch){.modules = view->modules}));
    }
    arrlast(process->epochs).end = view->depot.end;
}

static int answer(examination *exam) {
    const checker_request *request = exam->request;
    switch (request->kind) {
    case REQUEST_UNLOAD:
        end_epoch(exam->process, &exam->view);
        break;
    case REQUEST_BAD_FREE:
        add_error(exam, explain_bad_free(&exam->view, request), false);
        break;
    case REQUEST_MISMATCH:
        add_error(exam, explain_mismatch(&exam->view, request), false);
        break;
    case REQUEST_DAMAGE:
        add_error(exam, explain_damage(&exam->view, request->address, request->stack), true);
        break;
    case REQUEST_FAULT:
        return answer_fault(exam);
    case REQUEST_EXIT:
        answer_exit(exam);
        break;
    default:
        make_report(exam);
    }
    return ANSWER_GO_ON;
}

static bool open_view(examination *exam) {
    checked_process *process = exam->process;
    if (!target_open(&exam->view, process->id, process->state, process->secret)) {
        if (errno == EPERM) {
            process->obstacle = "the system does not let strata read it";
        }
        return false;
    }
    exam->view.epochs = process->epochs;
    return true;
}

/* It makes sure of the process first, since an id may have passed to another, and looks again once
 * nothing can change. */
static bool stop_process(examination *exam) {
    target_close(&exam->view);
    exam->is_stopped = stop_threads(exam->process->id, &exam->threads);
    if (!exam->is_stopped) {
        exam->process->obstacle = "it has a debugger, or the system does not let strata stop it";
    }
    if (!open_view(exam)) {
        return false;
    }
    unwind_threads(exam->view.live_thread, exam->threads);
    return true;
}

int examine(checked_process *process, const checker_request *request, const check_options *options,
            double seconds) {
    examination exam = {
        .process = process, .request = request, .options = options, .seconds = seconds};
    bool needs_threads = request->kind == REQUEST_FAULT || request->kind == REQUEST_REPORT ||
                         request->kind == REQUEST_EXIT;
    int result = ANSWER_STOP;
    if (open_view(&exam) && (!needs_threads || stop_process(&exam))) {
        json_t *command = command_of(exam.view.live_thread);
        json_decref(process->command);
        process->command = command;
        result = answer(&exam);
        target_close(&exam.view);
    }
    resume_threads(exam.threads);
    return result;
}

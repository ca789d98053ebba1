#include "pascal/runtime/control/ending.h"

#include "pascal/runtime/control/jump.h"
#include "pascal/runtime/heap/heap_kind.h"
#include "pascal/runtime/io/io_result.h"
#include "pascal/runtime/state.h"

#include <stdlib.h>

enum { LARGEST_STATUS = 255 };

int32_t pas_exitcode;
uint16_t pas_errorcode;
pas_pointer pas_erroraddr;
int64_t pas_started_units;
bool pas_task_is_ending;

static pas_landing *ending;
static int64_t ending_label;
static uint32_t error_site;
static bool has_faulted;

void pas_set_ending(void *landing, int64_t label) {
    ending = landing;
    ending_label = label;
}

void pas_go_to_ending(pas_at at) {
    pas_quieten_files(false);
    if (ending == NULL) {
        pas_finish();
    }
    pas_task_is_ending = pas_control.task != NULL;
    if (pas_task_is_ending) {
        strata_task_suspend(&pas_control);
        pas_fault(at, "a task that has ended the program is resumed");
    }
    pas_jump(at, ending, ending_label);
}

void pas_halt(pas_at at, int64_t code) {
    pas_exitcode = code < LARGEST_STATUS ? (int32_t)code : LARGEST_STATUS;
    pas_go_to_ending(at);
}

/* Programs only compare `erroraddr` with nil, so any address outside the heap serves. */
static void note_error(pas_at at, int number) {
    error_site = pas_blame(at).site;
    pas_errorcode = (uint16_t)number;
    pas_erroraddr = (pas_pointer)&pas_running.program->sites[error_site];
}

void pas_runerror(pas_at at, int64_t code) {
    note_error(at, (int)code);
    pas_halt(at, code);
}

/* A trace ends at its fault, and a collector's hook may not run the program. */
void pas_end_after_fault(pas_at at, int number) {
    has_faulted = true;
    note_error(at, number);
    pas_exitcode = number;
    pas_set_failure_aside();
    if (pas_running.program->tracer != NULL || pas_is_abandoning) {
        pas_finish();
    }
    pas_go_to_ending(at);
}

pas_pointer pas_exit_procedure(pas_at at, pas_pointer address) {
    (void)at;
    pas_set_failure_aside();
    return address;
}

/* A status that the program chose stands, unless it would claim success for lost output. */
static int exit_status(bool is_whole) {
    bool is_still_fault = has_faulted && pas_exitcode == pas_errorcode;
    bool claims_success = (pas_exitcode & LARGEST_STATUS) == 0;
    return is_still_fault || (!is_whole && claims_success) ? PAS_EXIT_FAULT : pas_exitcode;
}

void pas_finish(void) {
    ending = NULL;
    if (pas_erroraddr != NULL && !has_faulted) {
        pas_remark(error_site, "error", "Runtime error %d", pas_errorcode);
    }
    bool is_whole = !pas_report_unheard_loss();
    is_whole &= pas_close_files();
    if (!has_faulted) {
        pas_report_run();
    }
    exit(exit_status(is_whole));
}

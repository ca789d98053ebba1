/* How an operation on a file fails: with a fault, or under {$I-} with a number for `ioresult`.
 *
 * Invariants.
 * STICKY: while a number waits in `inoutres`, no operation on a file does anything, and one that is
 *         compiled with {$I+} is a fault.
 * HEARD:  if data was lost and the program ends with that number still waiting, it ends in a fault.
 */
#ifndef PASCAL_RUNTIME_IO_IO_RESULT_H
#define PASCAL_RUNTIME_IO_IO_RESULT_H

#include "pascal/runtime/core.h"

/* The numbers are Free Pascal's. */
enum {
    PAS_NOT_FOUND = 2,
    PAS_NO_SUCH_PATH = 3,
    PAS_DENIED = 5,
    PAS_IS_CURRENT_FOLDER = 16,
    PAS_READ_PAST_END = 100,
    PAS_NOT_WRITTEN = 101,
    PAS_NOT_ASSIGNED = 102,
    PAS_NOT_OPEN = 103,
    PAS_NOT_FOR_INPUT = 104,
    PAS_NOT_FOR_OUTPUT = 105,
    PAS_NOT_A_NUMBER = 106,
};

/* What an operation is for. If one that saves data fails or is skipped, that data is lost. */
typedef enum pas_stake { PAS_LOOKS, PAS_SAVES } pas_stake;

extern uint16_t pas_inoutres;
extern bool pas_files_are_quiet;

/* Compiled code brackets each operation under {$I-} with this. */
PAS_INLINE void pas_quieten_files(bool becomes_quiet) {
    pas_files_are_quiet = becomes_quiet;
}

PAS_INLINE bool pas_files_are_sound(void) {
    return pas_inoutres == 0;
}

int64_t pas_ioresult(pas_at at);

void pas_skip_operation(pas_at at, pas_stake stake);

/* Each operation starts with this: see STICKY. */
PAS_INLINE bool pas_is_skipped(pas_at at, pas_stake stake) {
    if (PAS_RARELY(pas_inoutres != 0)) {
        pas_skip_operation(at, stake);
        return true;
    }
    return false;
}

void pas_file_failed(pas_at at, int code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* The same, for the reason in errno. */
void pas_system_failed(pas_at at, const char *action, const char *path);
/* Follows either, if the operation would have saved data. */
void pas_note_loss(void);

/* Faults if it is called very often for one failure. */
void pas_note_futile_wait(pas_at at);

/* Free Pascal's number for a value of errno. */
int pas_code_of_errno(int error);

/* Empties `inoutres` for a program that has not asked for it, with HEARD in mind. */
void pas_set_failure_aside(void);
/* Prints the failure that breaks HEARD and returns true, if there is one. */
bool pas_report_unheard_loss(void);

#endif

/* Signals that a program handles. The system's handler only notes one. The program's own runs at
 * the next round of a `while` or `repeat` loop, or the next goto, where the heap and the files are
 * in order. A second request to stop that comes before then has its default effect, so that a
 * program which waits for input can still be stopped. */
#ifndef PASCAL_RUNTIME_CONTROL_SIGNALS_H
#define PASCAL_RUNTIME_CONTROL_SIGNALS_H

#include "pascal/runtime/core.h"

/* A bit for each signal that has come and is not yet handled. */
extern _Atomic uint64_t pas_waiting_signals;

/* `disposition` is 0 for the default effect, 1 to ignore the signal, and 2 to note it. */
bool pas_set_signal(pas_at at, int64_t number, int64_t disposition);
/* Gives the number of a waiting signal, which then waits no more. */
int64_t pas_take_signal(pas_at at);
int64_t pas_send_signal(pas_at at, int64_t process, int64_t number);
int64_t pas_process_number(pas_at at);

PAS_INLINE bool pas_signal_waits(pas_at at) {
    (void)at;
    return PAS_RARELY(pas_waiting_signals != 0);
}

#endif

#include "pascal/runtime/control/signals.h"

#include "pascal/runtime/system/folder.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

_Atomic uint64_t pas_waiting_signals;

static void note_signal(int number) {
    uint64_t bit = (uint64_t)1 << number;
    bool was_waiting = (atomic_fetch_or(&pas_waiting_signals, bit) & bit) != 0;
    if (was_waiting && (number == SIGINT || number == SIGTERM || number == SIGQUIT)) {
        signal(number, SIG_DFL);
        raise(number);
    }
}

bool pas_set_signal(pas_at at, int64_t number, int64_t disposition) {
    (void)at;
    /* A fault of the machine cannot wait: its instruction would only run again. */
    if (number < 1 || number > 63 || number == SIGSEGV || number == SIGBUS || number == SIGFPE ||
        number == SIGILL) {
        errno = EINVAL;
        return pas_noting_error(-1) == 0;
    }
    struct sigaction action = {.sa_flags = SA_RESTART};
    action.sa_handler = disposition == 0 ? SIG_DFL : disposition == 1 ? SIG_IGN : note_signal;
    return pas_noting_error(sigaction((int)number, &action, NULL)) == 0;
}

int64_t pas_take_signal(pas_at at) {
    (void)at;
    int number = __builtin_ctzll(pas_waiting_signals);
    atomic_fetch_and(&pas_waiting_signals, ~((uint64_t)1 << number));
    return number;
}

int64_t pas_send_signal(pas_at at, int64_t process, int64_t number) {
    (void)at;
    /* `kill` may choose the waiting main thread, and come back before the signal is noted. */
    return pas_noting_error((pid_t)process == getpid() ? raise((int)number)
                                                       : kill((pid_t)process, (int)number));
}

int64_t pas_process_number(pas_at at) {
    (void)at;
    return getpid();
}

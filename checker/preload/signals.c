/* The checker's handler stands in for the program's action on SIGSEGV, which a guard page raises,
 * and for the default action of the signals that usually end a process, so that it has a last
 * report. The program still sets and sees its own actions. */
#include "checker/preload/signals.h"

#include "checker/client.h"
#include "checker/heap/guarded.h"
#include "checker/preload/lifetime.h"
#include "checker/preload/next.h"

#include <errno.h>
#include <signal.h>
#include <strata/api.h>
#include <ucontext.h>
#include <unistd.h>

DECLARE_NEXT(sigaction)
DECLARE_NEXT(pthread_sigmask)

static struct sigaction programs_actions[NSIG];
static bool is_watching;

static bool is_watched(int number) {
    return is_watching && number > 0 &&
           (number == SIGSEGV || number == SIGBUS || number == SIGABRT || number == SIGINT ||
            number == SIGTERM || number == SIGHUP ||
            (uint64_t)number == checker.settings[SETTING_REPORT_SIGNAL]);
}

static uintptr_t interrupted_pc(const ucontext_t *context) {
#ifdef __aarch64__
    return context->uc_mcontext.pc;
#else
    return (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
#endif
}

static access_kind faulting_access(const ucontext_t *context) {
#ifdef __x86_64__
    enum { PAGE_FAULT = 14, WAS_WRITE = 2 };
    if (context->uc_mcontext.gregs[REG_TRAPNO] == PAGE_FAULT) {
        return context->uc_mcontext.gregs[REG_ERR] & WAS_WRITE ? ACCESS_WRITE : ACCESS_READ;
    }
#endif
    (void)context;
    return ACCESS_UNKNOWN;
}

/* The signal is held until the handler returns. */
static void take_default_action(int number) {
    next_sigaction()(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    raise(number);
}

static bool has_handler(const struct sigaction *action) {
    return action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN;
}

static void call_programs_handler(int number, siginfo_t *cause, void *context) {
    struct sigaction action = programs_actions[number];
    if (action.sa_flags & SA_RESETHAND) {
        programs_actions[number].sa_handler = SIG_DFL;
    }
    if (action.sa_flags & SA_SIGINFO) {
        action.sa_sigaction(number, cause, context);
    } else {
        action.sa_handler(number);
    }
}

/* A program may protect the pages of its own block, and then the fault is its own business.
 * Returns whether the fault is dealt with. */
static bool handle_heap_fault(checker_request fault) {
    fault.kind = REQUEST_FAULT;
    int answer = ask_command(fault);
    if (answer == ANSWER_NOT_OURS) {
        return false;
    }
    if (answer != ANSWER_GO_ON || !lift_guard(fault.address)) {
        take_default_action(fault.signal);
    }
    return true;
}

static void on_signal(int number, siginfo_t *cause, void *context) {
    bool is_fault = (number == SIGSEGV || number == SIGBUS) && cause->si_code > 0;
    checker_request request = {
        .kind = REQUEST_EXIT,
        .signal = number,
        .pc = interrupted_pc(context),
        .access = faulting_access(context),
        .address = !is_fault                     ? 0
                   : cause->si_code == SI_KERNEL ? UINTPTR_MAX /* not even a possible address */
                                                 : (uintptr_t)cause->si_addr,
    };
    if (is_fault && in_arenas(&heap, request.address) && handle_heap_fault(request)) {
        return;
    }
    if (has_handler(&programs_actions[number])) {
        call_programs_handler(number, cause, context);
    } else if ((uint64_t)number == checker.settings[SETTING_REPORT_SIGNAL]) {
        ask_command((checker_request){.kind = REQUEST_REPORT});
    } else {
        announce_end(request);
        take_default_action(number);
    }
}

/* An ignored signal must really be ignored, since exec passes that on. */
static int install(int number, const struct sigaction *wanted) {
    struct sigaction action = *wanted;
    if (wanted->sa_handler == SIG_DFL) {
        action = (struct sigaction){.sa_sigaction = on_signal,
                                    .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
        sigfillset(&action.sa_mask);
    } else if (number == SIGSEGV && has_handler(wanted)) {
        action.sa_sigaction = on_signal;
        action.sa_flags = (int)((unsigned)(action.sa_flags | SA_SIGINFO) & ~SA_RESETHAND);
    }
    return next_sigaction()(number, &action, NULL);
}

void watch_signals(void) {
    is_watching = true;
    for (int number = 1; number < NSIG; number++) {
        if (is_watched(number) && next_sigaction()(number, NULL, &programs_actions[number]) == 0) {
            install(number, &programs_actions[number]);
        }
    }
}

STRATA_API int sigaction(int sig, const struct sigaction *act, struct sigaction *oact) {
    if (!is_watched(sig)) {
        return next_sigaction()(sig, act, oact);
    }
    struct sigaction old;
    next_sigaction()(sig, NULL, &old);
    if (old.sa_sigaction == on_signal) {
        old = programs_actions[sig];
    }
    int result = 0;
    if (act != NULL && !is_own_process()) {
        result = next_sigaction()(sig, act, NULL); /* after vfork, the table is the parent's */
    } else if (act != NULL) {
        if (sig == SIGSEGV || act->sa_handler == SIG_DFL) {
            programs_actions[sig] = *act;
        }
        result = install(sig, act);
    }
    if (oact != NULL) {
        *oact = old;
    }
    return result;
}

static sighandler_t set_handler(int number, sighandler_t handler, int flags) {
    struct sigaction old;
    struct sigaction action = {.sa_handler = handler, .sa_flags = flags};
    return sigaction(number, &action, &old) == 0 ? old.sa_handler : SIG_ERR;
}

DECLARE_NEXT(signal)

STRATA_API sighandler_t signal(int sig, sighandler_t handler) {
    return is_watched(sig) ? set_handler(sig, handler, SA_RESTART) : next_signal()(sig, handler);
}

/* What `signal` means in a program that is compiled as strict ISO C. */
STRATA_API sighandler_t __sysv_signal(int sig, sighandler_t handler) {
    return set_handler(sig, handler, (int)(SA_RESETHAND | SA_NODEFER));
}

/* A fault in a thread that holds SIGSEGV would end the process without a report. */
STRATA_API int pthread_sigmask(int how, const sigset_t *newmask, sigset_t *oldmask) {
    sigset_t allowed;
    if (newmask != NULL && how != SIG_UNBLOCK) {
        allowed = *newmask;
        sigdelset(&allowed, SIGSEGV);
        newmask = &allowed;
    }
    return next_pthread_sigmask()(how, newmask, oldmask);
}

STRATA_API int sigprocmask(int how, const sigset_t *set, sigset_t *oset) {
    int failure = pthread_sigmask(how, set, oset);
    if (failure != 0) {
        errno = failure;
    }
    return failure == 0 ? 0 : -1;
}

#include "checker/client.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

checker_state checker = {
    .settings = {[SETTING_GUARD_BUDGET] = DEFAULT_GUARD_BUDGET, [SETTING_DEPTH] = DEFAULT_DEPTH}};

/* It avoids getenv, which a shell may replace with one that is not ready yet. */
void read_settings(void) {
    static const char prefix[] = CHECKER_VARIABLE "=";
    for (char **entry = environ; checker.settings[SETTING_SECRET] == 0 && entry && *entry;
         entry++) {
        if (strncmp(*entry, prefix, strlen(prefix)) == 0) {
            char *before = *entry + strlen(CHECKER_VARIABLE);
            for (int index = 0; index < SETTING_COUNT && *before != '\0'; index++) {
                checker.settings[index] = strtoull(before + 1, &before, 16);
            }
        }
    }
}

/* A program that leaks memory may have used up its descriptors too. */
static long open_socket(void) {
    long file = syscall(SYS_socket, AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
    struct rlimit limit;
    if (file < 0 && errno == EMFILE && getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
        file = syscall(SYS_socket, AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
        setrlimit(RLIMIT_NOFILE, &limit);
    }
    return file;
}

/* The system calls are made directly: the C library's are points at which a thread can be
 * cancelled, which malloc must not be. Signals wait, lest a handler end the process unexamined. */
int ask_command(checker_request request) {
    int saved_errno = errno;
    struct sockaddr_un address = checker_socket_address(checker.settings[SETTING_SOCKET]);
    request.secret = checker.settings[SETTING_SECRET];
    request.state = &checker;
    request.frame = (uintptr_t)&address;
    char answer = ANSWER_STOP;
    uint64_t held_before = 0;
    syscall(SYS_rt_sigprocmask, SIG_BLOCK, &(uint64_t){UINT64_MAX}, &held_before,
            sizeof held_before);
    long file = open_socket();
    if (TEMP_FAILURE_RETRY(syscall(SYS_connect, file, &address, sizeof address)) == 0 &&
        syscall(SYS_sendto, file, &request, sizeof request, MSG_NOSIGNAL, NULL, 0) > 0 &&
        request.kind != REQUEST_START) {
        TEMP_FAILURE_RETRY(syscall(SYS_read, file, &answer, sizeof answer));
    }
    syscall(SYS_close, file);
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, &held_before, NULL, sizeof held_before);
    errno = saved_errno;
    return answer;
}

/* A mistake in a loop would otherwise cost a request each time round. */
void report_misuse(checker_request request, stack_id allocated) {
    enum { REMEMBERED = 1021 };
    static _Atomic uint64_t recent[REMEMBERED];
    uint64_t key = ((uint64_t)request.kind << STACK_ID_BITS | request.stack) << STACK_ID_BITS;
    key |= allocated;
    if (atomic_exchange(&recent[key % REMEMBERED], key) != key) {
        ask_command(request);
    }
}

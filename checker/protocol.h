/* What a checked process and `strata check` say to each other.
 *
 * The process only notices events. For each it connects to the command's socket, sends a request
 * and waits, while the command examines it from outside as a debugger would. So the process holds
 * no descriptor and no extra thread, and the analysis cannot disturb the heap that it studies. */
#ifndef CHECKER_PROTOCOL_H
#define CHECKER_PROTOCOL_H

#include "checker/layout.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>

/* Holds the settings in hexadecimal, each followed by a comma. */
#define CHECKER_VARIABLE "STRATA_CHECK"

/* How much of each stack the recorder keeps, in decimal. */
#define RECORDER_DEPTH_VARIABLE "STRATA_RECORD_DEPTH"

enum checker_setting {
    SETTING_COMMAND, /* the command's process id */
    SETTING_LIBRARY, /* its descriptor for the checker's file */
    SETTING_SOCKET,  /* a random name */
    SETTING_SECRET,  /* shows that a request comes from a process of this run */
    SETTING_GUARD_BUDGET,
    SETTING_DEPTH,
    SETTING_REPORT_SIGNAL, /* or 0 */
    SETTING_COUNT
};

enum { DEFAULT_GUARD_BUDGET = 8192, MOST_GUARD_BUDGET = 1 << 20 };

/* What the command needs to find the rest. */
typedef struct checker_state {
    uint64_t settings[SETTING_COUNT];
    heap_layout *heap;
    stack_depot *depot;
    byte_range image;         /* the checker's own code and data, which hold no roots */
    stack_id first_own_stack; /* blocks with an older one were inherited through fork */
} checker_state;

typedef enum request_kind {
    REQUEST_START,      /* after exec or fork; the process does not wait for an answer */
    REQUEST_OWN_MALLOC, /* instead, if the program's malloc is not the checker's */
    REQUEST_UNLOAD,     /* a library may be about to go */
    REQUEST_BAD_FREE,   /* `address` is no live block's */
    REQUEST_MISMATCH,   /* a block is released by `family` */
    REQUEST_DAMAGE,     /* the paint at `address` is overwritten */
    REQUEST_FAULT,      /* the instruction at `pc` touched `address` */
    REQUEST_REPORT,
    REQUEST_EXIT, /* by `signal`, if that is not 0 */
} request_kind;

typedef enum access_kind { ACCESS_UNKNOWN, ACCESS_READ, ACCESS_WRITE } access_kind;

typedef struct checker_request {
    uint64_t secret;
    const checker_state *state;
    request_kind kind;
    block_family family;
    int signal;
    access_kind access;
    pid_t parent;   /* after fork */
    stack_id stack; /* of the call that noticed; after fork, the first of its own */
    uintptr_t address, pc;
    uintptr_t frame; /* an address in the sender's newest frames, which tells its thread */
} checker_request;

/* The answer is one byte. It matters only for a fault. */
enum { ANSWER_STOP, ANSWER_GO_ON, ANSWER_NOT_OURS };

/* Writes the environment's entry, with its name. */
static inline void format_checker_settings(char *text, size_t size, const uint64_t *settings) {
    size_t length = (size_t)snprintf(text, size, CHECKER_VARIABLE "=");
    for (int index = 0; index < SETTING_COUNT && length < size; index++) {
        length += (size_t)snprintf(text + length, size - length, "%" PRIx64 ",", settings[index]);
    }
}

/* The checker is a file in the command's memory, which the loader opens through /proc. */
static inline void format_checker_path(char *text, size_t size, const uint64_t *settings) {
    snprintf(text, size, "/proc/%" PRIu64 "/fd/%" PRIu64, settings[SETTING_COMMAND],
             settings[SETTING_LIBRARY]);
}

/* The socket is in Linux's abstract namespace, so nothing is left on a disk. */
static inline struct sockaddr_un checker_socket_address(uint64_t name) {
    struct sockaddr_un address = {.sun_family = AF_UNIX, .sun_path = "\0strata-check-"};
    char *digits = address.sun_path + sizeof "strata-check-";
    for (; name != 0; name /= 16) {
        *digits++ = "0123456789abcdef"[name % 16];
    }
    return address;
}

#endif

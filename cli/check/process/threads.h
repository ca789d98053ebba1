/* Stopping a process's threads as a debugger does, and reading their registers and frames. */
#ifndef CLI_CHECK_PROCESS_THREADS_H
#define CLI_CHECK_PROCESS_THREADS_H

#include "cli/check/symbols/variables.h"

#include <sys/types.h>

/* The arrays are stb_ds's, as is the array of all threads. */
typedef struct stopped_thread {
    pid_t id;
    int held_signal; /* arrived as it stopped, and is passed on as it resumes */
    uintptr_t stack_pointer, thread_pointer;
    uintptr_t *registers;  /* all of them, vectors included, as words */
    machine_frame *frames; /* innermost first */
} stopped_thread;

/* Fails, with errno set, unless it stops them all. Either way resume_threads follows. */
bool stop_threads(pid_t process, stopped_thread **threads);
void resume_threads(stopped_thread *threads);

/* The thread that has this address in its newest frames, or NULL. */
const stopped_thread *thread_near(const stopped_thread *threads, uintptr_t frame);

/* Fills in the frames. */
void unwind_threads(pid_t live_thread, stopped_thread *threads);

#endif

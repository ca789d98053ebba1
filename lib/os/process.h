/* The process's surroundings. No call here changes errno or allocates from a heap. */
#ifndef LIB_OS_PROCESS_H
#define LIB_OS_PROCESS_H

#include <stdint.h>

/* Nanoseconds on a clock that never goes back. */
uint64_t strata_os_nanoseconds(void);

/* The processor time that the calling thread has used. */
uint64_t strata_os_thread_nanoseconds(void);

/* A number that differs from run to run. It is not fit for cryptography. */
uint64_t strata_os_seed(void);

/* An environment variable; NULL when it is unset or empty, or the program is privileged. */
const char *strata_os_setting(const char *name);

/* Writes to standard error, past any buffer. */
void strata_os_write_error(const char *text);

#endif

/* Stands between the library and each call of the C library's that can fail. */
#ifndef TESTS_LIB_FAILURE_FAILING_CALLS_H
#define TESTS_LIB_FAILURE_FAILING_CALLS_H

#include <stdbool.h>

/* Lets `first` calls work, and then makes `count` fail. */
void fail_calls(unsigned first, unsigned count);
void let_calls_work(void);
bool has_failed_call(void);

#endif

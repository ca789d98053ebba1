/* Text written past any buffer. No call here allocates from a heap. */
#ifndef LIB_OS_LOG_FILE_H
#define LIB_OS_LOG_FILE_H

/* Opens a file to append to, and returns its descriptor, or -1. */
int strata_os_open_log(const char *path);

/* Leaves errno alone. */
void strata_os_write_text(int descriptor, const char *text);

#endif

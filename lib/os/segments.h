/* The memory of the program and its loaded libraries. */
#ifndef LIB_OS_SEGMENTS_H
#define LIB_OS_SEGMENTS_H

#include <stdbool.h>
#include <stddef.h>

/* `library` is "" for the program itself. */
typedef void strata_os_segment_visitor(const char *library, char *start, char *end, void *context);

/* Visits the data that can still be written, once relocation is over. */
void strata_os_each_data_segment(strata_os_segment_visitor *visit, void *context);

/* Runs a function while no other thread can add, remove or list libraries. */
void strata_os_with_libraries_held(void (*run)(void *context), void *context);

#endif

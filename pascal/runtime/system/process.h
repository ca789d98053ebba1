/* The running program: its arguments and its surroundings. */
#ifndef PASCAL_RUNTIME_SYSTEM_PROCESS_H
#define PASCAL_RUNTIME_SYSTEM_PROCESS_H

#include "pascal/runtime/control/ending.h"
#include "pascal/runtime/values/text.h"

void pas_raise(pas_at at, pas_text message);
/* Where the program called the built-in routine that is running. */
pas_text pas_calling_file(pas_at at);
int64_t pas_calling_line(pas_at at);
int64_t pas_paramcount(pas_at at);
/* The first call settles it, so it must come before any change of folder. */
const char *pas_program_path(void);
/* False, with ETXTBSY, for the file that paramstr(0) names. Under `strata run` that is the source,
 * which the system would not protect as it does an executable. */
bool pas_may_change(const char *path);
pas_text pas_paramstr(pas_at at, int64_t number);
pas_text pas_environment(pas_at at, pas_text name);
/* Since 1970, by the local clock; or since any fixed moment. */
int64_t pas_milliseconds(pas_at at, bool is_local);
void pas_sleep(pas_at at, int64_t milliseconds);

#endif

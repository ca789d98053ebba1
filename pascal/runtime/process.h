/* The running program: its arguments, its surroundings and its end. */
#ifndef PASCAL_RUNTIME_PROCESS_H
#define PASCAL_RUNTIME_PROCESS_H

#include "pascal/runtime/text.h"

extern int32_t pas_exitcode;
void pas_halt(pas_at at, int64_t code);
void pas_raise(pas_at at, pas_text message);
int64_t pas_paramcount(pas_at at);
pas_text pas_paramstr(pas_at at, int64_t number);
pas_text pas_environment(pas_at at, pas_text name);
/* Since 1970, by the local clock; or since any fixed moment. */
int64_t pas_milliseconds(pas_at at, bool is_local);
void pas_sleep(pas_at at, int64_t milliseconds);

#endif

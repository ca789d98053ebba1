#ifndef PASCAL_RUNTIME_TRACE_LANGUAGE_H
#define PASCAL_RUNTIME_TRACE_LANGUAGE_H

#include "model/language.h"

/* What the model needs to know of the running program and of Pascal's pointers. */
const model_language *pas_language(void);

#endif

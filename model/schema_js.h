#ifndef MODEL_SCHEMA_JS_H
#define MODEL_SCHEMA_JS_H

#include <stdio.h>

/* Writes the JavaScript module that a page imports as "model/schema.js". */
void write_schema_module(FILE *out);

#endif

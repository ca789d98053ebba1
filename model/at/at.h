/* --at: prints the program's storage each time, or the Nth, that a line is about to run. */
#ifndef MODEL_AT_AT_H
#define MODEL_AT_AT_H

#include "model/run/values.h"

void model_start_at(void);

/* The running activation has gone from the point `last`, or null, to `site`. Returns whether that
 * is what --at asks for, and if so has printed the answer. */
bool model_answer_at(const model_site *last, const model_site *site);

/* The caller's temporaries hold what a function returns, until the caller's statement ends. */
void model_hold_result(const model_activation *callee);

/* ---- The answers, on standard error ---- */

void model_print_text(const model_activation *newest);
void model_print_names(const model_activation *newest);
void model_print_json(const model_activation *newest);

#endif

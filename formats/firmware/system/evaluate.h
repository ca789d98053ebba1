/* What arguments.c and evaluate.c share. */
#ifndef FORMATS_FIRMWARE_SYSTEM_EVALUATE_H
#define FORMATS_FIRMWARE_SYSTEM_EVALUATE_H

#include "formats/firmware/system/arguments.h"

/* A place where values are wanted. */
typedef struct question {
    size_t host;
    uint32_t address;
    const frame *walked;
    const wanted_argument *wanted;
    value given[MOST_WANTED];
    const address_range *skipped;
} question;

void answer_question(program *read, const question *asked, call_values **found);

#endif

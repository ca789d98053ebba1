/* The last part of lowering: gives the plan and the steps the IR's own types, slots and names, and
 * adds the code and the tables that the compiler generates. */
#ifndef PASCAL_LOWER_EXPORT_EXPORT_H
#define PASCAL_LOWER_EXPORT_EXPORT_H

#include "pascal/base/compilation.h"
#include "pascal/ir/ir.h"

/* The result lies in the job's arena. */
ir_program *export_program(compilation *job);

#endif

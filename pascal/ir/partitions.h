/* Partitions: the shares of a large program that the C compiler builds side by side.
 *
 * The C stays one file, from which the preprocessor selects. Routines and variables that more than
 * one partition names get external linkage, and one definition. Each partition has its own copy of
 * the constants, and of the short routines that it may want to inline. How a program is divided
 * depends on the program alone, so it is the same on every machine. */
#ifndef PASCAL_IR_PARTITIONS_H
#define PASCAL_IR_PARTITIONS_H

#include "pascal/ir/ir.h"

/* Sets `partition_count`, and the `placement` of each routine and static slot. A program that
 * builds quickly stays whole. */
void ir_partition(ir_program *program);

#endif

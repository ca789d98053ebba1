/* From addresses of data to the expressions that name them, such as `table[3].next`. The caller
 * frees each name. */
#ifndef CLI_CHECK_SYMBOLS_VARIABLES_H
#define CLI_CHECK_SYMBOLS_VARIABLES_H

#include "cli/check/symbols/module.h"

enum { DWARF_REGISTERS = 32 };

/* An active call. */
typedef struct machine_frame {
    uintptr_t pc; /* inside an instruction */
    uintptr_t stack_pointer;
    uintptr_t cfa;                        /* the caller's stack pointer */
    uintptr_t registers[DWARF_REGISTERS]; /* 0 where the value is not known */
} machine_frame;

char *name_global(module *file, uintptr_t address);

/* The variable of a frame that lies at `address`, or is in a register and equals `value`. NULL if
 * DWARF tells of none. */
char *name_local(const loaded_module *code, const machine_frame *frame, uintptr_t address,
                 uintptr_t value);

#endif

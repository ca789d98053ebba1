/* Reads a linked program for a microcontroller into a table of routines.
 *
 *   image.h    the ELF file              flow/    where the addresses of functions can go
 *   targets/   instructions, interrupts  system/  kernels, tasks and C libraries
 *   code/      each function's frame     debug/   DWARF's lines, names and types */
#ifndef FORMATS_FIRMWARE_FIRMWARE_H
#define FORMATS_FIRMWARE_FIRMWARE_H

#include "formats/calls/routines.h"

typedef struct firmware_options {
    bool matches_types; /* a pointer is taken to hold only functions of its own type */
    const char **tasks; /* the names of functions that the user says are tasks */
} firmware_options;

typedef struct firmware_handler {
    size_t routine;
    uint32_t copies;       /* how many activations of it can nest */
    uint32_t wrapper;      /* bytes of the kernel's own handler */
    bool is_fixed;         /* its priority is above all that can be set */
    bool is_on_task_stack; /* it runs on the stack of whatever it interrupts */
} firmware_handler;

typedef struct firmware_task {
    size_t routine;
    const char *name; /* or null */
    uint64_t size;    /* 0 if it is not known */
} firmware_task;

typedef struct firmware_obstacle {
    size_t routine;
    obstacle found;
} firmware_obstacle;

/* A library's function that is never active more often than this. */
typedef struct known_depth {
    const char *name;
    uint64_t depth;
} known_depth;

/* Sizes are in bytes, and the arrays are stb_ds's. */
typedef struct firmware_facts {
    size_t *starts;
    firmware_handler *handlers;
    firmware_task *tasks;
    firmware_obstacle *obstacles; /* unknown tasks and handlers */
    known_depth *depths;
    const char *kernel; /* or null */
    ptrdiff_t task_wrapper;
    unsigned priority_levels; /* 0 if they are not known */
    bool is_nesting_manual;
    bool has_context_switch;
    bool has_other_state;
    bool has_vectors;

    /* With and without floating point: see system/interrupts.h and system/kernels.h. */
    uint32_t frame, float_frame;
    uint32_t context, float_context;
    bool starts_without_floats;
    uint32_t reserved;
    uint32_t main_stack, interrupt_stack; /* 0 if they are not known */
} firmware_facts;

/* Replaces the routines of any `.ci` files by those that were linked. Release the facts whether or
 * not it succeeds. */
bool read_firmware(routine_table *table, const char *path, const firmware_options *options,
                   firmware_facts *facts);
void firmware_facts_release(firmware_facts *facts);

#endif

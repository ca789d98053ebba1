/* From addresses of code to functions, files and lines. */
#ifndef CLI_CHECK_SYMBOLS_FRAMES_H
#define CLI_CHECK_SYMBOLS_FRAMES_H

#include "cli/check/symbols/module.h"

/* What an address stands for. It lasts as long as the command. */
typedef struct code_place {
    module *file;   /* or NULL */
    json_t *frames; /* the inlined calls, innermost first, and then the function */
    size_t hash;    /* equal for places that read the same */
} code_place;

/* `address` lies inside an instruction, so it is one less than a return address. */
const code_place *place_in(module *file, uintptr_t address);

/* The same in a process. `modules` is an stb_ds array in the order of their addresses. */
const code_place *place_at(const loaded_module *modules, uintptr_t address);

/* Equal for lists of frames that read the same. */
size_t hash_frames(const json_t *frames);

/* Removes the C library's calls that lead to `main` or to a thread, and returns the stack. */
json_t *without_startup(json_t *stack);

/* A report's stack, from an stb_ds array of places. */
json_t *stack_of_places(const code_place **places);

/* The innermost frame of a stack that says what the program was doing: one that is neither its
 * run time's nor an allocator's. NULL if the stack is empty. */
const json_t *programs_frame(const json_t *stack);

/* "handle (server.c:12)", as far as that is known. The caller frees it. */
char *frame_text(const json_t *frame);

#endif

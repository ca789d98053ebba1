/* Type inference for machine values: what the value in a register may point to. It starts from the
 * variables that DWARF places, and follows a value back through loads, sums, results and joins. */
#ifndef FORMATS_FIRMWARE_DEBUG_INFERENCE_H
#define FORMATS_FIRMWARE_DEBUG_INFERENCE_H

#include "formats/firmware/code/program.h"

/* A pointer leads `offset` bytes into an object of `type`. */
typedef struct pointee {
    Dwarf_Die type;
    uint32_t offset;
    bool is_indexed;    /* the object is one of an array */
    const char *record; /* that the pointer was loaded from, with its member's name and offset */
    const char *member;
    uint32_t member_offset;
} pointee;

/* A variable of that type holds the value, or lies at it. */
typedef struct declared {
    value held;
    Dwarf_Die type;
    uint32_t start, end; /* the code during which it lies there */
} declared;

typedef struct inference {
    program *read;
    frame sampled;
    size_t function;
    bool asks_callers; /* for the type of a parameter that DWARF does not describe */
    uint32_t address;  /* of the last load that was followed back */
    Dwarf_Die *host;
    const value *registers;
    declared *pointers; /* the type is the one pointed to */
    declared *locals;
    struct {
        uint64_t key; /* a question's number and a phi's */
        bool value;
    } * visited;
    uint32_t question, questions;
    int length; /* of the chain of values that is being followed */
    int loads;  /* in that chain; one round a list adds nothing */
    int steps_left;
} inference;

/* Returns false, and needs no finish, if DWARF does not describe that function. */
bool start_inference(inference *inferring, program *read, size_t index);
void finish_inference(inference *inferring);

/* Gives the questions about the next call their own allowance of work. */
void start_question(inference *inferring);

/* Adds all that the value may point to. Returns false if on some path that is not known. */
bool infer(inference *inferring, value pointer, pointee **found);

/* The same for the value that is loaded from `place`. */
bool infer_loaded(inference *inferring, value place, pointee **found);

#endif

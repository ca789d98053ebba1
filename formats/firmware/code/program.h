/* A firmware image's functions, each with what its code does. */
#ifndef FORMATS_FIRMWARE_CODE_PROGRAM_H
#define FORMATS_FIRMWARE_CODE_PROGRAM_H

#include "formats/firmware/code/frame.h"
#include "formats/firmware/debug/debug_info.h"
#include "formats/firmware/targets/target.h"

/* What is known of a byte of the image. */
enum {
    BYTE_STARTS_INSTRUCTION = 1,
    BYTE_IS_JUMPED_TO = 2,
    BYTE_STARTS_LITERAL = 4, /* a word that code loads as a constant */
    BYTE_IN_POOL = 8,        /* any other data that code reads by its own address */
    BYTE_STARTS_FUNCTION = 16,
    BYTE_IS_CALLED_DATA = 32
};

typedef struct address_range {
    uint32_t start, size;
} address_range;

typedef struct call_place {
    size_t caller;
    size_t call; /* in its frame's calls */
} call_place;

typedef struct function {
    uint32_t address;
    uint32_t end;
    const image_symbol *symbols; /* its names; the last is the best */
    size_t symbol_count;         /* 0 if it has none */
    size_t *likely_callees;      /* from a first look at its code */
    bool reads_stack_pointer;    /* into another register, by the same look */
    bool is_started, is_walked;
    bool is_address_taken; /* from study_objects */
    frame walked;
    call_place *callers; /* the direct ones */
} function;

/* A word of data that holds an address within the image. */
typedef struct data_pointer {
    uint32_t address;
    uint32_t word;
} data_pointer;

typedef struct program {
    firmware_image image;
    const target *target;
    debug_info debug;
    function *functions; /* those that have symbols come first, in order of address */
    size_t named_count;
    struct {
        uint32_t key;
        size_t value;
    } * by_address;
    uint8_t **byte_facts; /* for each section */
    data_pointer *pointers;
    uint32_t *labels; /* the places inside functions that they point to, in order */
    uint32_t global_pointer;
    bool has_exceptions; /* C++'s, whose handlers no jump leads to */
    bool uses_float;
    bool is_secure;
} program;

/* Prints an error and returns false if the file is refused. Close the program in either case. */
bool program_open(program *read, const char *path);
void program_close(program *read);

/* These two return NO_FUNCTION if there is none. The first takes a pointer as the program holds
 * it, and so with any Thumb bit. */
ptrdiff_t function_pointed_to(const program *read, uint32_t pointer);
ptrdiff_t function_around(const program *read, uint32_t address);

/* The function that starts at this code, which is added and walked if it has no symbol. */
size_t function_at(program *read, uint32_t address);

const char *function_symbol(const function *named);

/* Whether one of its symbols is the name, or a clone's such as NAME.part.0. */
bool function_is_named(const function *named, const char *name);

/* gcc's helpers for a switch on Armv6-M read a table that follows the call. */
bool is_switch_helper(const function *named);

/* Adds all the code that the source function of that name became to an stb_ds array. */
void add_ranges_of(program *read, const char *name, address_range **ranges);

/* Where the facts about a byte are kept; null if the image has no such byte. */
uint8_t *byte_facts(const program *read, uint32_t address);
bool has_fact(const program *read, uint32_t address, unsigned fact);

bool is_in_ranges(const address_range *ranges, uint32_t address);

/* Reads bytes that the program cannot change. */
bool read_constant(const program *read, uint32_t address, uint32_t size, uint32_t *number);

/* sweep.c: the first look at a function, and at the data. */
void sweep_function(program *read, size_t index);
void find_data_pointers(program *read);

#endif

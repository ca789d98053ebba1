/* A program's data objects: which are used, and which are simple enough to follow word by word. */
#ifndef FORMATS_FIRMWARE_FLOW_OBJECTS_H
#define FORMATS_FIRMWARE_FLOW_OBJECTS_H

#include "formats/firmware/code/program.h"

typedef struct object_facts {
    uint32_t uses;   /* the places in code and data that name an address in it */
    uint64_t user;   /* the last function that had one, and the instruction if it was indexed */
    bool is_tracked; /* writable, and no index can lead into it */
    bool is_exposed; /* its address has gone where it is not followed */
} object_facts;

/* An stb_ds array, with an item for each of the image's objects. */
object_facts *study_objects(program *read);

/* The object's number, or -1. */
ptrdiff_t object_at(const program *read, uint32_t address);

/* Whether data in this range holds any address. */
bool holds_pointers(const program *read, uint32_t start, uint32_t size);

#endif

/* The functions whose addresses a program's data and literal pools hold. */
#ifndef FORMATS_FIRMWARE_POINTERS_H
#define FORMATS_FIRMWARE_POINTERS_H

#include "formats/firmware/image.h"

typedef struct function_pointer {
    uint32_t target;
    bool is_vector; /* it lies in the vector table */
} function_pointer;

/* An stb_ds array, in which a target may repeat. An address that instructions build is missed. */
function_pointer *find_function_pointers(const firmware_image *image);

#endif

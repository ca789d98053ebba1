/* A linked Cortex-M program: its bytes, its functions, and which bytes are instructions. */
#ifndef FORMATS_FIRMWARE_IMAGE_H
#define FORMATS_FIRMWARE_IMAGE_H

#include <libelf.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct image_symbol {
    const char *name;
    const char *file; /* of a local symbol, without folders; null for a global one */
    uint32_t address;
    uint32_t size; /* 0 if it is not given */
    bool is_weak;
    bool is_function; /* else a global label among instructions */
} image_symbol;

/* From here on the bytes are instructions, or data such as a literal pool. */
typedef struct image_mark {
    uint32_t address;
    bool is_code;
} image_mark;

typedef struct image_section {
    uint32_t address;
    uint32_t size;
    const uint8_t *bytes;
} image_section;

/* The arrays are in order of address. Addresses lack the Thumb bit. */
typedef struct firmware_image {
    int descriptor;
    Elf *elf;
    image_section *sections;
    image_symbol *symbols;
    image_mark *marks;
    uint32_t entry;
} firmware_image;

bool is_elf_file(const char *path);

/* Prints an error and returns false if the file is refused. Close the image in either case. */
bool image_open(firmware_image *image, const char *path);
void image_close(firmware_image *image);

/* Null unless the program holds all `count` bytes. */
const uint8_t *image_bytes(const firmware_image *image, uint32_t address, uint32_t count);
bool image_word(const firmware_image *image, uint32_t address, uint32_t *word);

bool image_is_code(const firmware_image *image, uint32_t address);

/* The last symbol at or below `address`, or null. */
const image_symbol *image_symbol_below(const firmware_image *image, uint32_t address);

bool image_starts_function(const firmware_image *image, uint32_t address);

/* Where the code at `address` ends: by its symbol's size, or else at the next function. */
uint32_t image_function_end(const firmware_image *image, uint32_t address);

#endif

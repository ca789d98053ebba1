/* A linked program for a 32-bit microcontroller: its bytes and its symbols. */
#ifndef FORMATS_FIRMWARE_IMAGE_H
#define FORMATS_FIRMWARE_IMAGE_H

#include "support/text_pool.h"

#include <libelf.h>
#include <stdbool.h>
#include <stdint.h>

enum { WORD = 4 };

typedef struct image_symbol {
    uint32_t address;
    uint32_t size; /* 0 if it is not given */
    const char *name;
    const char *file; /* of a local symbol, without folders; null for a global one */
    bool is_weak;
    bool is_typed; /* as a function or an object, and so no mere label */
} image_symbol;

/* From here on the bytes are instructions, or data such as a literal pool. */
typedef struct image_mark {
    uint32_t address;
    bool is_code;
} image_mark;

typedef struct image_section {
    uint32_t address;
    uint32_t size;
    const char *name;
    const uint8_t *bytes; /* null if the file holds none, as for .bss */
    bool is_writable;
    bool has_code;
} image_section;

typedef struct named_symbol {
    const char *key;
    image_symbol value;
} named_symbol;

/* The arrays are stb_ds's, in order of address. The addresses of code lack the Thumb bit. */
typedef struct firmware_image {
    int descriptor;
    Elf *elf;
    unsigned machine;          /* EM_ARM or EM_RISCV */
    unsigned arm_architecture; /* Tag_CPU_arch, or 0 */
    uint32_t entry;
    uint32_t thread_local_bytes;
    image_section *sections;
    image_symbol *functions; /* of several at one address, the best name comes last */
    image_symbol *objects;
    image_symbol *labels;
    image_mark *marks;
    named_symbol *by_name;
    text_pool names;
} firmware_image;

bool is_elf_file(const char *path);

/* Prints an error and returns false if the file is refused. Close the image in either case. */
bool image_open(firmware_image *image, const char *path);
void image_close(firmware_image *image);

/* Each of these returns null if there is none. */
const image_section *image_section_at(const firmware_image *image, uint32_t address);
const uint8_t *image_bytes(const firmware_image *image, uint32_t address, uint32_t count);
const image_symbol *image_object_at(const firmware_image *image, uint32_t address);
const image_symbol *image_label_at(const firmware_image *image, uint32_t address);

/* A symbol of any kind. A suffix such as .lto_priv.0 is no part of its name. */
const image_symbol *image_find(const firmware_image *image, const char *name);

/* A little-endian number of 1 to 4 bytes, as the program starts with it. */
bool image_read(const firmware_image *image, uint32_t address, uint32_t size, uint32_t *number);

bool image_is_code(const firmware_image *image, uint32_t address);

/* How many items of a sorted stb_ds array lie at or below the address. Each starts with its own. */
#define COUNT_UP_TO(items, address) count_up_to(items, arrlenu(items), sizeof *(items), address)
size_t count_up_to(const void *items, size_t count, size_t item_size, uint32_t address);

/* Sorts such an array. */
#define SORT_BY_ADDRESS(items) sort_by_address(items, arrlenu(items), sizeof *(items))
void sort_by_address(void *items, size_t count, size_t item_size);

#endif

#include "formats/firmware/pointers.h"

#include <stb/stb_ds.h>

/* A vector table holds the first stack pointer, the reset handler, 14 more words for the processor
 * (of which some are reserved, and may hold anything), and then one for each interrupt. */
enum { WORD = 4, VECTOR_ALIGNMENT = 128, SYSTEM_VECTOR_BYTES = 16 * WORD };

static bool starts_vectors(const firmware_image *image, uint32_t address) {
    uint32_t reset = 0;
    return address % VECTOR_ALIGNMENT == 0 && image_word(image, address + WORD, &reset) &&
           reset == (image->entry | 1);
}

static void add_pointers(const firmware_image *image, const image_section *section,
                         function_pointer **found) {
    bool is_vector = false;
    uint32_t vectors = 0;
    for (uint64_t offset = -section->address % WORD; offset < section->size; offset += WORD) {
        uint32_t address = section->address + (uint32_t)offset;
        uint32_t word = 0;
        bool is_data = !image_is_code(image, address) && image_word(image, address, &word);
        bool is_pointer = is_data && word % 2 == 1 && image_starts_function(image, word - 1);
        if (is_data && starts_vectors(image, address)) {
            is_vector = true;
            vectors = address;
        }
        is_vector &=
            is_data && (is_pointer || word == 0 || address - vectors < SYSTEM_VECTOR_BYTES);
        if (is_pointer && word - 1 != image->entry) {
            arrput(*found, ((function_pointer){word - 1, is_vector}));
        }
    }
}

function_pointer *find_function_pointers(const firmware_image *image) {
    function_pointer *found = NULL;
    for (size_t index = 0; index < arrlenu(image->sections); index++) {
        add_pointers(image, &image->sections[index], &found);
    }
    return found;
}

#include "formats/firmware/image.h"

#include <stdlib.h>
#include <string.h>

size_t count_up_to(const void *items, size_t count, size_t item_size, uint32_t address) {
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (*(const uint32_t *)((const char *)items + middle * item_size) <= address) {
            low = middle + 1;
        } else {
            count = middle;
        }
    }
    return low;
}

static int compare_addresses(const void *left, const void *right) {
    uint32_t first = *(const uint32_t *)left;
    uint32_t second = *(const uint32_t *)right;
    return (first > second) - (first < second);
}

void sort_by_address(void *items, size_t count, size_t item_size) {
    if (count > 1) {
        qsort(items, count, item_size, compare_addresses);
    }
}

/* Most addresses that are asked about lie in the first few sections, with the code. */
const image_section *image_section_at(const firmware_image *image, uint32_t address) {
    enum { FEW = 4 };
    const image_section *sections = image->sections;
    for (size_t index = 0; index < FEW && index < arrlenu(sections); index++) {
        if (address - sections[index].address < sections[index].size) {
            return &sections[index];
        }
    }
    size_t count = COUNT_UP_TO(sections, address);
    return count > 0 && address - sections[count - 1].address < sections[count - 1].size
               ? &sections[count - 1]
               : NULL;
}

const uint8_t *image_bytes(const firmware_image *image, uint32_t address, uint32_t count) {
    const image_section *section = image_section_at(image, address);
    if (section == NULL || section->bytes == NULL) {
        return NULL;
    }
    uint32_t offset = address - section->address;
    return count <= section->size - offset ? section->bytes + offset : NULL;
}

bool image_read(const firmware_image *image, uint32_t address, uint32_t size, uint32_t *number) {
    const uint8_t *bytes = image_bytes(image, address, size);
    *number = 0;
    while (bytes != NULL && size-- > 0) {
        *number = *number << 8 | bytes[size];
    }
    return bytes != NULL;
}

const image_symbol *image_object_at(const firmware_image *image, uint32_t address) {
    size_t count = COUNT_UP_TO(image->objects, address);
    const image_symbol *object = count > 0 ? &image->objects[count - 1] : NULL;
    return object != NULL && address - object->address < object->size ? object : NULL;
}

const image_symbol *image_label_at(const firmware_image *image, uint32_t address) {
    size_t count = COUNT_UP_TO(image->labels, address);
    return count > 0 && image->labels[count - 1].address == address ? &image->labels[count - 1]
                                                                    : NULL;
}

const image_symbol *image_find(const firmware_image *image, const char *name) {
    named_symbol *names = image->by_name; /* a look-up writes to the map's header */
    ptrdiff_t place = names != NULL ? shgeti(names, name) : -1;
    return place >= 0 ? &names[place].value : NULL;
}

/* Not every RISC-V assembler writes mapping symbols, so there the section alone decides. */
bool image_is_code(const firmware_image *image, uint32_t address) {
    const image_section *section = image_section_at(image, address);
    if (section == NULL || !section->has_code || address % 2 != 0) {
        return false;
    }
    size_t count = COUNT_UP_TO(image->marks, address);
    return image->machine != EM_ARM || (count > 0 && image->marks[count - 1].is_code);
}

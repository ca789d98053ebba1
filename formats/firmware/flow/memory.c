/* What loads and stores do with addresses: in constant tables, in tracked variables and elsewhere.
 */
#include "formats/firmware/flow/solver.h"

#include <stdio.h>
#include <string.h>

/* No code or data lies this near to 0 unless the image says so, and a loop's pointer starts no
 * further than the second from its array. */
enum { SMALL_NUMBER = 256, LOOP_BIAS = 8 };

/* A larger table is not read, and may hold any function that tables do. */
enum { MOST_ROWS = 1 << 14, LONGEST_LABEL = 128 };

static ptrdiff_t tracked_at(const solver *solving, uint32_t address) {
    ptrdiff_t object = object_at(solving->read, address);
    return object >= 0 && solving->objects[object].is_tracked ? object : -1;
}

static bool is_constant_data(const program *read, uint32_t address) {
    uint32_t ignored = 0;
    return read_constant(read, address, 1, &ignored);
}

static bool is_outside(const program *read, uint32_t address) {
    return image_section_at(&read->image, address) == NULL &&
           image_section_at(&read->image, address - 1) == NULL &&
           image_label_at(&read->image, address) == NULL;
}

/* A ROM or a boot loader may have code and tables there. Small numbers and devices do not. */
static bool is_foreign_memory(const program *read, uint32_t address) {
    return address > UINT16_MAX && !read->target->is_device(address) && is_outside(read, address);
}

/* The start of an array, with the Thumb bit. */
static bool is_code_in_data(const program *read, uint32_t address) {
    const image_symbol *object = image_object_at(&read->image, address);
    return read->target->code_bit != 0 && object != NULL && object->address % 2 == 0 &&
           address == object->address + 1;
}

unsigned flags_of_constant(const solver *solving, uint32_t constant, bool is_address) {
    const program *read = solving->read;
    if (constant == 0) {
        return IS_NULL;
    }
    if (is_address && (function_pointed_to(read, constant) != NO_FUNCTION ||
                       tracked_at(solving, constant) >= 0)) {
        return 0;
    }
    if (is_address && is_constant_data(read, constant)) {
        const image_symbol *object = image_object_at(&read->image, constant);
        if (object != NULL ? holds_pointers(read, object->address, object->size)
                           : holds_pointers(read, constant, LOOP_BIAS)) {
            return 0;
        }
    }
    if (constant + SMALL_NUMBER < 2 * SMALL_NUMBER) {
        return IS_PLAIN;
    }
    if (is_foreign_memory(read, constant)) {
        return constant % 2 == read->target->code_bit ? IS_FOREIGN | IS_FOREIGN_DATA
                                                      : IS_FOREIGN_DATA;
    }
    return is_address && is_code_in_data(read, constant) ? IS_FOREIGN : IS_NO_FUNCTION;
}

static void add_word(solver *solving, uint32_t to, uint32_t word, bool is_sure) {
    unsigned flags = flags_of_constant(solving, word, true);
    if (flags == 0) {
        flow_add_pointer(solving, to, (pointer){.address = word});
    } else {
        flow_add_flags(solving, to, is_sure || flags == IS_NULL ? flags : IS_PLAIN);
    }
}

static uint32_t cell_at(solver *solving, uint32_t address) {
    address &= ~(uint32_t)(WORD - 1);
    ptrdiff_t known = hmgeti(solving->cells, address);
    if (known >= 0) {
        return solving->cells[known].value;
    }
    uint32_t cell = flow_add_vertex(solving);
    uint32_t word = 0;
    hmput(solving->cells, address, cell);
    image_read(&solving->read->image, address, WORD, &word);
    add_word(solving, cell, word, true);
    return cell;
}

void escape_pointer(solver *solving, pointer lost) {
    arrput(solving->to_escape, lost.address);
    if (lost.kind == POINTER_STEPPED) {
        arrput(solving->to_escape, lost.address + lost.indexes.stride);
    }
}

void escape_now(solver *solving, uint32_t address) {
    ptrdiff_t callee = address != 0 ? function_pointed_to(solving->read, address) : NO_FUNCTION;
    ptrdiff_t number = tracked_at(solving, address);
    if (callee != NO_FUNCTION && (solving->result.sets[callee] & ANY_ESCAPED) == 0) {
        solving->result.sets[callee] |= ANY_ESCAPED;
        call_from_anywhere(solving, (size_t)callee);
    }
    if (number < 0 || solving->objects[number].is_exposed) {
        return;
    }
    const image_symbol *object = &solving->read->image.objects[number];
    solving->objects[number].is_exposed = true;
    for (uint64_t offset = 0; offset < object->size && offset < (uint64_t)WORD * MOST_ROWS;
         offset += WORD) {
        uint32_t cell = cell_at(solving, object->address + (uint32_t)offset);
        flow_add_flags(solving, cell, ANY_ESCAPED);
        flow_add_link(solving, cell, (flow_link){.kind = LINK_ESCAPE});
    }
}

static uint32_t magnitude(uint32_t stride) {
    return (int32_t)stride < 0 ? -stride : stride;
}

/* Reads the words of a range that are a whole number of strides from the pointer. An index with no
 * known stride still leads to whole words. */
static void read_rows(solver *solving, uint32_t to, pointer place, address_range range,
                      bool is_sure) {
    uint32_t stride = magnitude(place.indexes.stride);
    uint32_t first = place.address + place.indexes.first;
    if (stride < WORD) {
        stride = 1;
        is_sure = false;
    }
    if (range.size / stride > MOST_ROWS) {
        flow_add_flags(solving, to, ANY_IN_TABLES);
        return;
    }
    int64_t phase = ((int64_t)(int32_t)(first - range.start) % stride + stride) % stride;
    for (uint64_t offset = (uint64_t)phase; offset + WORD <= range.size; offset += stride) {
        uint32_t address = range.start + (uint32_t)offset;
        uint32_t word = 0;
        if (stride == 1 && !holds_pointers(solving->read, address, 1)) {
            flow_add_flags(solving, to, IS_PLAIN);
        } else if (read_constant(solving->read, address, WORD, &word)) {
            add_word(solving, to, word, is_sure);
        }
    }
}

static address_range range_of(const image_symbol *object) {
    return (address_range){object->address, object->size};
}

/* A comparison has bounded the index, and all that it allows lies in one object. */
static bool read_bounded(solver *solving, uint32_t to, pointer place) {
    uint32_t first = place.address + place.indexes.first;
    uint64_t size = (uint64_t)(place.indexes.count - 1) * place.indexes.stride + WORD;
    const image_symbol *object = image_object_at(&solving->read->image, first);
    bool is_inside = object != NULL ? first - object->address + size <= object->size
                                    : place.indexes.count <= UINT8_MAX && size <= UINT16_MAX;
    if (place.indexes.count == 0 || !is_inside || !is_constant_data(solving->read, first)) {
        return false;
    }
    read_rows(solving, to, place, (address_range){first, (uint32_t)size}, object != NULL);
    return true;
}

/* The list from __NAME_start to __NAME_end, or from __start_NAME to __stop_NAME. Of several that
 * start at the address, the longest. */
static bool find_named_list(const firmware_image *image, uint32_t address, address_range *list) {
    static const char *const endings[] = {"end", "stop"};
    bool is_found = false;
    *list = (address_range){address, 0};
    for (size_t next = COUNT_UP_TO(image->labels, address);
         next-- > 0 && image->labels[next].address == address;) {
        const char *name = image->labels[next].name;
        const char *word = strstr(name, "start");
        for (size_t index = 0; word != NULL && index < 2; index++) {
            char other[LONGEST_LABEL];
            snprintf(other, sizeof other, "%.*s%s%s", (int)(word - name), name, endings[index],
                     word + strlen("start"));
            const image_symbol *end = image_find(image, other);
            if (end != NULL && end->address >= address) {
                is_found = true;
                list->size =
                    end->address - address > list->size ? end->address - address : list->size;
            }
        }
    }
    return is_found;
}

/* A linker's list, such as that of the constructors, starts at a label and may cross objects. If it
 * has no section of its own, its end is not known. */
static bool read_list(solver *solving, uint32_t to, pointer place) {
    const firmware_image *image = &solving->read->image;
    const image_section *section = image_section_at(image, place.address);
    size_t count = COUNT_UP_TO(image->labels, place.address);
    const image_symbol *object = image_object_at(image, place.address);
    uint32_t start =
        object != NULL ? object->address : place.address - magnitude(place.indexes.stride);
    if (section == NULL || count == 0 || image->labels[count - 1].address < start ||
        image->labels[count - 1].address < section->address) {
        return false;
    }
    read_rows(solving, to, place,
              (address_range){section->address, section->has_code ? 0 : section->size}, false);
    flow_add_flags(solving, to, section->has_code ? ANY_IN_TABLES : 0);
    return true;
}

/* gcc compiles b[i - 4] to the very code of a[i] if a lies 4 elements before b. So a constant
 * names its own object only if nothing else in the program does, and the objects after that one
 * may be meant if nothing names them. */
static void read_guessed(solver *solving, uint32_t to, ptrdiff_t number) {
    const image_symbol *objects = solving->read->image.objects;
    if (solving->objects[number].uses != 1 ||
        !holds_pointers(solving->read, objects[number].address, objects[number].size)) {
        flow_add_flags(solving, to, ANY_IN_TABLES);
    }
    while (++number < arrlen(objects) && solving->objects[number].uses == 0 &&
           objects[number].address - objects[number - 1].address <=
               objects[number - 1].size + LOOP_BIAS) {
        if (holds_pointers(solving->read, objects[number].address, objects[number].size)) {
            flow_add_flags(solving, to, ANY_IN_TABLES);
        }
    }
}

/* An empty list has the address of whatever follows it, which may be another table. */
static bool starts_table(const program *read, uint32_t address) {
    const image_symbol *object = image_object_at(&read->image, address);
    return holds_pointers(read, address,
                          object != NULL ? object->address + object->size - address : WORD);
}

static void read_table(solver *solving, uint32_t to, pointer place) {
    const program *read = solving->read;
    flow_add_flags(solving, to, IS_FROM_TABLE);
    if (read_bounded(solving, to, place)) {
        return;
    }
    address_range list;
    if (place.kind != POINTER_INDEXED && find_named_list(&read->image, place.address, &list) &&
        (list.size == 0 ? !starts_table(read, place.address)
                        : is_constant_data(read, list.start))) {
        read_rows(solving, to, place, list, false);
        return;
    }
    if (!is_constant_data(read, place.address)) {
        escape_pointer(solving, place);
        flow_add_flags(solving, to, ANY_ESCAPED);
        return;
    }
    ptrdiff_t number = object_at(read, place.address);
    if (read_list(solving, to, place)) {
        return;
    }
    if (number < 0) {
        flow_add_flags(solving, to, ANY_IN_TABLES);
        return;
    }
    read_rows(solving, to, place, range_of(&read->image.objects[number]),
              place.kind != POINTER_GUESSED || solving->objects[number].uses == 1);
    if (place.kind == POINTER_GUESSED) {
        read_guessed(solving, to, number);
    } else if (place.kind == POINTER_INDEXED && (int32_t)place.indexes.stride < 0) {
        flow_add_flags(solving, to, ANY_IN_TABLES); /* it may count down from an array's end */
    } else if (place.kind == POINTER_STEPPED) {
        const image_symbol *next =
            image_object_at(&read->image, place.address + place.indexes.stride);
        if (next != NULL && next != &read->image.objects[number]) {
            read_rows(solving, to, place, range_of(next), false);
        }
    }
}

void load_through(solver *solving, const flow_link *along, pointer place) {
    const program *read = solving->read;
    uint32_t word = 0;
    bool is_whole = along->size == WORD;
    if (place.kind != POINTER_EXACT && is_whole) {
        read_table(solving, along->other, place);
    } else if (place.kind != POINTER_EXACT) {
        escape_pointer(solving, place);
    } else if (tracked_at(solving, place.address) >= 0 && is_whole && place.address % WORD == 0) {
        flow_add_link(solving, cell_at(solving, place.address),
                      (flow_link){.kind = LINK_COPY, .other = along->other});
    } else if (tracked_at(solving, place.address) >= 0) {
        flow_add_link(solving, cell_at(solving, place.address), (flow_link){.kind = LINK_ESCAPE});
        flow_add_link(solving, cell_at(solving, place.address + along->size - 1),
                      (flow_link){.kind = LINK_ESCAPE});
        flow_add_flags(solving, along->other, ANY_ESCAPED);
    } else if (is_whole && read_constant(read, place.address, WORD, &word)) {
        add_word(solving, along->other, word, true);
    } else {
        flow_add_flags(solving, along->other,
                       is_foreign_memory(read, place.address) ? IS_FOREIGN_DATA : ANY_ESCAPED);
    }
}

void escape_stored(solver *solving, flow_link *store) {
    if (!store->has_escaped) {
        store->has_escaped = true;
        flow_add_link(solving, store->other,
                      (flow_link){.kind = LINK_ESCAPE, .is_kept = store->is_kept});
    }
}

void store_through(solver *solving, flow_link *along, pointer place) {
    if (place.kind != POINTER_EXACT || tracked_at(solving, place.address) < 0) {
        escape_stored(solving, along);
        if (place.kind != POINTER_EXACT) {
            escape_pointer(solving, place);
        }
    } else if (along->size == WORD && place.address % WORD == 0) {
        flow_add_link(solving, along->other,
                      (flow_link){.kind = LINK_PASS, .other = cell_at(solving, place.address)});
    } else {
        escape_stored(solving, along);
        flow_add_flags(solving, cell_at(solving, place.address), ANY_ESCAPED);
        flow_add_flags(solving, cell_at(solving, place.address + along->size - 1), ANY_ESCAPED);
    }
}

#include "formats/firmware/image.h"

#include "formats/text_file.h"
#include "support/inputs.h"

#include <errno.h>
#include <fcntl.h>
#include <stb/stb_ds.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool is_elf_file(const char *path) {
    struct stat status;
    char magic[SELFMAG] = {0};
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
        return false;
    }
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return false;
    }
    bool is_elf = read(descriptor, magic, SELFMAG) == SELFMAG && !memcmp(magic, ELFMAG, SELFMAG);
    close(descriptor);
    return is_elf;
}

/* The ARM ELF specification's mapping symbols: $t, $a or $d, perhaps followed by a dot and more. */
static char mapping_letter(const char *name) {
    bool is_mapping = name[0] == '$' && name[1] != '\0' && (name[2] == '\0' || name[2] == '.');
    return (char)(is_mapping ? name[1] : '\0');
}

static bool is_in_loaded_section(const firmware_image *image, const Elf32_Sym *symbol) {
    const Elf32_Shdr *header = elf32_getshdr(elf_getscn(image->elf, symbol->st_shndx));
    return header != NULL && (header->sh_flags & SHF_ALLOC) != 0 &&
           symbol->st_value - header->sh_addr < header->sh_size;
}

static void add_symbol(firmware_image *image, const Elf32_Sym *symbol, const char *name,
                       const char *file) {
    int type = ELF32_ST_TYPE(symbol->st_info);
    int binding = ELF32_ST_BIND(symbol->st_info);
    char letter = mapping_letter(name);
    if (letter != '\0') {
        if (is_in_loaded_section(image, symbol)) {
            arrput(image->marks, ((image_mark){symbol->st_value, letter == 't'}));
        }
    } else if (type == STT_FUNC || (type == STT_NOTYPE && binding != STB_LOCAL)) {
        image_symbol added = {.name = name,
                              .file = binding == STB_LOCAL ? file : NULL,
                              .address = symbol->st_value & ~(uint32_t)1,
                              .size = symbol->st_size,
                              .is_weak = binding == STB_WEAK,
                              .is_function = type == STT_FUNC};
        arrput(image->symbols, added);
    }
}

static bool read_symbols(firmware_image *image, const Elf_Data *data, size_t names,
                         text_place place) {
    const char *file = "";
    for (size_t index = 0; index < data->d_size / sizeof(Elf32_Sym); index++) {
        Elf32_Sym symbol;
        memcpy(&symbol, (const char *)data->d_buf + index * sizeof symbol, sizeof symbol);
        const char *name = elf_strptr(image->elf, names, symbol.st_name);
        if (name == NULL) {
            return fail_at(place, "the symbol table is damaged");
        }
        if (ELF32_ST_TYPE(symbol.st_info) == STT_FILE) {
            file = basename(name);
        } else if (symbol.st_shndx != SHN_UNDEF && *name != '\0') {
            add_symbol(image, &symbol, name, file);
        }
    }
    return true;
}

static bool read_sections(firmware_image *image, text_place place) {
    for (Elf_Scn *section = NULL; (section = elf_nextscn(image->elf, section)) != NULL;) {
        const Elf32_Shdr *header = elf32_getshdr(section);
        const Elf_Data *data = elf_getdata(section, NULL);
        if (header == NULL || (data == NULL && header->sh_size != 0)) {
            return fail_at(place, "a section is damaged: %s", elf_errmsg(-1));
        }
        if (header->sh_size == 0) {
            continue;
        }
        if (header->sh_type == SHT_PROGBITS && (header->sh_flags & SHF_ALLOC) != 0) {
            image_section added = {header->sh_addr, (uint32_t)data->d_size, data->d_buf};
            arrput(image->sections, added);
        } else if (header->sh_type == SHT_SYMTAB &&
                   !read_symbols(image, data, header->sh_link, place)) {
            return false;
        }
    }
    return true;
}

static int compare_addresses(uint32_t left, uint32_t right) {
    return (left > right) - (left < right);
}

/* Of two marks at one address, the one for data is that of an empty pool. */
static int compare_marks(const void *left, const void *right) {
    const image_mark *first = left;
    const image_mark *second = right;
    int order = compare_addresses(first->address, second->address);
    return order != 0 ? order : first->is_code - second->is_code;
}

/* At one address, the symbol that best describes the code comes last. */
static int compare_symbols(const void *left, const void *right) {
    const image_symbol *first = left;
    const image_symbol *second = right;
    int order = compare_addresses(first->address, second->address);
    order = order != 0 ? order : first->is_function - second->is_function;
    order = order != 0 ? order : compare_addresses(first->size, second->size);
    order = order != 0 ? order : second->is_weak - first->is_weak;
    return order != 0 ? order : strcmp(first->name, second->name);
}

/* Labels such as _end and _estack name no code. */
static void drop_labels_of_data(firmware_image *image) {
    size_t kept = 0;
    for (size_t index = 0; index < arrlenu(image->symbols); index++) {
        image_symbol symbol = image->symbols[index];
        if (symbol.is_function || image_is_code(image, symbol.address)) {
            image->symbols[kept++] = symbol;
        }
    }
    arrsetlen(image->symbols, kept);
}

bool image_open(firmware_image *image, const char *path) {
    text_place place = {path, 0};
    *image = (firmware_image){.descriptor = open(path, O_RDONLY | O_CLOEXEC)};
    if (image->descriptor < 0) {
        return fail_at(place, "%s", strerror(errno));
    }
    protect_open_file(image->descriptor, path);
    elf_version(EV_CURRENT);
    image->elf = elf_begin(image->descriptor, ELF_C_READ, NULL);
    const Elf32_Ehdr *header = elf32_getehdr(image->elf);
    if (header == NULL || header->e_machine != EM_ARM || header->e_ident[EI_DATA] != ELFDATA2LSB) {
        return fail_at(place, "this is not an ELF file for a little-endian Cortex-M");
    }
    if (header->e_type != ET_EXEC) {
        return fail_at(place, "this is not a linked program");
    }
    image->entry = header->e_entry & ~(uint32_t)1;
    if (!read_sections(image, place)) {
        return false;
    }
    if (arrlenu(image->marks) == 0 || arrlenu(image->symbols) == 0) {
        return fail_at(place, "the symbols are missing; give the file as it was before stripping");
    }
    qsort(image->marks, arrlenu(image->marks), sizeof *image->marks, compare_marks);
    qsort(image->symbols, arrlenu(image->symbols), sizeof *image->symbols, compare_symbols);
    drop_labels_of_data(image);
    bool has_thumb = false;
    for (size_t index = 0; index < arrlenu(image->marks); index++) {
        has_thumb |= image->marks[index].is_code;
    }
    return has_thumb || fail_at(place, "it holds no Thumb code, so it is not for a Cortex-M");
}

void image_close(firmware_image *image) {
    arrfree(image->sections);
    arrfree(image->symbols);
    arrfree(image->marks);
    elf_end(image->elf);
    if (image->descriptor >= 0) {
        close(image->descriptor);
    }
}

const uint8_t *image_bytes(const firmware_image *image, uint32_t address, uint32_t count) {
    for (size_t index = 0; index < arrlenu(image->sections); index++) {
        const image_section *section = &image->sections[index];
        uint32_t offset = address - section->address;
        if (offset < section->size && count <= section->size - offset) {
            return section->bytes + offset;
        }
    }
    return NULL;
}

bool image_word(const firmware_image *image, uint32_t address, uint32_t *word) {
    const uint8_t *bytes = image_bytes(image, address, 4);
    if (bytes != NULL) {
        *word = bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
    }
    return bytes != NULL;
}

/* How many of the sorted items, whose addresses lie `stride` bytes apart, are at or below it. */
static size_t count_up_to(const uint32_t *first, size_t count, size_t stride, uint32_t address) {
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (*(const uint32_t *)((const char *)first + middle * stride) <= address) {
            low = middle + 1;
        } else {
            count = middle;
        }
    }
    return low;
}

bool image_is_code(const firmware_image *image, uint32_t address) {
    size_t count =
        count_up_to(&image->marks->address, arrlenu(image->marks), sizeof(image_mark), address);
    return count > 0 && image->marks[count - 1].is_code && image_bytes(image, address, 2) != NULL;
}

static size_t symbols_up_to(const firmware_image *image, uint32_t address) {
    return count_up_to(&image->symbols->address, arrlenu(image->symbols), sizeof(image_symbol),
                       address);
}

const image_symbol *image_symbol_below(const firmware_image *image, uint32_t address) {
    size_t count = symbols_up_to(image, address);
    return count > 0 ? &image->symbols[count - 1] : NULL;
}

bool image_starts_function(const firmware_image *image, uint32_t address) {
    const image_symbol *symbol = image_symbol_below(image, address);
    return symbol != NULL && symbol->address == address && symbol->is_function;
}

uint32_t image_function_end(const firmware_image *image, uint32_t address) {
    const image_symbol *symbol = image_symbol_below(image, address);
    uint32_t end = UINT32_MAX - 1;
    if (symbol != NULL && address - symbol->address < symbol->size &&
        symbol->size < end - symbol->address) {
        return symbol->address + symbol->size;
    }
    for (size_t next = symbols_up_to(image, address); next < arrlenu(image->symbols); next++) {
        if (image->symbols[next].is_function) {
            return image->symbols[next].address;
        }
    }
    return end;
}

/* Fills a firmware_image from an ELF file. */
#include "formats/firmware/image.h"

#include "support/inputs.h"
#include "support/text_file.h"

#include <errno.h>
#include <fcntl.h>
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

static bool is_in_loaded_section(const firmware_image *image, const Elf32_Sym *symbol) {
    const Elf32_Shdr *header = elf32_getshdr(elf_getscn(image->elf, symbol->st_shndx));
    return header != NULL && (header->sh_flags & SHF_ALLOC) != 0 &&
           symbol->st_value - header->sh_addr < header->sh_size;
}

static void add_name(firmware_image *image, image_symbol symbol) {
    size_t length = strcspn(symbol.name, ".");
    const char *stem = symbol.name[length] == '\0'
                           ? symbol.name
                           : pool_copy_part(&image->names, symbol.name, length);
    if (symbol.file == NULL || image_find(image, stem) == NULL) {
        shput(image->by_name, stem, symbol);
    }
}

/* The mapping symbols $t, $a, $x and $d tell Thumb, Arm and RISC-V code from data. */
static void add_symbol(firmware_image *image, const Elf32_Sym *symbol, const char *name,
                       const char *file) {
    int type = ELF32_ST_TYPE(symbol->st_info);
    int binding = ELF32_ST_BIND(symbol->st_info);
    image_symbol added = {.address = type == STT_FUNC ? symbol->st_value & ~1U : symbol->st_value,
                          .size = symbol->st_size,
                          .name = name,
                          .file = binding == STB_LOCAL ? file : NULL,
                          .is_weak = binding == STB_WEAK,
                          .is_typed = type != STT_NOTYPE};
    if (name[0] == '$') {
        if (is_in_loaded_section(image, symbol)) {
            arrput(image->marks, ((image_mark){symbol->st_value, name[1] == 't'}));
        }
        return;
    }
    add_name(image, added);
    if (type == STT_FUNC) {
        arrput(image->functions, added);
    } else if (type == STT_OBJECT && added.size > 0 && is_in_loaded_section(image, symbol)) {
        arrput(image->objects, added);
    } else if (type == STT_NOTYPE && name[0] != '.' &&
               (symbol->st_shndx != SHN_ABS || strncmp(name, "_", 1) == 0) &&
               strncmp(name, "___", 3) != 0) { /* Zephyr's offsets into structures */
        arrput(image->labels, added);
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

/* The file's attributes start with the processor's name, architecture and profile, in that order.
 * Each is a byte for its tag, and then a string or a small number. */
static bool read_arm_attributes(firmware_image *image, const Elf_Data *data, text_place place) {
    enum { RAW_NAME = 4, NAME = 5, ARCHITECTURE = 6, PROFILE = 7, CONFORMANCE = 67 };
    static const char vendor[] = "aeabi";
    const uint8_t *bytes = data->d_buf;
    size_t at = 1 + WORD + sizeof vendor + 1 + WORD;
    if (at > data->d_size || memcmp(bytes + 1 + WORD, vendor, sizeof vendor) != 0) {
        return true;
    }
    while (at + 1 < data->d_size) {
        uint8_t tag = bytes[at++];
        if (tag == RAW_NAME || tag == NAME || tag == CONFORMANCE) {
            at += strnlen((const char *)bytes + at, data->d_size - at) + 1;
        } else if (tag == ARCHITECTURE) {
            image->arm_architecture = bytes[at++];
        } else {
            return tag != PROFILE || (bytes[at] != 'A' && bytes[at] != 'R') ||
                   fail_at(place, "it is for a Cortex-%c, not for a Cortex-M", bytes[at]);
        }
    }
    return true;
}

/* Zcmp's pushes have the encodings of the D extension's stores, and would pass for those. */
static bool check_riscv_attributes(const Elf_Data *data, text_place place) {
    return memmem(data->d_buf, data->d_size, "_zcm", strlen("_zcm")) == NULL ||
           fail_at(place, "it uses RISC-V's Zcmp or Zcmt extension, which strata cannot read");
}

/* The lists of constructors are marked writable for a loader that firmware does not have. */
static void add_section(firmware_image *image, const Elf32_Shdr *header, const Elf_Data *data) {
    size_t names = 0;
    elf_getshdrstrndx(image->elf, &names);
    const char *name = elf_strptr(image->elf, names, header->sh_name);
    bool is_list = header->sh_type == SHT_INIT_ARRAY || header->sh_type == SHT_FINI_ARRAY ||
                   header->sh_type == SHT_PREINIT_ARRAY;
    bool has_bytes = header->sh_type != SHT_NOBITS && data->d_size == header->sh_size;
    if ((header->sh_flags & SHF_TLS) != 0) {
        image->thread_local_bytes += header->sh_size;
        if (!has_bytes) {
            return; /* it takes no addresses */
        }
    }
    arrput(image->sections,
           ((image_section){.address = header->sh_addr,
                            .size = header->sh_size,
                            .name = name != NULL ? name : "",
                            .bytes = has_bytes ? data->d_buf : NULL,
                            .is_writable =
                                !has_bytes || ((header->sh_flags & SHF_WRITE) != 0 && !is_list),
                            .has_code = has_bytes && (header->sh_flags & SHF_EXECINSTR) != 0}));
}

static bool read_sections(firmware_image *image, text_place place) {
    bool is_good = true;
    for (Elf_Scn *section = NULL; is_good && (section = elf_nextscn(image->elf, section));) {
        const Elf32_Shdr *header = elf32_getshdr(section);
        bool is_loaded = header != NULL && (header->sh_flags & SHF_ALLOC) != 0;
        bool is_attributes =
            header != NULL && header->sh_type == SHT_ARM_ATTRIBUTES; /* or RISC-V's */
        if (header != NULL && (header->sh_size == 0 ||
                               !(is_loaded || is_attributes || header->sh_type == SHT_SYMTAB))) {
            continue;
        }
        const Elf_Data *data = elf_rawdata(section, NULL);
        if (header == NULL || data == NULL ||
            (data->d_buf == NULL && header->sh_type != SHT_NOBITS)) {
            return fail_at(place, "a section is damaged: %s", elf_errmsg(-1));
        }
        if (header->sh_type == SHT_SYMTAB) {
            is_good = read_symbols(image, data, header->sh_link, place);
        } else if (is_attributes) {
            is_good = image->machine == EM_ARM ? read_arm_attributes(image, data, place)
                                               : check_riscv_attributes(data, place);
        } else {
            add_section(image, header, data);
        }
    }
    return is_good;
}

/* Overlays would give one address two meanings. */
static bool check_sections(firmware_image *image, text_place place) {
    size_t kept = 0;
    SORT_BY_ADDRESS(image->sections);
    for (size_t index = 0; index < arrlenu(image->sections); index++) {
        image_section section = image->sections[index];
        image_section *last = kept > 0 ? &image->sections[kept - 1] : NULL;
        if (section.size > UINT32_MAX - section.address) {
            return fail_at(place, "the section %s runs past the last address", section.name);
        }
        if (last == NULL || section.address - last->address >= last->size) {
            image->sections[kept++] = section;
        } else if (section.bytes != NULL && last->bytes != NULL) {
            return fail_at(place, "the sections %s and %s overlap", last->name, section.name);
        } else if (section.bytes != NULL) {
            last->size = section.address - last->address;
            image->sections[kept++] = section;
        }
    }
    arrsetlen(image->sections, kept);
    return true;
}

static int compare_numbers(uint32_t left, uint32_t right) {
    return (left > right) - (left < right);
}

/* Of two marks at one address, the one for data is that of an empty pool. */
static int compare_marks(const void *left, const void *right) {
    const image_mark *first = left;
    const image_mark *second = right;
    int order = compare_numbers(first->address, second->address);
    return order != 0 ? order : first->is_code - second->is_code;
}

static int compare_symbols(const void *left, const void *right) {
    const image_symbol *first = left;
    const image_symbol *second = right;
    int order = compare_numbers(first->address, second->address);
    order = order != 0 ? order : first->is_typed - second->is_typed;
    order = order != 0 ? order : compare_numbers(first->size, second->size);
    order = order != 0 ? order : second->is_weak - first->is_weak;
    return order != 0 ? order : strcmp(first->name, second->name);
}

static void sort_symbols(image_symbol *symbols) {
    if (symbols != NULL) {
        qsort(symbols, arrlenu(symbols), sizeof *symbols, compare_symbols);
    }
}

/* Assembly often leaves its functions as bare global labels. So does a linker script with the end
 * of the code, but no function follows that label in its section. */
static bool labels_function(const firmware_image *image, const image_symbol *label, size_t typed) {
    if (label->file != NULL || !image_is_code(image, label->address) ||
        image_object_at(image, label->address) != NULL) {
        return false;
    }
    size_t below = count_up_to(image->functions, typed, sizeof *label, label->address);
    const image_symbol *last = below > 0 ? &image->functions[below - 1] : NULL;
    if (last != NULL && last->address != label->address &&
        label->address - last->address < last->size) {
        return false;
    }
    return image->machine == EM_ARM ||
           (below < typed && image_section_at(image, label->address) ==
                                 image_section_at(image, image->functions[below].address));
}

/* gcc for Arm gives a static variable with no initial value neither a type nor a size. It reaches
 * to the next symbol. */
static void size_bare_variables(firmware_image *image) {
    size_t sized = arrlenu(image->objects);
    size_t kept = 0;
    for (size_t index = 0; index < arrlenu(image->labels); index++) {
        image_symbol label = image->labels[index];
        const image_section *section = image_section_at(image, label.address);
        if (section == NULL || section->bytes != NULL || label.file == NULL ||
            *label.file == '\0' || label.name[0] == '_') {
            image->labels[kept++] = label;
            continue;
        }
        uint32_t end = section->address + section->size;
        size_t object = count_up_to(image->objects, sized, sizeof label, label.address);
        size_t next = index + 1;
        while (next < arrlenu(image->labels) && image->labels[next].address == label.address) {
            next++;
        }
        end = object < sized && image->objects[object].address < end
                  ? image->objects[object].address
                  : end;
        end = next < arrlenu(image->labels) && image->labels[next].address < end
                  ? image->labels[next].address
                  : end;
        label.size = end - label.address;
        arrput(image->objects, label);
    }
    if (kept < arrlenu(image->labels)) {
        arrsetlen(image->labels, kept);
        sort_symbols(image->objects);
    }
}

static void sort_out_symbols(firmware_image *image) {
    sort_symbols(image->functions);
    sort_symbols(image->objects);
    sort_symbols(image->labels);
    size_bare_variables(image);
    size_t typed = arrlenu(image->functions);
    for (size_t index = 0; index < typed; index++) { /* as for a function that is copied to RAM */
        image_section *section =
            (image_section *)image_section_at(image, image->functions[index].address);
        if (section != NULL) {
            section->has_code = section->bytes != NULL;
        }
    }
    for (size_t index = 0; index < arrlenu(image->labels); index++) {
        if (labels_function(image, &image->labels[index], typed)) {
            arrput(image->functions, image->labels[index]);
        }
    }
    sort_symbols(image->functions);
}

static bool check_symbols(firmware_image *image, text_place place) {
    if (image->by_name == NULL || (image->machine == EM_ARM && image->marks == NULL)) {
        return fail_at(place, "the symbols are missing; give the file as it was before stripping");
    }
    bool has_thumb = false;
    for (size_t index = 0; index < arrlenu(image->marks); index++) {
        has_thumb |= image->marks[index].is_code;
    }
    if (image->machine == EM_ARM && !has_thumb) {
        return fail_at(place, "it holds no Thumb code, so it is not for a Cortex-M");
    }
    if (image->marks != NULL) {
        qsort(image->marks, arrlenu(image->marks), sizeof *image->marks, compare_marks);
    }
    sort_out_symbols(image);
    return true;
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
    if (header == NULL || (header->e_machine != EM_ARM && header->e_machine != EM_RISCV) ||
        header->e_ident[EI_DATA] != ELFDATA2LSB) {
        return fail_at(place, "this is not an ELF file for a little-endian Cortex-M or RV32");
    }
    if (header->e_type != ET_EXEC) {
        return fail_at(place, "this is not a linked program");
    }
    image->machine = header->e_machine;
    image->entry = header->e_entry & ~(uint32_t)1;
    return read_sections(image, place) && check_sections(image, place) &&
           check_symbols(image, place);
}

void image_close(firmware_image *image) {
    arrfree(image->sections);
    arrfree(image->functions);
    arrfree(image->objects);
    arrfree(image->labels);
    arrfree(image->marks);
    shfree(image->by_name);
    pool_release(&image->names);
    elf_end(image->elf);
    if (image->descriptor >= 0) {
        close(image->descriptor);
    }
}

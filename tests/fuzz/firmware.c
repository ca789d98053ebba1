#include "tests/fuzz/firmware.h"

#include <elf.h>
#include <stddef.h>

/* The code is cut into `main`, two more functions and a constant table. */
enum { CODE = 0x1000, RAM = 0x2000, PARTS = 4 };
enum { TEXT = 1, BSS, SYMBOLS, NAMES, SECTIONS };

#define ALL_NAMES "\0main\0.bss\0$t\0$d"
enum { MAIN_NAME = 1, BSS_NAME = 6, THUMB_NAME = 11, DATA_NAME = 14 };

typedef struct header {
    Elf32_Ehdr file;
    Elf32_Shdr sections[SECTIONS];
    Elf32_Sym symbols[PARTS + 4];
    char names[20];
} header;

bool write_as_firmware(FILE *file, const uint8_t *bytes, size_t size, bool is_thumb) {
    uint32_t part = (uint32_t)size / PARTS / 4 * 4;
    header made = {
        .file = {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS32, ELFDATA2LSB,
                             EV_CURRENT},
                 .e_type = ET_EXEC,
                 .e_machine = is_thumb ? EM_ARM : EM_RISCV,
                 .e_version = EV_CURRENT,
                 .e_entry = CODE,
                 .e_shoff = offsetof(header, sections),
                 .e_ehsize = sizeof made.file,
                 .e_shentsize = sizeof(Elf32_Shdr),
                 .e_shnum = SECTIONS,
                 .e_shstrndx = NAMES},
        .sections = {[TEXT] = {0, SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR, CODE, sizeof made,
                               (uint32_t)size, 0, 0, 4, 0},
                     [BSS] = {BSS_NAME, SHT_NOBITS, SHF_ALLOC | SHF_WRITE, RAM, 0, 4, 0, 0, 4, 0},
                     [SYMBOLS] = {0, SHT_SYMTAB, 0, 0, offsetof(header, symbols),
                                  sizeof made.symbols, NAMES, 0, 4, sizeof(Elf32_Sym)},
                     [NAMES] = {0, SHT_STRTAB, 0, 0, offsetof(header, names), sizeof made.names, 0,
                                0, 1, 0}},
        .symbols = {[PARTS + 1] = {THUMB_NAME, CODE, 0, 0, 0, TEXT},
                    {DATA_NAME, CODE + (PARTS - 1) * part, 0, 0, 0, TEXT},
                    {MAIN_NAME + 1, RAM, 4, ELF32_ST_INFO(STB_GLOBAL, STT_OBJECT), 0, BSS}},
        .names = ALL_NAMES};
    for (uint32_t index = 0; index < PARTS; index++) {
        unsigned type = index + 1 < PARTS ? STT_FUNC : STT_OBJECT;
        made.symbols[index + 1] = (Elf32_Sym){
            MAIN_NAME + index, CODE + index * part, part, ELF32_ST_INFO(STB_GLOBAL, type), 0, TEXT};
    }
    return fwrite(&made, sizeof made, 1, file) == 1 && fwrite(bytes, 1, size, file) == size;
}

#include "lib/os/symbols.h"

#include "lib/os/memory.h"
#include "lib/os/range.h"

#include <link.h>
#include <string.h>
#include <sys/mman.h>

typedef struct {
    const void *inside;
    const char *name;
    const void *target;
} redirection;

static const ElfW(Phdr) * segment_around(const struct dl_phdr_info *library, const void *address) {
    for (size_t i = 0; i < library->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &library->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD &&
            (uintptr_t)address - library->dlpi_addr - segment->p_vaddr < segment->p_memsz) {
            return segment;
        }
    }
    return NULL;
}

/* The loader has usually added the library's address to the entry already. */
static void *dynamic_table(const struct dl_phdr_info *library, ElfW(Sxword) tag) {
    for (size_t i = 0; i < library->dlpi_phnum; i++) {
        if (library->dlpi_phdr[i].p_type != PT_DYNAMIC) {
            continue;
        }
        const ElfW(Dyn) *entry = (void *)(library->dlpi_addr + library->dlpi_phdr[i].p_vaddr);
        for (; entry->d_tag != DT_NULL; entry++) {
            if (entry->d_tag == tag) {
                ElfW(Addr) table = entry->d_un.d_ptr;
                return (void *)(table < library->dlpi_addr ? table + library->dlpi_addr : table);
            }
        }
    }
    return NULL;
}

static void set_address(const struct dl_phdr_info *library, ElfW(Sym) * symbol, const void *to) {
    ElfW(Word) flags = segment_around(library, symbol)->p_flags;
    int usual = PROT_READ | (flags & PF_W ? PROT_WRITE : 0) | (flags & PF_X ? PROT_EXEC : 0);
    char *page = align_down((char *)&symbol->st_value, strata_os_page_size());
    if (mprotect(page, 1, usual | PROT_WRITE) == 0) {
        symbol->st_value = (uintptr_t)to - library->dlpi_addr;
        mprotect(page, 1, usual);
    }
}

/* DT_GNU_HASH:  | buckets | first symbol | filter words | shift | filter... | buckets... |
 * chains... A chain has a word for each symbol, and the last one's is odd. */
static int redirect_in(struct dl_phdr_info *library, size_t size, void *context) {
    (void)size;
    const redirection *wanted = context;
    if (segment_around(library, wanted->inside) == NULL) {
        return 0;
    }
    const uint32_t *header = dynamic_table(library, DT_GNU_HASH);
    const char *names = dynamic_table(library, DT_STRTAB);
    ElfW(Sym) *symbols = dynamic_table(library, DT_SYMTAB);
    if (header == NULL || names == NULL || symbols == NULL) {
        return 1;
    }
    uint32_t hash = 5381;
    for (const char *letter = wanted->name; *letter != '\0'; letter++) {
        hash = hash * 33 + (unsigned char)*letter;
    }
    const uint32_t *buckets = header + 4 + header[2] * (sizeof(ElfW(Addr)) / sizeof *header);
    const uint32_t *chains = buckets + header[0];
    uint32_t index = buckets[hash % header[0]];
    for (bool is_over = index == 0; !is_over; is_over = chains[index++ - header[1]] % 2 == 1) {
        if (strcmp(names + symbols[index].st_name, wanted->name) == 0) {
            set_address(library, &symbols[index], wanted->target);
        }
    }
    return 1;
}

void strata_os_redirect_symbol(const void *inside, const char *name, const void *target) {
    dl_iterate_phdr(redirect_in, &(redirection){inside, name, target});
}

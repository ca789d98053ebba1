#include "lib/os/segments.h"

#include <link.h>

typedef struct segment_walk {
    strata_os_segment_visitor *visit;
    void *context;
} segment_walk;

/* The linker puts what becomes read-only after relocation at the start of a writable segment. */
static ElfW(Addr) writable_start(const struct dl_phdr_info *library, const ElfW(Phdr) * segment) {
    for (size_t i = 0; i < library->dlpi_phnum; i++) {
        const ElfW(Phdr) *other = &library->dlpi_phdr[i];
        if (other->p_type == PT_GNU_RELRO && other->p_vaddr == segment->p_vaddr) {
            return other->p_vaddr + other->p_memsz;
        }
    }
    return segment->p_vaddr;
}

static int visit_library(struct dl_phdr_info *library, size_t size, void *context) {
    (void)size;
    const segment_walk *walk = context;
    for (size_t i = 0; i < library->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &library->dlpi_phdr[i];
        if (segment->p_type != PT_LOAD || (segment->p_flags & PF_W) == 0) {
            continue;
        }
        char *start = (char *)(library->dlpi_addr + writable_start(library, segment));
        char *end = (char *)(library->dlpi_addr + segment->p_vaddr + segment->p_memsz);
        if (start < end) {
            walk->visit(library->dlpi_name, start, end, walk->context);
        }
    }
    return 0;
}

void strata_os_each_data_segment(strata_os_segment_visitor *visit, void *context) {
    dl_iterate_phdr(visit_library, &(segment_walk){visit, context});
}

typedef struct held_call {
    void (*run)(void *context);
    void *context;
} held_call;

static int run_held(struct dl_phdr_info *library, size_t size, void *context) {
    (void)library;
    (void)size;
    const held_call *call = context;
    call->run(call->context);
    return 1;
}

/* The loader holds its lock, which is recursive, around each call from dl_iterate_phdr. */
void strata_os_with_libraries_held(void (*run)(void *context), void *context) {
    dl_iterate_phdr(run_held, &(held_call){run, context});
}

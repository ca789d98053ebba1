#include "lib/malloc/profile/pprof.h"

#include "lib/malloc/profile/sites.h"

/* A site whose samples stand for less than a block has one all the same: pprof refuses bytes that
 * are in no block. */
static void write_total(dump_file *file, const site_total *total) {
    uint64_t bytes = total->bytes;
    uint64_t blocks = (total->block_parts + PARTS_PER_BLOCK / 2) / PARTS_PER_BLOCK;
    strata_os_dump_number(file, blocks == 0 && bytes > 0 ? 1 : blocks, 10);
    strata_os_dump_text(file, ": ");
    strata_os_dump_number(file, bytes, 10);
}

static void write_totals(dump_file *file, const site *origin) {
    write_total(file, &origin->live);
    strata_os_dump_text(file, " [");
    write_total(file, &origin->allocated);
    strata_os_dump_text(file, "] @");
}

static void write_heading(dump_file *file, const site *newest, uint64_t milliseconds) {
    site all = {0};
    for (const site *each = newest; each != NULL; each = each->older) {
        all.live.block_parts += each->live.block_parts;
        all.live.bytes += each->live.bytes;
        all.allocated.block_parts += each->allocated.block_parts;
        all.allocated.bytes += each->allocated.bytes;
    }
    strata_os_dump_text(file, "heap profile: ");
    write_totals(file, &all);
    strata_os_dump_text(file, " heapprofile\n# milliseconds: ");
    strata_os_dump_number(file, milliseconds, 10);
    strata_os_dump_text(file, "\n");
}

void strata_pprof_write(dump_file *file, uint64_t milliseconds) {
    const site *newest = strata_newest_site();
    write_heading(file, newest, milliseconds);
    for (const site *each = newest; each != NULL; each = each->older) {
        write_totals(file, each);
        for (size_t i = 0; i < each->depth; i++) {
            strata_os_dump_text(file, " 0x");
            strata_os_dump_number(file, each->frames[i], 16);
        }
        strata_os_dump_text(file, "\n");
    }
    strata_os_dump_text(file, "\nMAPPED_LIBRARIES:\n");
    strata_os_dump_mappings(file);
}

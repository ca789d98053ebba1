#include "checker/heap/paint.h"

#include "checker/client.h"

void inspect_paint(byte_range range, stack_id noticed, stack_id allocated) {
    const unsigned char *byte = (const unsigned char *)range.start;
    size_t length = range.end - range.start;
    if (length == 0 || (*byte == PAINT && memcmp(byte, byte + 1, length - 1) == 0)) {
        return;
    }
    while (*byte == PAINT && --length > 0) {
        byte++;
    }
    report_misuse(
        (checker_request){.kind = REQUEST_DAMAGE, .address = (uintptr_t)byte, .stack = noticed},
        allocated);
    paint(range);
}

void inspect_painted_parts(const span *own, arena_name arena, stack_id noticed) {
    painted_ranges parts = painted_parts(own, arena);
    inspect_paint(parts.before, noticed, own->only_record.allocated);
    inspect_paint(parts.inside, noticed, own->only_record.allocated);
    inspect_paint(parts.after, noticed, own->only_record.allocated);
}

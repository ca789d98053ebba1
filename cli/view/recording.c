#include "cli/view/recording.h"

#include "lib/internal/trace_format.h"

#include <stb/stb_ds.h>
#include <string.h>

static void append(recording *run, const uint8_t *bytes, size_t count) {
    if (count > 0) {
        memcpy(arraddnptr(run->bytes, count), bytes, count);
    }
}

bool recording_add(recording *run, const uint8_t *events, size_t count) {
    static const uint8_t cut[] = {TRACE_CUT, 0};
    size_t taken = 0;
    if (run->is_cut) {
        return false;
    }
    while (taken < count && run->events < RECORDING_MOST_EVENTS &&
           arrlenu(run->bytes) + taken < RECORDING_MOST_BYTES) {
        taken += TRACE_PREFIX_BYTES + events[taken + 1];
        run->events++;
    }
    append(run, events, taken < count ? taken : count);
    run->is_cut = taken < count;
    append(run, cut, run->is_cut ? sizeof cut : 0);
    return !run->is_cut;
}

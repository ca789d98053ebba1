/* The faults of pointers and of the heap. */
#include "pascal/runtime/heap/heap_kind.h"
#include "pascal/runtime/state.h"

#include <stdio.h>

pas_pointer pas_returned;

/* " on line N", while the dead object's tombstone stands. */
static pas_words disposal(pas_pointer pointer) {
    uint32_t site = pas_running.program->heap_kind->disposal_site(pointer);
    pas_words words = {""};
    if (site < pas_running.program->site_count) {
        snprintf(words.text, sizeof words.text, " on line %u", pas_position_of(site).line);
    }
    return words;
}

void pas_fault_pointer(pas_at at, pas_pointer pointer) {
    if (pointer == NULL) {
        pas_fault(at, "the pointer '%s' is nil, so it points to nothing", pas_subject(at).text);
    }
    pas_fault(at, "the pointer '%s' is dangling: its object was disposed%s", pas_subject(at).text,
              disposal(pointer).text);
}

void pas_fault_dispose(pas_at at, pas_pointer pointer) {
    if (pointer == NULL) {
        pas_fault(at, "cannot dispose '%s': it is nil", pas_subject(at).text);
    }
    if (!pas_running.program->heap_kind->is_live(pointer)) {
        pas_fault(at, "double dispose: the object of '%s' was already disposed%s",
                  pas_subject(at).text, disposal(pointer).text);
    }
    pas_fault(at, "cannot dispose '%s': its object is still in use by a var parameter or a 'with'",
              pas_subject(at).text);
}

void pas_fault_heap(pas_at at, uint64_t bytes) {
    uint64_t limit = pas_heap_limit();
    if (limit == 0) {
        pas_fault(at, "heap exhausted: the system is out of memory for an object of %s",
                  pas_show_bytes(bytes).text);
    }
    pas_fault(at, "heap exhausted: an object of %s does not fit in the --heap-size of %s",
              pas_show_bytes(bytes).text, pas_show_bytes(limit).text);
}

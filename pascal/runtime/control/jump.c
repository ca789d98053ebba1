/* Non-local goto. The label's routine is found as any non-local name is, by access links or the
 * display, and its record holds a landing. A jump unwinds to that: it runs the clean-ups of each
 * activation between, newest first, restores the stacks and the display, and longjmps. The routine
 * then goes to the label whose number was left in the landing. */
#include "pascal/runtime/control/jump.h"

#include "pascal/runtime/heap/heap.h"
#include "pascal/runtime/state.h"

#include <string.h>

enum { NO_LABEL = -1 };

/* Far from the numbers that a buffer might hold by chance. */
#define FIRST_SERIAL UINT64_C(0x5E7A3B1C00000000)

static uint64_t next_serial = FIRST_SERIAL;
static pas_jump_point *destination;
static int carried_value;

void pas_jump(pas_at at, pas_landing *landing, int64_t label) {
    pas_dropping_at = at;
    strata_unwind(&pas_control, &landing->mark);
    landing->label = label;
    _longjmp(landing->registers, 1);
}

/* Its address marks a jump point among the clean-ups. */
static void pass_point(void *landing) {
    (void)landing;
}

void pas_enter_jump_point(pas_jump_point *point, pas_landing *landing) {
    point->serial = 0;
    pas_enter_scope(&point->entry, pass_point, NULL, landing);
}

void pas_fill_jump_buffer(pas_jump_point *point, void *buffer) {
    point->serial = point->serial != 0 ? point->serial : next_serial++;
    memcpy(buffer, &point->serial, sizeof point->serial);
    PAS_TRACE(stored, buffer, sizeof point->serial);
}

void pas_long_jump(pas_at at, const void *buffer, int64_t value) {
    uint64_t serial = 0;
    memcpy(&serial, buffer, sizeof serial);
    if (serial < FIRST_SERIAL || serial >= next_serial) {
        pas_fault(at, "'%s' has nowhere to go: no setjmp has filled its buffer",
                  pas_subject(at).text);
    }
    for (strata_cleanup *each = pas_control.cleanups; each != NULL; each = each->previous) {
        if (each->drop == pass_point && ((pas_jump_point *)each)->serial == serial) {
            destination = (pas_jump_point *)each;
            carried_value = (int)value;
            pas_jump(at, each->object, NO_LABEL);
        }
    }
    pas_fault(at,
              "'%s' would go into a call that has ended%s: the routine that called setjmp must "
              "still be running",
              pas_subject(at).text, pas_control.task != NULL ? ", or that is not this task's" : "");
}

void pas_finish_long_jump(const pas_landing *landing) {
    if (landing->label == NO_LABEL) {
        _longjmp(destination->registers, carried_value);
    }
}

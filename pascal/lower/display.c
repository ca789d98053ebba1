/* The display (Dijkstra, 1960): an array whose entry d is the newest record of depth d that the
 * running routine can see. Any non-local variable is then one load away, where access links take
 * one for each level between.
 *
 *     on entry:   saved := display[depth];  display[depth] := the new record
 *     on return:  display[depth] := saved
 *
 * That suffices while each routine is called by its name, since the caller then sees all that the
 * callee does. A routine that is passed can be called from anywhere, and so rebuilds the entries
 * below its own from its access link. lib/frame has the operations; this file places them. */
#include "pascal/lower/lowering.h"

operand *display_entry(lowering *l, int depth) {
    return helper(l, SERVICE_display, l->plan->address_type, OPERANDS(integer_operand(l, depth)));
}

/* The old entry is saved in the record's header. */
void enter_display(lowering *l, operand *header) {
    if (l->plan->display_depth > 0) {
        operands entry = OPERANDS(header, integer_operand(l, l->routine->depth));
        serve(l, SERVICE_enter_display, NO_SITE, entry);
        defer(l, SERVICE_leave_display, NO_SITE, entry);
    }
}

/* Only the entries that the routine or its callees use are rebuilt: those from its `reach` up. */
void adopt_display(lowering *l) {
    const routine *own = l->routine;
    int entries = own->depth - l->planned->reach;
    if (l->plan->display_depth == 0 || !own->is_passed || entries == 0) {
        return;
    }
    slot *old_entries = add_slot(l->job, own, words_type(l->job, (uint64_t)entries));
    operand *saved = address_of(l, slot_operand(l, old_entries));
    operand *innermost = integer_operand(l, own->depth - 1);
    operand *outermost = integer_operand(l, l->planned->reach);
    serve(l, SERVICE_adopt_display, NO_SITE,
          OPERANDS(link_to_parent(l), innermost, outermost, saved));
    defer(l, SERVICE_restore_display, NO_SITE, OPERANDS(innermost, outermost, saved));
    count_links(l, entries - 1);
}

/* Reaching the records of enclosing routines, by access links or through the display. */
#include "pascal/lower/lowering.h"

static void count_links(lowering *l, int hops) {
    if (l->job->options->stats) {
        serve(l, SERVICE_count_links, NO_SITE, OPERANDS(integer_operand(l, hops)));
    }
}

/* The program's variables have fixed addresses, so no link to it is ever followed. */
operand *frame_of(lowering *l, const routine *owner) {
    type *address = l->plan->address_type;
    if (owner->parent == NULL) {
        return l->job->options->frames == FRAMES_NATIVE
                   ? nil_operand(l)
                   : global_address(l, "program_frame", address);
    }
    if (owner == l->routine) {
        return address_of(l, slot_operand(l, plan_of(l->job, owner)->header));
    }
    if (l->plan->display_depth > 0) {
        return helper(l, SERVICE_display, address, OPERANDS(integer_operand(l, owner->depth)));
    }
    operand *link = new_operand(l, OPERAND_LINK, address, NULL, NULL);
    link->integer = l->routine->depth - owner->depth;
    count_links(l, (int)link->integer);
    return link;
}

operand *record_of(lowering *l, const routine *owner) {
    operand *made = new_operand(l, OPERAND_RECORD, l->plan->address_type, NULL, NULL);
    made->routine = owner;
    made->left = owner != l->routine ? frame_of(l, owner) : NULL;
    return made;
}

operand *own_access_link(lowering *l) {
    operand *link = new_operand(l, OPERAND_LINK, l->plan->address_type, NULL, NULL);
    link->integer = 1;
    return link;
}

operand *link_for(lowering *l, const routine *callee) {
    if (l->routine->kind == ROUTINE_STARTER && callee->parent->parent != NULL) {
        return own_access_link(l);
    }
    return frame_of(l, callee->parent);
}

operand *routine_value(lowering *l, const routine *passed, type *of) {
    operand *made = new_operand(l, OPERAND_ROUTINE, of, NULL, NULL);
    made->routine = passed;
    made->left = link_for(l, passed);
    return made;
}

/* Unique pointers: single ownership, with move semantics.
 *
 * An object has one owner, so its life ends when that owner's does, with no count and no collector.
 * `a := b` moves the object, in this order:
 *
 *     t := b;  b := nil;      the source gives it up         lower_moved
 *     old := a;  a := t;      the target takes it            replace_owned
 *     release old             as the statement ends
 *
 * Releasing comes last because the source may lie inside the old object, as in `p := p^.next`. The
 * temporaries t and old are owners too, so nothing leaks if a goto cuts the statement short.
 * runtime/heap/drop.c releases an object and all that it owns. */
#include "pascal/lower/lowering.h"

/* Nil has no owner, and a function's result is in an owning temporary already. */
operand *lower_moved(lowering *l, const expression *node) {
    node = unwrap(node);
    if (node->kind == EXPRESSION_NIL || node->kind == EXPRESSION_CALL) {
        return lower_value(l, node);
    }
    operand *source = stable_place(l, lower_place(l, node, ACCESS_WRITE));
    operand *owner = structured_temporary(l, source->type);
    write_place(l, owner, source);
    write_place(l, source, nil_operand(l));
    return owner;
}

operand *disown(lowering *l, operand *value) {
    if (!value->type->holds_unique) {
        return value;
    }
    operand *taken = kept(l, value);
    write_place(l, value, nil_operand(l));
    return taken;
}

operand *replace_owned(lowering *l, operand *place, operand *value) {
    operand *old = structured_temporary(l, place->type);
    write_place(l, old, place);
    return disown(l, value);
}

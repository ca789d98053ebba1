/* Lowering of what Turbo Pascal adds.
 *
 * Invariants, for long strings and dynamic arrays (runtime/values/counted.h draws them).
 * OWNED:  each variable, element and temporary that holds one is in its reference count. A value
 * parameter that is never changed only borrows, and its caller retains it for the call if the
 *         callee could release the last other one.
 * LATE:   a text is a pure operand, an address and a length, which is read where it is used. So
 *         the parts of a sum are all worked out first, and then measured and copied. */
#ifndef PASCAL_LOWER_TURBO_H
#define PASCAL_LOWER_TURBO_H

#include "pascal/lower/lowering.h"

/* counted.c */
bool is_items(const operand *place);
operand *items_place(lowering *l, operand *counted, type *of);
operand *counted_length(lowering *l, operand *counted);
/* With the null that ends a string. */
operand *item_bytes(lowering *l, operand *items);
/* The elements of a string or an array; with `purpose` to write, those of no other string. */
operand *lower_items(lowering *l, const expression *node, access purpose);
operand *lower_item(lowering *l, const expression *node, access purpose);
/* A temporary that keeps a counted reference to the value until the statement ends. */
operand *retained(lowering *l, operand *value, type *of);
void store_counted(lowering *l, operand *place, operand *value);
/* Runs the action that retains, or drops, on all that a place holds. */
void apply_action(lowering *l, generated action, operand *place);
/* Leaves nil in the pointers of a temporary, and drops nothing. */
void forget(lowering *l, operand *temporary);
/* Stores what a service that takes over a counted variable's reference has given back. */
void replace_counted(lowering *l, operand *place, step *giving);

/* array.c */
void resize_array(lowering *l, operand *place, operand *length, span where);
operand *lower_array_value(lowering *l, const expression *node);
/* The place of an argument for an open array, with its count. */
operand *lower_open_array(lowering *l, const symbol *formal, const expression *actual,
                          bool call_follows);
void lower_resizing(lowering *l, const expression *call);
operand *lower_length(lowering *l, const expression *node);

/* text.c */
/* With `is_late`, the text stays good across calls and collections. */
operand *lower_text(lowering *l, const expression *node, bool is_late);
operand *text_length(lowering *l, operand *text);
/* A temporary of a string type, or an array of characters, that holds the text. */
operand *text_as(lowering *l, operand *text, type *of, span where);
operand *lower_wide_literal(lowering *l, const expression *node);
operand *lower_string(lowering *l, const expression *node);
operand *lower_text_relation(lowering *l, const expression *node);
operand *compare_texts(lowering *l, token_kind relation, operand *left, operand *right);
/* Returns false where the assignment needs nothing special. */
bool lower_text_assignment(lowering *l, const statement *node);
void lower_text_change(lowering *l, const expression *call);

/* integer.c */
/* What a variable of this type would hold of the value. */
operand *narrowed(lowering *l, operand *value, type *to);
operand *lower_bit_operation(lowering *l, const expression *node, operand *left, operand *right);
operand *unsigned_arithmetic(lowering *l, token_kind operation, operand *left, operand *right,
                             span where);
operand *signed_remainder(lowering *l, operand *left, operand *right, span where);
operand *convert_signedness(lowering *l, operand *value, const type *from, type *to, span where);

/* untyped.c */
void refuse_under_collector(lowering *l, span where, const char *what, const char *advice);
operand *retyped_place(lowering *l, operand *place, type *as);
operand *lower_cast(lowering *l, const expression *node);
operand *lower_cast_place(lowering *l, const expression *node, access purpose);
operand *lower_address(lowering *l, const expression *node);
operand *lower_pointer_operation(lowering *l, const expression *node, operand *left,
                                 operand *right);
void note_pointer_conversion(lowering *l, const type *from, const type *to, span where);
/* The variable behind an untyped parameter. Its last index may lie one past the end. */
operand *lower_untyped(lowering *l, const expression *node, access purpose);
/* An address, and how many bytes from there on are known to belong to its variable. */
operand *span_of(lowering *l, operand *place, span where);
/* A string constant as a pchar. */
operand *pointer_to_constant(lowering *l, operand *text);

/* external.c */
operand *lower_external(lowering *l, const expression *node);
/* Under {$I-}, makes the file operations up to the statement's end note failures and go on. */
void quieten_files(lowering *l);

/* list.c */
operand *lower_list(lowering *l, const expression *node);
void give_first_value(lowering *l, const symbol *variable);

/* turbo_file.c */
/* The text that `write` gives an item, less the spaces before it. */
operand *lower_formatted(lowering *l, const expression *item, operand **width);
void lower_turbo_transfer(lowering *l, const expression *node);

#endif

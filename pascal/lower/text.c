/* String expressions. Each is read as a text, and only a sum or a store copies characters. */
#include "pascal/lower/extent.h"

#include <stb/stb_ds.h>

static operand *text_helper(lowering *l, ir_service name, operands arguments) {
    return helper(l, name, l->plan->text_type, arguments);
}

operand *text_length(lowering *l, operand *text) {
    operand *length = helper(l, SERVICE_text_length, l->program->integer_type, OPERANDS(text));
    return with_range(l, length, (range){0, (int64_t)1 << 48});
}

static bool is_literal(const expression *node) {
    return (node->kind == EXPRESSION_STRING && !is_counted(node->type)) ||
           node->kind == EXPRESSION_ORDINAL;
}

static operand *literal_bytes(lowering *l, const expression *node, type *of) {
    operand *made = new_operand(l, OPERAND_STRING, of, NULL, NULL);
    bool is_character = node->kind == EXPRESSION_ORDINAL;
    char character = (char)node->integer;
    made->text = is_character ? arena_copy(&l->job->memory, &character, 1) : node->string;
    made->integer = is_character ? 1 : node->integer;
    return made;
}

static operand *capacity_of(lowering *l, const type *short_string) {
    return integer_operand(l, short_string->index->high);
}

static operand *text_in(lowering *l, operand *place) {
    const type *of = place->type;
    if (of->kind == TYPE_CHAR) {
        return text_helper(l, SERVICE_text_at,
                           OPERANDS(address_of(l, place), integer_operand(l, 1)));
    }
    if (of->kind == TYPE_POINTER) {
        return text_helper(l, is_counted(of) ? SERVICE_long_text : SERVICE_pointed_text,
                           OPERANDS(place));
    }
    if (of->is_short_string) {
        return text_helper(l, SERVICE_short_text, OPERANDS(address_of(l, place)));
    }
    /* Only an array from 0 ends at a null. */
    bool is_from_zero = of->is_open || (of->kind == TYPE_ARRAY && of->index->low == 0);
    return text_helper(l, is_from_zero ? SERVICE_array_text : SERVICE_text_at,
                       OPERANDS(address_of(l, place), element_count(l, of)));
}

static operand *lower_part(lowering *l, const expression *node, bool is_late) {
    const expression *first = node->list->next;
    operand *whole = lower_text(l, node->list, is_late || first->has_call || first->next->has_call);
    operand *start = stable(l, lower_value(l, first));
    return text_helper(l, SERVICE_slice,
                       OPERANDS(whole, start, stable(l, lower_value(l, first->next))));
}

static bool makes_string(const expression *node) {
    return node->kind == EXPRESSION_CAST && !node->converts && !node->retypes;
}

operand *lower_text(lowering *l, const expression *node, bool is_late) {
    if (is_literal(node)) {
        operand *bytes = literal_bytes(l, node, l->plan->address_type);
        return text_helper(l, SERVICE_text_at, OPERANDS(bytes, integer_operand(l, bytes->integer)));
    }
    if (makes_string(node) && is_any_string(node->type)) {
        operand *text = lower_text(l, node->left, is_late);
        return is_counted(node->type)
                   ? text
                   : text_helper(l, SERVICE_slice,
                                 OPERANDS(text, integer_operand(l, 1), capacity_of(l, node->type)));
    }
    if (node->kind == EXPRESSION_REQUIRED && node->symbol->required == REQUIRED_COPY) {
        return lower_part(l, node, is_late);
    }
    if (is_simple(node->type) && !(is_counted(node->type) && is_variable(node))) {
        operand *value = lower_value(l, node);
        operand *holder = structured_temporary(
            l, node->type->kind == TYPE_CHAR ? l->program->char_type : node->type);
        store(l, holder, value, node->where);
        return text_in(l, check_text(l, holder, node->where));
    }
    operand *place = check_text(l, locate_place(l, node, ACCESS_READ), node->where);
    return text_in(l, is_late ? stable_place(l, place) : place);
}

static bool is_sum(const expression *node) {
    return node->kind == EXPRESSION_BINARY && is_any_string(node->type);
}

/* The operands of a chain of `+`, last first. */
static const expression **summands(const expression *node) {
    const expression **found = NULL;
    for (; is_sum(node); node = node->left) {
        arrput(found, node->right);
    }
    arrput(found, node);
    return found;
}

static operands lower_summands(lowering *l, const expression **nodes, size_t count, bool is_late) {
    operands texts = {arena_allocate(&l->job->memory, count * sizeof(operand *)), (int)count};
    size_t last_call = 0;
    while (last_call < count && !nodes[last_call]->has_call) {
        last_call++;
    }
    for (size_t i = count; i-- > 0;) {
        texts.items[count - 1 - i] = lower_text(l, nodes[i], is_late || i > last_call);
    }
    return texts;
}

/* The length is set last, so a text may be the string that it is added to. */
static void append_short(lowering *l, operand *place, operand *length, operands texts) {
    operand *address = address_of(l, place);
    check_appending(l, place, length, texts);
    for (int i = 0; i < texts.count; i++) {
        length = ask(l, SERVICE_put_short, NO_SITE,
                     OPERANDS(address, length, capacity_of(l, place->type), texts.items[i]),
                     l->program->integer_type);
    }
    serve(l, SERVICE_end_short, NO_SITE, OPERANDS(address, length));
}

static void append_long(lowering *l, operand *place, operands texts, span where) {
    operand *added = integer_operand(l, 0);
    for (int i = 0; i < texts.count; i++) {
        added = stable(l, compute(l, TOKEN_PLUS, text_length(l, texts.items[i]), added));
    }
    replace_counted(l, place,
                    serve(l, SERVICE_extend, add_site(l, where, NULL),
                          OPERANDS(place, object_type(l, l->program->char_type), added)));
    operand *string = define_temporary(l, l->program->nil_type, place);
    operand *length = counted_length(l, string);
    for (int i = 0; i < texts.count; i++) {
        length = ask(l, SERVICE_put_long, NO_SITE, OPERANDS(string, length, texts.items[i]),
                     l->program->integer_type);
    }
    serve(l, SERVICE_end_long, NO_SITE, OPERANDS(string, length));
}

static operand *join(lowering *l, operands texts, type *of, span where) {
    operand *made = structured_temporary(l, of);
    if (of->is_short_string) {
        append_short(l, made, integer_operand(l, 0), texts);
    } else if (is_counted(of)) {
        append_long(l, made, texts, where);
    } else {
        serve(l, SERVICE_pad_array, NO_SITE,
              OPERANDS(address_of(l, made), texts.items[0], element_count(l, of)));
    }
    return made;
}

operand *text_as(lowering *l, operand *text, type *of, span where) {
    return join(l, OPERANDS(text), of, where);
}

static bool may_move(const lowering *l, const type *made) {
    return l->plan->is_collected && is_counted(made);
}

static operand *lower_literal(lowering *l, const expression *node, type *of) {
    if (node->kind == EXPRESSION_STRING && node->integer == 0 && is_counted(of)) {
        return nil_operand(l);
    }
    operand *bytes = literal_bytes(l, node, is_counted(of) ? of : l->plan->address_type);
    return define_temporary(l, l->program->nil_type,
                            is_counted(of) ? bytes : pointer_to_constant(l, bytes));
}

operand *lower_wide_literal(lowering *l, const expression *node) {
    if (node->unit_count == 0) {
        return nil_operand(l);
    }
    operand *made = new_operand(l, OPERAND_STRING, node->type, NULL, NULL);
    made->text = (const char *)node->units;
    made->integer = node->unit_count * (int64_t)sizeof *node->units;
    return define_temporary(l, l->program->nil_type, made);
}

/* An array of wide characters takes the string's bytes as an array of characters would. */
static operand *lower_wide_array(lowering *l, const expression *node) {
    operand *string = copy_of(l, lower_value(l, node->left), node->left->type);
    operand *made = structured_temporary(l, node->type);
    serve(l, SERVICE_pad_array, NO_SITE,
          OPERANDS(address_of(l, made), text_helper(l, SERVICE_wide_bytes, OPERANDS(string)),
                   size_operand(l, node->type)));
    return made;
}

/* A sum, a copy, the text of `str`, or a conversion. */
operand *lower_string(lowering *l, const expression *node) {
    type *of = node->type;
    if (of->element->is_wide_char) {
        return lower_wide_array(l, node);
    }
    if (makes_string(node) && of->kind == TYPE_POINTER && is_literal(node->left)) {
        return lower_literal(l, node->left, of);
    }
    if (node->kind == EXPRESSION_REQUIRED && node->symbol->required == REQUIRED_STR) {
        operand *width = NULL;
        operand *text = lower_formatted(l, node->list, &width);
        text = ask(l, SERVICE_padded, NO_SITE, OPERANDS(text, width), l->plan->text_type);
        return text_as(l, text, of, node->where);
    }
    const expression **nodes =
        summands(makes_string(node) && !is_sum(node->left) ? node->left : node);
    operands texts = lower_summands(l, nodes, arrlenu(nodes), may_move(l, of));
    arrfree(nodes);
    return join(l, texts, of, node->where);
}

operand *compare_texts(lowering *l, token_kind relation, operand *left, operand *right) {
    bool is_equality = relation == TOKEN_EQUAL || relation == TOKEN_NOT_EQUAL;
    operand *order = helper(l, is_equality ? SERVICE_texts_differ : SERVICE_compare_texts,
                            l->program->integer_type, OPERANDS(left, right));
    return compare(l, relation, order, integer_operand(l, 0));
}

operand *lower_text_relation(lowering *l, const expression *node) {
    operand *left = lower_text(l, node->left, node->right->has_call);
    return compare_texts(l, node->operation, left, lower_text(l, node->right, false));
}

/* `s := s + ...` adds to `s` where it is. */
static bool lower_appending(lowering *l, const expression *target, const expression *sum) {
    const expression **nodes = summands(sum);
    bool appends = is_sum(sum) && (remembered_place(l, target) != NULL || !target->has_call) &&
                   is_same_variable(target, arrlast(nodes));
    if (appends) {
        operands texts = lower_summands(l, nodes, arrlenu(nodes) - 1, may_move(l, target->type));
        operand *place = check_text(l, locate_place(l, target, ACCESS_WRITE), target->where);
        if (is_counted(target->type)) {
            append_long(l, l->plan->is_collected ? stable_place(l, place) : place, texts,
                        sum->where);
        } else {
            append_short(l, place, text_length(l, text_in(l, place)), texts);
        }
    }
    arrfree(nodes);
    return appends;
}

bool lower_text_assignment(lowering *l, const statement *node) {
    const expression *target = node->target;
    if (!is_any_string(target->type)) {
        return false;
    }
    const expression *value = node->value;
    bool is_cut = makes_string(value) && target->type->is_short_string;
    if (lower_appending(l, target, is_cut ? value->left : value)) {
        return true;
    }
    if (is_counted(target->type)) {
        return false;
    }
    operand *text = lower_text(l, is_cut ? value->left : value, target->has_call);
    append_short(l, locate_place(l, target, ACCESS_WRITE), integer_operand(l, 0), OPERANDS(text));
    return true;
}

static void lower_insert(lowering *l, const expression *call) {
    const expression *variable = call->list->next;
    operand *added = lower_text(l, call->list, true);
    operand *index = stable(l, lower_value(l, variable->next));
    operand *place = stable_place(l, lower_place(l, variable, ACCESS_WRITE));
    operand *old = text_in(l, place);
    operand *one = integer_operand(l, 1);
    operand *before =
        text_helper(l, SERVICE_slice, OPERANDS(old, one, compute(l, TOKEN_MINUS, index, one)));
    operand *after =
        text_helper(l, SERVICE_slice, OPERANDS(old, index, integer_operand(l, INT64_MAX)));
    store(l, place, join(l, OPERANDS(before, added, after), variable->type, call->where),
          call->where);
}

/* insert on any string; setlength and delete on a short one. */
void lower_text_change(lowering *l, const expression *call) {
    if (call->symbol->required == REQUIRED_INSERT) {
        lower_insert(l, call);
        return;
    }
    const expression *numbers = call->list->next;
    operand *first = stable(l, lower_value(l, numbers));
    operand *count = numbers->next != NULL ? stable(l, lower_value(l, numbers->next)) : NULL;
    operand *place = lower_place(l, call->list, ACCESS_WRITE);
    operand *address = address_of(l, place);
    operand *length = count != NULL ? ask(l, SERVICE_delete_short, NO_SITE,
                                          OPERANDS(address, first, count), l->program->integer_type)
                                    : helper(l, SERVICE_clamp, l->program->integer_type,
                                             OPERANDS(first, capacity_of(l, place->type)));
    serve(l, SERVICE_end_short, NO_SITE, OPERANDS(address, length));
}

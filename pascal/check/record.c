/* Record types and their variants. */
#include "pascal/check/checker.h"

typedef struct record_builder {
    type *record;
    field **next_in_record;
} record_builder;

field *find_field(checker *c, const type *record, const name *wanted) {
    field_key key = {record, wanted};
    return hmget(c->fields, key);
}

static field *add_field(checker *c, record_builder *builder, const identifier *id, type *of,
                        variant *within) {
    type *record = builder->record;
    if (find_field(c, record, id->name) != NULL) {
        report(c->job, id->where, "this record already has a field '%s'",
               spelling(c->job, id->where));
    }
    field *made = NEW(&c->job->memory, field);
    made->number = ++c->job->field_count;
    made->identifier = *id;
    made->type = of;
    made->variant = within;
    field_key key = {record, id->name};
    hmput(c->fields, key, made);
    *builder->next_in_record = made;
    builder->next_in_record = &made->next_in_record;
    include_part(record, of);
    return made;
}

static field_list check_fields(checker *c, record_builder *builder, const fields_node *node,
                               variant *within);

/* ISO 7185 asks that the variants list each value of the tag's type, and no other. */
static void check_coverage(checker *c, const variant_part *part, span where, size_t listed) {
    const type *tag = part->tag_type;
    FOR_EACH(each, part->variants) {
        FOR_EACH(constant, each->constants) {
            if (constant->integer < tag->low || constant->integer > tag->high) {
                report(c->job, constant->where, "%s is no value of the tag's type, %s",
                       spelling(c->job, constant->where), describe_type(c->job, tag));
                return;
            }
        }
    }
    if (listed - 1 != (uint64_t)tag->high - (uint64_t)tag->low) {
        report(c->job, where, "ISO 7185 needs a variant for every value of %s",
               describe_type(c->job, tag));
    }
}

static void check_variants(checker *c, record_builder *builder, const fields_node *node,
                           variant_part *part) {
    int errors = c->job->errors;
    case_span *seen = NULL;
    variant **link = &part->variants;
    int count = 0;
    FOR_EACH(each, node->variants) {
        variant *made = NEW(&c->job->memory, variant);
        made->part = part;
        made->number = ++count;
        made->constants = each->constants;
        check_case_constants(c, each->constants, part->tag_type, &seen);
        made->fields = check_fields(c, builder, each->fields, made);
        *link = made;
        link = &made->next;
    }
    uint64_t listed = finish_case_constants(c, seen);
    if (c->strict && errors == c->job->errors && part->tag_type->kind != TYPE_ERROR) {
        check_coverage(c, part, node->tag_type->where, listed);
    }
}

static bool holds_only_addresses(const type *of) {
    for (const field *each = of->all_fields; each != NULL; each = each->next_in_record) {
        if (!holds_only_addresses(each->type)) {
            return false;
        }
    }
    return is_array(of) ? holds_only_addresses(of->element)
                        : !needs_drop(of) &&
                              (of->pointer == POINTER_PLAIN || of->pointer == POINTER_CLOSURE);
}

/* A variant part with no tag field is how programs see a pointer as something else. In ISO Pascal,
 * where such parts are common for other ends, each variant must be just one word. The plan then
 * decides whether the heap allows it. */
static bool may_pun(checker *c, const variant_part *part) {

    if (part->tag != NULL || c->strict || c->module->is_library) {
        return false;
    }
    FOR_EACH(each, is_turbo(c->job) ? NULL : part->variants) {
        const field *only = each->fields.fields;
        if (only == NULL || only->next != NULL || each->fields.part != NULL ||
            (only->type->kind != TYPE_POINTER && only->type != c->program->integer_type)) {
            return false;
        }
    }
    return true;
}

static void pun_pointers(checker *c, const variant_part *part) {
    FOR_EACH(each, part->variants) {
        FOR_EACH(member, each->fields.fields) {
            member->may_be_punned =
                member->type->holds_pointer && holds_only_addresses(member->type);
            if (member->may_be_punned && c->program->first_pun == NULL) {
                c->program->first_pun = member;
            }
        }
    }
}

static field_list check_fields(checker *c, record_builder *builder, const fields_node *node,
                               variant *within) {
    field_list list = {NULL, NULL};
    field **link = &list.fields;
    FOR_EACH(section, node->fixed) {
        type *of = check_type(c, section->type);
        FOR_EACH(id, section->names) {
            *link = add_field(c, builder, id, of, within);
            link = &(*link)->next;
        }
    }
    if (node->tag_type == NULL) {
        return list;
    }
    list.part = NEW(&c->job->memory, variant_part);
    list.part->number = ++c->job->type_count;
    list.part->enclosing = within;
    type *tag_type = node->tag_denoter != NULL ? check_type(c, node->tag_denoter)
                                               : check_type_name(c, node->tag_type);
    list.part->tag_type =
        require_ordinal_type(c, tag_type, node->tag_type->where, "a variant's tag");
    if (node->tag != NULL) {
        *link = list.part->tag = add_field(c, builder, node->tag, list.part->tag_type, within);
        list.part->tag->selects = list.part;
    }
    check_variants(c, builder, node, list.part);
    if (may_pun(c, list.part)) {
        pun_pointers(c, list.part);
    }
    return list;
}

/* In ISO 7185 a field's name hides any other meaning throughout its record. */
static void check_hidden_names(checker *c, const type *record, size_t first_use) {
    for (size_t i = first_use; i < arrlenu(c->type_uses); i++) {
        const identifier *use = c->type_uses[i];
        if (find_field(c, record, use->name) != NULL) {
            report(c->job, use->where, "in this record '%s' names a field, which hides the other",
                   spelling(c->job, use->where));
        }
    }
}

type *check_record(checker *c, const type_node *node) {
    type *record = new_type(c->job, TYPE_RECORD, node->where);
    record->packed = node->packed;
    record->is_bitpacked = node->bitpacked;
    record->packing = node->packing;
    record_builder builder = {record, &record->all_fields};
    size_t first_use = arrlenu(c->type_uses);
    c->open_records++;
    record->fields = check_fields(c, &builder, node->fields, NULL);
    c->open_records--;
    if (c->strict) {
        check_hidden_names(c, record, first_use);
    }
    return record;
}

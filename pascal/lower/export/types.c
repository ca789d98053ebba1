/* Pascal's types, as the IR's. */
#include "pascal/lower/export/exporter.h"

#include "pascal/runtime/values/stored.h"

#include <stb/stb_ds.h>
#include <string.h>

static ir_type *scalar(exporter *x, ir_type_kind kind, uint64_t bytes) {
    return ir_new_type(x->ir, kind, NULL,
                       (strata_extent){bytes, bytes < sizeof(int64_t) ? bytes : sizeof(int64_t)});
}

static ir_type *sized_runtime_type(exporter *x, const char *name, ir_class of,
                                   strata_extent extent) {
    ir_type *made = ir_runtime_type(x->ir, name, of);
    made->extent = extent;
    return made;
}

static void make_routine_types(exporter *x) {
    ir_program *p = x->ir;
    bool has_scope = x->job->options->dynamic_scope;
    x->basic.link = ir_address_type(p, ir_runtime_type(p, "strata_frame", CLASS_STRUCTURE));
    x->basic.routine = sized_runtime_type(
        x, has_scope ? "strata_thunk" : "strata_routine", CLASS_ROUTINE,
        (strata_extent){has_scope ? sizeof(strata_thunk) : sizeof(strata_routine), sizeof(void *)});
    x->code = ir_new_member(p, "code", x->basic.address, offsetof(strata_routine, code));
    x->access = ir_new_member(p, "access", x->basic.link, offsetof(strata_routine, access));
    x->outer_link = ir_new_member(p, "access", x->basic.link, offsetof(strata_frame, access));
}

void make_basic_types(exporter *x) {
    for (uint64_t bytes = 1; bytes <= sizeof(int64_t); bytes *= 2) {
        x->basic.integers[false][bytes] = scalar(x, IR_TYPE_INTEGER, bytes);
        x->basic.integers[true][bytes] = scalar(x, IR_TYPE_INTEGER, bytes);
        x->basic.integers[true][bytes]->is_signed = true;
    }
    x->basic.integer = x->basic.integers[true][sizeof(int64_t)];
    x->ir->truth_type = x->basic.boolean = x->basic.integers[false][1];
    x->basic.single = scalar(x, IR_TYPE_REAL, sizeof(float));
    x->basic.real = scalar(x, IR_TYPE_REAL, sizeof(double));
    x->basic.extended = scalar(x, IR_TYPE_REAL, sizeof(pas_extended));
    x->basic.stored_extended = sized_runtime_type(x, "pas_stored_extended", CLASS_STRUCTURE,
                                                  (strata_extent){sizeof(pas_stored_extended), 1});
    x->basic.real48 =
        sized_runtime_type(x, "pas_real48", CLASS_REAL48, (strata_extent){sizeof(pas_real48), 1});
    x->basic.pointer = scalar(x, IR_TYPE_POINTER, sizeof(void *));
    x->basic.fixed_pointer = scalar(x, IR_TYPE_POINTER, sizeof(void *));
    x->basic.fixed_pointer->is_fixed = true;
    x->basic.nothing = ir_new_type(x->ir, IR_TYPE_VOID, NULL, (strata_extent){0, 1});
    x->basic.address = ir_address_type(x->ir, x->basic.nothing);
    x->basic.byte = sized_runtime_type(x, "char", CLASS_INT, (strata_extent){1, 1});
    make_routine_types(x);
}

ir_type *real_type(exporter *x, const type *real) {
    return real->real_bytes == sizeof(float) ? x->basic.single
           : is_extended(real)               ? x->basic.extended
                                             : x->basic.real;
}

/* A structure or a union, while its members are being added. */
typedef struct group {
    ir_type *type;
    ir_member **next;
} group;

static group open_group(ir_type *of) {
    return (group){of, &of->members};
}

static void add_member(group *to, ir_member *added) {
    *to->next = added;
    to->next = &added->next;
    uint64_t alignment = added->type->extent.alignment;
    if (to->type->name == NULL && alignment > to->type->extent.alignment) {
        to->type->extent.alignment = alignment;
    }
}

/* A bitpacked field with no address is no member; it lies in the padding. */
static void add_field(exporter *x, group *to, const field *added) {
    const field_shape *placed = field_shape_of(x->job, added);
    if (placed->bits == 0) {
        ir_member *made =
            ir_new_member(x->ir, field_name(x, added), stored_type(x, added->type), placed->offset);
        hmput(x->members, added, made);
        add_member(to, made);
    }
}

static void add_variant_part(exporter *x, group *to, const variant_part *part) {
    const variants_shape *shared = variants_shape_of(x->job, part);
    if (shared->selector != NULL) {
        add_field(x, to, shared->selector);
    }
    if (part->variants == NULL) {
        return;
    }
    strata_extent area = {shared->size, 1};
    group variants = open_group(ir_new_type(x->ir, IR_TYPE_UNION, NULL, area));
    FOR_EACH(each, part->variants) {
        group fields = open_group(ir_new_type(x->ir, IR_TYPE_STRUCT, NULL, area));
        FOR_EACH(member, each->fields.fields) {
            if (!lies_apart(x->job, member)) {
                add_field(x, &fields, member);
            }
        }
        if (each->fields.part != NULL) {
            add_variant_part(x, &fields, each->fields.part);
        }
        add_member(&variants, ir_new_member(x->ir, NULL, fields.type, shared->offset));
    }
    add_member(to, ir_new_member(x->ir, NULL, variants.type, shared->offset));
}

static void add_fields(exporter *x, ir_type *made, const type *record) {
    group fields = open_group(made);
    for (const field *member = record->all_fields; member; member = member->next_in_record) {
        if (lies_apart(x->job, member)) {
            add_field(x, &fields, member);
        }
    }
    if (record->fields.part != NULL) {
        add_variant_part(x, &fields, record->fields.part);
    }
}

static ir_type *export_structure(exporter *x, const type *of) {
    bool is_bytes = of->kind == TYPE_SET || known_shape(x->job, of)->element_bits != 0;
    ir_type_kind kind = is_bytes                 ? IR_TYPE_BYTES
                        : of->kind == TYPE_ARRAY ? IR_TYPE_ARRAY
                                                 : IR_TYPE_STRUCT;
    ir_type *made = ir_new_type(x->ir, kind, type_name(x, of), known_shape(x->job, of)->extent);
    if (kind == IR_TYPE_STRUCT) {
        add_fields(x, made, of);
    } else if (kind == IR_TYPE_ARRAY) {
        uint64_t each = known_shape(x->job, of->element)->extent.size;
        made->element = stored_type(x, of->element);
        made->count = each != 0 ? made->extent.size / each : 1;
    }
    ir_add_type(x->ir, made);
    return made;
}

static ir_type *export_runtime_type(exporter *x, const type *of) {
    if (of == x->plan->address_type) {
        return x->basic.address;
    }
    ir_class value_class = of == x->plan->text_type  ? CLASS_TEXT
                           : of == x->plan->tag_type ? CLASS_INT
                                                     : CLASS_STRUCTURE;
    return sized_runtime_type(x, of->name, value_class, known_shape(x->job, of)->extent);
}

static ir_type *make_type(exporter *x, const type *of) {
    switch (of->kind) {
    case TYPE_REAL:
        return of->real_format == REAL_SIX_BYTES ? x->basic.real48
               : is_fixed_point(of)              ? x->basic.integer
                                                 : real_type(x, of);
    case TYPE_POINTER:
        return is_counted(of) ? x->basic.fixed_pointer : x->basic.pointer;
    case TYPE_FILE:
        return sized_runtime_type(x, "pas_file", CLASS_STRUCTURE, known_shape(x->job, of)->extent);
    case TYPE_ROUTINE:
        return x->basic.routine;
    case TYPE_CONFORMANT:
        return x->basic.nothing;
    case TYPE_RUNTIME:
        return export_runtime_type(x, of);
    case TYPE_SET:
    case TYPE_ARRAY:
    case TYPE_RECORD:
        return export_structure(x, of);
    default:
        return x->basic.integers[known_shape(x->job, of)->representable.low != 0]
                                [known_shape(x->job, of)->extent.size];
    }
}

ir_type *export_type(exporter *x, const type *of) {
    exported_type *known = &x->types[of->number];
    if (known->type == NULL) {
        known->type = make_type(x, of);
    }
    return known->type;
}

ir_type *stored_type(exporter *x, const type *of) {
    return is_extended(of) ? x->basic.stored_extended : export_type(x, of);
}

ir_member *export_field(exporter *x, const field *member) {
    return hmget(x->members, member);
}

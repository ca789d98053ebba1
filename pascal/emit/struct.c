/* Sets, arrays and records, as C structs. Where C's own rules give the planned layout, they are
 * left to do so. In a program with any other layout, each struct is packed and has its padding
 * written out. Either way, the C compiler is made to confirm the size and the offsets. */
#include "pascal/emit/writer.h"

#include <inttypes.h>

static void indent(writer *w) {
    print(w, "%*s", 4 * w->indent, "");
}

static void open_group(writer *w, const char *word) {
    indent(w);
    print(w, "%s %s{\n", word, w->is_unaligned ? "PAS_PACKED " : "");
    w->indent++;
}

static void close_group(writer *w) {
    w->indent--;
    indent(w);
    put(w, "};\n");
}

/* `end` is the offset that the members so far reach. Bitpacked fields lie in the padding. */
static void pad_to(writer *w, uint64_t *end, uint64_t offset) {
    if (w->is_unaligned && *end < offset) {
        indent(w);
        print(w, "char Padding%d[%" PRIu64 "];\n", ++w->jumps, offset - *end);
    }
    *end = offset;
}

static void emit_field(writer *w, const field *member, uint64_t *end) {
    if (member->bits != 0) {
        return;
    }
    pad_to(w, end, member->offset);
    indent(w);
    put_stored_type(w, member->type);
    put(w, " ");
    put_field_name(w, member);
    put(w, ";\n");
    *end += member->type->shape->extent.size;
}

static void emit_variant_part(writer *w, const variant_part *part, uint64_t *end);

static void emit_variant(writer *w, const variant *each) {
    const variant_part *part = each->part;
    uint64_t end = part->offset;
    open_group(w, "struct");
    FOR_EACH(member, each->fields.fields) {
        if (!lies_apart(member)) {
            emit_field(w, member, &end);
        }
    }
    if (each->fields.part != NULL) {
        emit_variant_part(w, each->fields.part, &end);
    }
    if (end == part->offset && !w->is_unaligned) {
        indent(w);
        print(w, "char Empty%d_%d;\n", part->number, each->number);
    }
    pad_to(w, &end, part->offset + part->size);
    close_group(w);
}

static void emit_variant_part(writer *w, const variant_part *part, uint64_t *end) {
    if (part->selector != NULL) {
        emit_field(w, part->selector, end);
    }
    pad_to(w, end, part->offset);
    open_group(w, "union");
    FOR_EACH(each, part->variants) {
        emit_variant(w, each);
    }
    close_group(w);
    *end += part->variants != NULL ? part->size : 0;
}

static void emit_fields(writer *w, const type *record) {
    uint64_t end = 0;
    w->indent = 1;
    for (const field *member = record->all_fields; member; member = member->next_in_record) {
        if (lies_apart(member)) {
            emit_field(w, member, &end);
        }
    }
    if (record->fields.part != NULL) {
        emit_variant_part(w, record->fields.part, &end);
    } else if (record->all_fields == NULL && !w->is_unaligned) {
        put(w, "    char Empty;\n");
    }
    pad_to(w, &end, record->shape->extent.size);
    w->indent = 0;
}

static void emit_confirmation(writer *w, const type *of) {
    put(w, "_Static_assert(sizeof(");
    put_type(w, of);
    print(w, ") == %" PRIu64, of->shape->extent.size);
    for (const field *member = of->all_fields; member != NULL; member = member->next_in_record) {
        if (member->variant != NULL && member->bits == 0) {
            put(w, "\n    && offsetof(");
            put_type(w, of);
            put(w, ", ");
            put_field_name(w, member);
            print(w, ") == %" PRIu64, member->offset);
        }
    }
    put(w, ", \"the planned layout\");\n");
}

static void emit_bytes(writer *w, strata_extent extent) {
    if (!w->is_unaligned && extent.alignment == sizeof(uint64_t)) {
        print(w, "    uint64_t Words[%" PRIu64 "];\n", extent.size / sizeof(uint64_t));
    } else if (extent.size % sizeof(uint64_t) == 0 && w->is_unaligned) {
        print(w, "    pas_set_word Words[%" PRIu64 "];\n", extent.size / sizeof(uint64_t));
    } else {
        print(w, "    _Alignas(%" PRIu64 ") uint8_t Bytes[%" PRIu64 "];\n",
              w->is_unaligned ? 1 : extent.alignment, extent.size);
    }
}

static void emit_elements(writer *w, const type *array) {
    uint64_t each = array->element->shape->extent.size;
    put(w, "    ");
    put_stored_type(w, array->element);
    print(w, " At[%" PRIu64 "];\n", each != 0 ? array->shape->extent.size / each : 1);
}

void emit_struct_of(writer *w, const type *of) {
    print(w, "\ntypedef struct %s%s{\n", puns_types(w) ? "PAS_ANY " : "",
          w->is_unaligned ? "PAS_PACKED " : "");
    if (of->kind == TYPE_RECORD) {
        emit_fields(w, of);
    } else if (of->kind == TYPE_SET || of->shape->element_bits != 0) {
        emit_bytes(w, of->shape->extent);
    } else {
        emit_elements(w, of);
    }
    put(w, "} ");
    put_type(w, of);
    put(w, ";\n");
    if (of->kind == TYPE_RECORD) {
        emit_confirmation(w, of);
    }
}

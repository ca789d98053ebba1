/* Named types, as C structs. Where C's own rules give the IR's layout, they are left to do so, and
 * elsewhere padding is written out. The C compiler is made to confirm the result. */
#include "pascal/emit/writer.h"

#include <inttypes.h>

static bool is_packed(const writer *w, const ir_type *of) {
    return w->program->is_unaligned && !of->is_frame;
}

/* `end` is the offset that the members so far reach, which C rounds up to `alignment`. */
static void pad(writer *w, uint64_t end, uint64_t alignment, uint64_t offset) {
    if ((end + alignment - 1) / alignment * alignment < offset) {
        put_indent(w);
        print(w, "char Padding%d[%" PRIu64 "];\n", ++w->invented, offset - end);
    }
}

static void emit_members(writer *w, const ir_type *whole, uint64_t start);

static void emit_member(writer *w, const ir_member *member) {
    put_indent(w);
    if (member->name != NULL) {
        put_declaration(w, member->type, member->name, member->alignment);
    } else {
        put(w, member->type->kind == IR_TYPE_UNION ? "union " : "struct ");
        put(w, is_packed(w, member->type) ? "PAS_PACKED {\n" : "{\n");
        emit_members(w, member->type, member->offset);
        put_indent(w);
        put(w, "}");
    }
    put(w, ";\n");
}

static void emit_members(writer *w, const ir_type *whole, uint64_t start) {
    uint64_t end = start;
    bool is_exact = w->program->is_unaligned;
    w->indent++;
    FOR_EACH(member, whole->members) {
        pad(w, end, is_exact ? 1 : member->type->extent.alignment, member->offset);
        emit_member(w, member);
        end = member->offset + member->type->extent.size;
    }
    if (whole->kind == IR_TYPE_STRUCT) {
        pad(w, end, is_exact || end == start ? 1 : whole->extent.alignment,
            start + whole->extent.size);
    }
    w->indent--;
}

/* The size confirms the offsets of all but the members of groups. */
static void confirm_offsets(writer *w, const ir_type *defined, const ir_type *group) {
    FOR_EACH(member, group->members) {
        if (member->name == NULL) {
            confirm_offsets(w, defined, member->type);
        } else if (group != defined) {
            print(w, "\n    && offsetof(%s, ", defined->name);
            put_name(w, member->name);
            print(w, ") == %" PRIu64, member->offset);
        }
    }
}

static void emit_bytes(writer *w, strata_extent extent) {
    bool is_unaligned = w->program->is_unaligned;
    if (!is_unaligned && extent.alignment == sizeof(uint64_t)) {
        print(w, "    uint64_t Words[%" PRIu64 "];\n", extent.size / sizeof(uint64_t));
    } else if (extent.size % sizeof(uint64_t) == 0 && is_unaligned) {
        print(w, "    pas_set_word Words[%" PRIu64 "];\n", extent.size / sizeof(uint64_t));
    } else {
        print(w, "    _Alignas(%" PRIu64 ") uint8_t Bytes[%" PRIu64 "];\n",
              is_unaligned ? 1 : extent.alignment, extent.size);
    }
}

void emit_type(writer *w, const ir_type *defined) {
    bool may_alias = w->program->puns_all && !defined->is_frame;
    print(w, "\ntypedef struct %s%s{\n", may_alias ? "PAS_ANY " : "",
          is_packed(w, defined) ? "PAS_PACKED " : "");
    if (defined->kind == IR_TYPE_BYTES) {
        emit_bytes(w, defined->extent);
    } else if (defined->kind == IR_TYPE_ARRAY) {
        put(w, "    ");
        put_type(w, defined->element);
        print(w, " At[%" PRIu64 "];\n", defined->count);
    } else {
        emit_members(w, defined, 0);
    }
    print(w, "} %s;\n", defined->name);
    if (has_any_form(w, defined)) {
        print(w, "typedef struct PAS_ANY { %s It; } Any_%s;\n", defined->name, defined->name);
    }
    if (defined->kind == IR_TYPE_STRUCT) {
        print(w, "_Static_assert(sizeof(%s) == %" PRIu64, defined->name, defined->extent.size);
        confirm_offsets(w, defined, defined);
        put(w, ", \"the planned layout\");\n");
    }
}

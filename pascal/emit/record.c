/* Activation records, as C structs, and their descriptions for lib/frame. The C compiler is made to
 * confirm the plan's size. */
#include "pascal/emit/writer.h"

#include <inttypes.h>

/* Each variable of a block is a struct of its own in one union, at the offset that the plan chose.
 */
static slot **emit_shared_space(writer *w, slot **each) {
    uint64_t start = (*each)->offset / sizeof(void *) * sizeof(void *);
    put(w, "    union {\n        void *Blocks;\n");
    for (; *each != NULL && (*each)->section == SECTION_BLOCKS; each++) {
        put(w, "        struct { ");
        if ((*each)->offset > start) {
            print(w, "char Before%d[%" PRIu64 "]; ", (*each)->number, (*each)->offset - start);
        }
        put_declaration(w, *each);
        put(w, "; };\n");
    }
    put(w, "    };\n");
    return each;
}

static void emit_struct(writer *w, const routine *owner) {
    put(w, "\nstruct ");
    put_record_type(w, owner);
    put(w, " {\n");
    for (slot **each = owner->plan->fields; *each != NULL;) {
        if ((*each)->section == SECTION_BLOCKS) {
            each = emit_shared_space(w, each);
            continue;
        }
        put(w, "    ");
        if ((*each)->section > SECTION_BLOCKS && each[-1]->section < SECTION_BLOCKS) {
            put(w, "_Alignas(8) ");
        }
        put_declaration(w, *each++);
        put(w, ";\n");
    }
    put(w, "};\n_Static_assert(sizeof(struct ");
    put_record_type(w, owner);
    print(w, ") == %" PRIu64 ", \"the planned layout\");\n", owner->plan->record.size);
}

/* Returns whether the record has files, which a collector that finds it dead must close. */
static bool emit_reclaim(writer *w, const routine *owner) {
    bool has_files = false;
    for (slot **each = owner->plan->fields; *each != NULL; each++) {
        if ((*each)->type->holds_file && !(*each)->is_reference) {
            if (!has_files) {
                print(w, "static void Reclaim_R%d(void *Record) {\n", owner->number);
            }
            has_files = true;
            print(w, "    Abandon_T%d((char *)Record + %" PRIu64 ");\n", (*each)->type->number,
                  (*each)->offset);
        }
    }
    put(w, has_files ? "}\n" : "");
    return has_files;
}

static void emit_shape(writer *w, const routine *owner, bool has_layout) {
    static const char *const homes[] = {[RECORD_STACK] = "STACK",
                                        [RECORD_STATIC] = "ELSEWHERE",
                                        [RECORD_HEAP] = "HEAP",
                                        [RECORD_LASTING] = "LASTING"};
    const routine_plan *planned = owner->plan;
    bool is_collected = w->job->plan->is_collected && lies_on_heap(planned);
    bool has_reclaim = is_collected && emit_reclaim(w, owner);
    print(w, "static const strata_frame_shape Shape_R%d = {\"%s\", STRATA_FRAME_%s, .depth = %d",
          owner->number, owner->symbol->identifier.name->text, homes[planned->record_home],
          owner->depth);
    print(w, ",\n    .size = %" PRIu64 ", .header_offset = %" PRIu64, planned->record.size,
          planned->header->offset);
    if (has_layout) {
        print(w, ", .layout = &Layout_R%d", owner->number);
    }
    if (has_reclaim) {
        print(w, ", .reclaim = Reclaim_R%d", owner->number);
    }
    put(w, "};\n");
    if (is_collected) {
        print(w, "static strata_gc_type Handle_R%d;\n", owner->number);
    }
}

void emit_record(writer *w, const routine *owner) {
    const routine_plan *planned = owner->plan;
    bool has_layout = planned->has_roots && planned->record_holds_pointer;
    emit_struct(w, owner);
    if (has_layout) {
        emit_record_layout(w, owner);
    }
    if (planned->record_home != RECORD_NATIVE) {
        emit_shape(w, owner, has_layout);
    }
    if (planned->record_home == RECORD_STATIC) {
        print(w, "#define Place_R%d (void *)(Records + %" PRIu64 ")\n", owner->number,
              planned->record_offset);
    }
}

/* The structured types, and their actions and descriptions. The C compiler is made to confirm
 * each size and offset that the plan chose. */
#include "pascal/emit/writer.h"
#include "pascal/plan/story_slot.h"

#include <inttypes.h>
#include <string.h>

static void indent(writer *w) {
    print(w, "%*s", 4 * w->indent, "");
}

static void emit_field(writer *w, const field *member) {
    indent(w);
    put_type(w, member->type);
    put(w, " ");
    put_field_name(w, member);
    put(w, ";\n");
}

static void emit_variant_part(writer *w, const variant_part *part);

static void emit_variant(writer *w, const variant *each) {
    bool is_empty = each->fields.part == NULL;
    indent(w);
    put(w, "struct {\n");
    w->indent++;
    FOR_EACH(member, each->fields.fields) {
        if (!lies_apart(member)) {
            emit_field(w, member);
            is_empty = false;
        }
    }
    if (each->fields.part != NULL) {
        emit_variant_part(w, each->fields.part);
    }
    if (is_empty) {
        indent(w);
        print(w, "char Empty%d_%d;\n", each->part->number, each->number);
    }
    w->indent--;
    indent(w);
    put(w, "};\n");
}

static void emit_variant_part(writer *w, const variant_part *part) {
    if (part->selector != NULL) {
        emit_field(w, part->selector);
    }
    indent(w);
    put(w, "union {\n");
    w->indent++;
    FOR_EACH(each, part->variants) {
        emit_variant(w, each);
    }
    w->indent--;
    indent(w);
    put(w, "};\n");
}

static void emit_fields(writer *w, const type *record) {
    w->indent = 1;
    for (const field *member = record->all_fields; member; member = member->next_in_record) {
        if (lies_apart(member)) {
            emit_field(w, member);
        }
    }
    if (record->fields.part != NULL) {
        emit_variant_part(w, record->fields.part);
    } else if (record->all_fields == NULL) {
        put(w, "    char Empty;\n");
    }
    w->indent = 0;
}

static void emit_confirmation(writer *w, const type *of) {
    put(w, "_Static_assert(sizeof(");
    put_type(w, of);
    print(w, ") == %" PRIu64, of->shape->extent.size);
    for (const field *member = of->all_fields; member != NULL; member = member->next_in_record) {
        if (member->variant != NULL) {
            put(w, "\n    && offsetof(");
            put_type(w, of);
            put(w, ", ");
            put_field_name(w, member);
            print(w, ") == %" PRIu64, member->offset);
        }
    }
    put(w, ", \"the planned layout\");\n");
}

static uint64_t length_of(const type *array) {
    return array->shape->extent.size / array->element->shape->extent.size;
}

static void emit_definition(writer *w, const type *of) {
    put(w, puns_types(w) ? "\ntypedef struct PAS_ANY {\n" : "\ntypedef struct {\n");
    if (of->kind == TYPE_RECORD) {
        emit_fields(w, of);
    } else if (of->kind == TYPE_SET) {
        print(w, "    uint64_t Words[%" PRId64 "];\n", of->shape->window.count);
    } else {
        put(w, "    ");
        put_type(w, of->element);
        print(w, " At[%" PRIu64 "];\n", length_of(of));
    }
    put(w, "} ");
    put_type(w, of);
    put(w, ";\n");
    if (of->kind == TYPE_RECORD) {
        emit_confirmation(w, of);
    }
}

typedef enum action { ACTION_INITIALISE, ACTION_DROP, ACTION_RETAIN } action;

static const char *const action_names[] = {"Initialise", "Drop", "Retain"};

static bool needs_action(action wanted, const type *of) {
    if (wanted == ACTION_INITIALISE) {
        return of->holds_file || of->holds_pointer;
    }
    return wanted == ACTION_DROP ? needs_drop(of) : of->holds_counted;
}

/* `member` is null for the element `I` of an array. */
static void emit_action_on(writer *w, action wanted, const type *of, const field *member) {
    if (!needs_action(wanted, of)) {
        return;
    }
    bool is_cleared = wanted == ACTION_INITIALISE && !of->shape->has_initialise;
    if (is_cleared) {
        put(w, "    pas_clear(&Object->");
    } else {
        print(w, "    %s_T%d(&Object->", action_names[wanted], of->number);
    }
    member != NULL ? put_field_name(w, member) : put(w, "At[I]");
    if (is_cleared) {
        print(w, ", %" PRIu64, of->shape->extent.size);
    }
    put(w, ");\n");
}

static void emit_action(writer *w, action wanted, const type *of) {
    print(w, "static inline void %s_T%d(void *Address) {\n    ", action_names[wanted], of->number);
    put_type(w, of);
    put(w, " *Object = Address;\n");
    if (of->kind == TYPE_FILE) {
        put(w, "    pas_close(Object);\n");
    } else if (of->kind == TYPE_POINTER && wanted == ACTION_RETAIN) {
        put(w, "    pas_retain(*Object);\n");
    } else if (of->kind == TYPE_POINTER) {
        print(w, "    pas_%s(*Object, &Type_T%d);\n", is_counted(of) ? "release" : "release_owned",
              of->element->number);
    } else if (of->kind == TYPE_ARRAY) {
        print(w, "    for (int64_t I = 0; I < %" PRIu64 "; I++)\n    ", length_of(of));
        emit_action_on(w, wanted, of->element, NULL);
    }
    for (const field *member = of->all_fields; member != NULL; member = member->next_in_record) {
        emit_action_on(w, wanted, member->type, member);
    }
    put(w, "}\n");
}

static void emit_description(writer *w, const type *of) {
    bool is_collected = w->job->plan->is_collected;
    if (is_collected) {
        print(w, "static strata_gc_type Handles_T%d[PAS_FORMS];\n", of->number);
    }
    const char *name = describe_type(w->job, of);
    print(w, "static const pas_type Type_T%d = {", of->number);
    put_string(w, name, strlen(name));
    print(w, ", %" PRIu64 ", .is_weakly_held = %d, .holds_file = %d", of->shape->extent.size,
          of->is_weakly_held, of->holds_file);
    if (needs_drop(of)) {
        print(w, ", .drop = Drop_T%d", of->number);
    }
    if (of->holds_counted) {
        print(w, ", .retain = Retain_T%d", of->number);
    }
    put(w, of->kind == TYPE_CHAR ? ", .is_character = 1" : "");
    if (w->job->options->narrates) {
        print(w, ", .story_row = %" PRId64, story_type(of));
    }
    if (is_collected && of->holds_pointer) {
        print(w, ", .layout = &Layout_T%d", of->number);
    }
    if (is_collected) {
        print(w, ", .handles = Handles_T%d", of->number);
    }
    put(w, "};\n");
}

static void emit_type(writer *w, const type *of) {
    if (of->kind == TYPE_SET || of->kind == TYPE_ARRAY || of->kind == TYPE_RECORD) {
        emit_definition(w, of);
    }
    if (of->shape->has_initialise) {
        emit_action(w, ACTION_INITIALISE, of);
    }
    if (needs_drop(of)) {
        emit_action(w, ACTION_DROP, of);
    }
    if (of->holds_counted) {
        emit_action(w, ACTION_RETAIN, of);
    }
    if (w->job->plan->is_collected && of->holds_file) {
        print(w,
              "static inline void Abandon_T%d(void *Address) { pas_abandon(Drop_T%d, Address); }\n",
              of->number, of->number);
    }
    if (w->job->plan->is_collected && of->holds_pointer) {
        emit_type_layout(w, of);
    }
    if (of->shape->is_object) {
        emit_description(w, of);
    }
}

void emit_types(writer *w) {
    FOR_EACH(each, w->job->plan->shapes) {
        if ((each->type->is_owned || each->type->is_item) && each->is_object) {
            print(w, "static const pas_type Type_T%d;\n", each->type->number);
        }
    }
    FOR_EACH(each, w->job->plan->shapes) {
        if (each->type->kind != TYPE_CONFORMANT) {
            emit_type(w, each->type);
        }
    }
}

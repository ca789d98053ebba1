/* The types, with their actions and descriptions. */
#include "pascal/emit/writer.h"
#include "pascal/plan/story_slot.h"

#include <inttypes.h>
#include <string.h>

static uint64_t length_of(const type *array) {
    return (uint64_t)array->index->high - (uint64_t)array->index->low + 1;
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
    put(w, of->kind == TYPE_CHAR || of->is_wide_char ? ", .is_character = 1" : "");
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
        emit_struct_of(w, of);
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

/* Only a program that needs them reads the headers for unusual layouts. */
static void include_layouts(writer *w) {
    bool has_stored_forms = false;
    w->is_unaligned = puns_types(w);
    FOR_EACH(each, w->job->plan->shapes) {
        const type *of = each->type;
        w->is_unaligned |= each->is_irregular;
        has_stored_forms |= of->is_bitpacked || of->real_bytes > sizeof(double);
    }
    put(w, w->is_unaligned ? "#include \"pascal/runtime/any_type.h\"\n" : "");
    put(w, has_stored_forms ? "#include \"pascal/runtime/stored.h\"\n" : "");
}

void emit_types(writer *w) {
    include_layouts(w);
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

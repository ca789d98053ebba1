/* The names that are visible where --at stops, and those that each hides. */
#include "pascal/runtime/state.h"
#include "pascal/runtime/trace/snapshot.h"

#include <inttypes.h>
#include <stdio.h>
#include <strings.h>

enum { MOST_NAMES = 1000, MOST_HIDDEN = 8 };

static const pas_trace_tables *tables(void) {
    return pas_running.program->tables;
}

static const pas_traced_name *name_numbered(int64_t number) {
    return number != 0 ? &tables()->names[number] : NULL;
}

static const pas_traced_name *newest_name(const pas_call_state *call) {
    return call->site != NULL ? name_numbered(call->site->newest_name) : NULL;
}

/* The first name from `name` on that is spelt like `wanted`. */
static const pas_traced_name *find(const pas_traced_name *name, const pas_traced_name *wanted) {
    while (name != NULL && strcasecmp(name->name, wanted->name) != 0) {
        name = name_numbered(name->earlier);
    }
    return name;
}

bool pas_is_in_scope(const pas_call_state *call, const pas_traced_slot *slot) {
    if ((slot->flags & PAS_SLOT_IN_BLOCK) == 0) {
        return true;
    }
    const pas_traced_name *name = newest_name(call);
    while (name != NULL && (name->slot != slot->number || name->slot_routine != slot->routine)) {
        name = name_numbered(name->earlier);
    }
    return name != NULL;
}

static void put_declaration(const pas_traced_name *name) {
    static const char *const meanings[] = {"constant",  "type",     "variable", "parameter",
                                           "procedure", "function", "field",    "label"};
    pas_put_text("%s of %s, line %u", meanings[name->meaning],
                 name->meaning == PAS_MEANS_FIELD ? tables()->types[name->type].name
                                                  : pas_owner_name(name->routine, name->unit),
                 pas_locate(pas_running.program->source, (uint32_t)name->position).line);
}

static bool is_variable(const pas_traced_name *name) {
    return name->meaning == PAS_MEANS_VARIABLE || name->meaning == PAS_MEANS_PARAMETER;
}

static void put_static_meanings(const pas_traced_name *name) {
    put_declaration(name);
    for (const pas_traced_name *hidden = name;
         (hidden = find(name_numbered(hidden->earlier), name)) != NULL;) {
        pas_put_text("; hides the ");
        put_declaration(hidden);
    }
}

/* Every live declaration of a variable's name, newest first. */
static void put_dynamic_meanings(const pas_call_state *newest, const pas_traced_name *wanted) {
    int count = 0;
    for (const pas_call_state *call = newest; call != NULL; call = call->dynamic_parent) {
        for (const pas_traced_name *name = find(newest_name(call), wanted);
             name != NULL && &tables()->routines[name->routine] == call->routine;
             name = find(name_numbered(name->earlier), wanted)) {
            if (!is_variable(name)) {
                continue;
            }
            if (count > MOST_HIDDEN) {
                pas_put_text("; and more");
                return;
            }
            pas_put_text(count++ > 0 ? "; hides the " : "%s", "");
            put_declaration(name);
            pas_put_text(" [%" PRIu64 "]", call->callers);
        }
    }
}

void pas_print_names(const pas_call_state *newest) {
    bool is_dynamic = tables()->has_dynamic_scope;
    int count = 0;
    fprintf(stderr, "Visible names, by %s scope\n", is_dynamic ? "dynamic" : "static");
    for (const pas_traced_name *name = newest_name(newest); name != NULL;
         name = name_numbered(name->earlier)) {
        if (++count > MOST_NAMES) {
            fputs("  ... and more\n", stderr);
            return;
        }
        if (find(newest_name(newest), name) != name) {
            continue;
        }
        if (is_dynamic && is_variable(name)) {
            put_dynamic_meanings(newest, name);
        } else {
            put_static_meanings(name);
        }
        fprintf(stderr, "  %-16s  %s\n", name->name, pas_take_text());
    }
}

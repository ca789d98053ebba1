/* The C file as a whole: its data, its routines, and the description that the run time starts. */
#include "pascal/emit/emit.h"

#include "pascal/emit/writer.h"
#include "pascal/runtime/core.h"

#include <inttypes.h>
#include <stb/stb_ds.h>
#include <string.h>

static void emit_prelude(writer *w) {
    put(w, "/* Made by strata from a Pascal program. AT(n) is an entry of Sites, at the end. */\n");
    const plan *whole = w->job->plan;
    print(w, "#define PAS_CHAIN %d\n#define PAS_COLLECTED %d\n", whole->has_chain,
          whole->is_collected);
    print(w, "#define PAS_TAGS %d\n#define PAS_WATCHED %d\n", whole->has_tags, whole->is_watched);
    print(w, "#define PAS_EXTENTS %d\n", whole->has_extents);
    print(w, "#define PAS_STACK_RESERVE %" PRIu64 "\n", w->job->plan->stack_reserve);
    if (w->job->options->narrates) {
        put(w, "#include \"pascal/runtime/story.h\"\n#define PAS_STORED pas_tell_written\n");
    }
    put(w, "#include \"pascal/runtime/program.h\"\n");
    if (is_turbo(w->job)) {
        put(w, "#include \"pascal/runtime/integer.h\"\n#include \"pascal/runtime/system.h\"\n");
    }
    if (whole->has_extents) {
        put(w, "#include \"pascal/runtime/untyped.h\"\n");
    }
    if (puns_types(w)) {
        put(w, "#include \"pascal/runtime/any_type.h\"\n");
    }
    if (w->job->plan->has_nonlocal_goto) {
        put(w, "#include \"pascal/runtime/jump.h\"\n");
    }
}

/* One structure, so that each variable lies at the unit's base plus its offset. */
static void emit_unit_data(writer *w, const module *home) {
    put(w, "static struct {\n");
    for (const slot *each = home->plan->slots; each != NULL; each = each->next_in_unit) {
        put(w, "    ");
        put_declaration(w, each);
        put(w, ";\n");
    }
    print(w, "} Unit%d; /* %s */\n", home->number, home->identifier.name->text);
}

static void emit_data(writer *w) {
    put(w, "\n");
    FOR_EACH(set, w->job->plan->sets) {
        int64_t used = set->count;
        while (used > 1 && set->words[used - 1] == 0) {
            used--;
        }
        print(w, "static const uint64_t Set%d[%" PRId64 "] = {", set->number, set->count);
        for (int64_t i = 0; i < used; i++) {
            print(w, "%s%#" PRIx64, i > 0 ? ", " : "", set->words[i]);
        }
        put(w, "};\n");
    }
    FOR_EACH(owner, w->job->program->routines) {
        FOR_EACH(each, owner->plan->slots) {
            if (each->home == HOME_STATIC && data_unit_of(each) == NULL) {
                put(w, "static ");
                put_declaration(w, each);
                put(w, ";\n");
            }
        }
    }
    FOR_EACH(each, w->job->modules) {
        if (each->plan != NULL && each->plan->slots != NULL) {
            emit_unit_data(w, each);
        }
    }
    if (w->job->plan->static_record_bytes > 0) {
        print(w, "static _Alignas(8) char Records[%" PRIu64 "];\n",
              w->job->plan->static_record_bytes);
    }
}

static void emit_routines(writer *w) {
    const routine *routines = w->job->program->routines;
    FOR_EACH(each, routines) {
        if (each->plan->record_home != RECORD_NONE) {
            emit_record(w, each);
        }
    }
    put(w, "\n");
    FOR_EACH(each, routines) {
        emit_heading(w, each);
        put(w, ";\n");
        if (each->has_fixed_closure) {
            print(w, "static const strata_routine Closure_R%d = {(void (*)(void))", each->number);
            put_routine_name(w, each);
            put(w, "};\n");
        }
    }
    FOR_EACH(each, routines->next) {
        emit_routine(w, each);
    }
    emit_routine(w, routines);
}

static void emit_value_names(writer *w) {
    bool *is_emitted = arena_allocate(&w->job->memory, (size_t)w->job->program->type_count + 1);
    FOR_EACH(each, w->job->plan->sites) {
        const type *host = each->shown != NULL ? each->shown->host : NULL;
        if (host != NULL && host->value_names != NULL && !is_emitted[host->number]) {
            is_emitted[host->number] = true;
            print(w, "static const char Names%d[] = \"%s\";\n", host->number, host->value_names);
        }
    }
}

static void emit_sites(writer *w) {
    static const char *const routine_kinds[] = {[ROUTINE_DECLARED] = "",
                                                [ROUTINE_THUNK] = "a thunk in ",
                                                [ROUTINE_BLOCK] = "a block in ",
                                                [ROUTINE_STARTER] = "a task spawned in "};
    put(w, "\nstatic const pas_site Sites[] = {\n");
    int number = 0;
    FOR_EACH(each, w->job->plan->sites) {
        const identifier *named = &each->routine->written->symbol->identifier;
        print(w, "    [%d] = {%u, %u, \"%s%s\", ", number++, each->where.start, each->where.end,
              routine_kinds[each->routine->kind],
              named->where.end != 0 ? spelling(w->job, named->where) : named->name->text);
        if (each->shown != NULL && each->shown->host->value_names != NULL) {
            print(w, "Names%d},\n", each->shown->host->number);
        } else {
            put(w, each->shown != NULL && each->shown->kind == TYPE_CHAR ? "\"\"},\n" : "NULL},\n");
        }
    }
    put(w, "};\n");
}

/* A fault shows its line even where the source file is gone. */
static void emit_source(writer *w) {
    const pascal_source *source = w->job->source;
    put(w, "\nstatic const char Source[] =");
    for (size_t i = 0; i < arrlenu(w->line_starts); i++) {
        uint32_t end = i + 1 < arrlenu(w->line_starts) ? w->line_starts[i + 1] : source->length;
        put(w, "\n    ");
        put_string(w, source->text + w->line_starts[i], end - w->line_starts[i]);
    }
    put(w, ";\nstatic const pas_source_file Files[] = {");
    for (size_t i = 0; i < arrlenu(w->job->files); i++) {
        const pas_source_file *file = &w->job->files[i];
        put(w, "{");
        put_string(w, file->path, strlen(file->path));
        print(w, ", %" PRIu32 ", %d}, ", file->start, file->is_library);
    }
    put(w, "{NULL}};\n");
}

static void emit_type_lists(writer *w) {
    put(w, "\nstatic const pas_type *const Types[] = {");
    FOR_EACH(each, w->job->plan->shapes) {
        if (each->is_object) {
            print(w, "&Type_T%d, ", each->type->number);
        }
    }
    put(w, "NULL};\nstatic const pas_record_type RecordTypes[] = {");
    FOR_EACH(each, w->job->program->routines) {
        if (lies_on_heap(each->plan)) {
            print(w, "{&Shape_R%d, &Handle_R%d}, ", each->number, each->number);
        }
    }
    put(w, "{NULL}};\nstatic const pas_view Views[] = {");
    FOR_EACH(each, w->job->plan->views) {
        print(w, "{&Type_T%d, &Type_T%d}, ", each->object->number, each->seen_as->number);
    }
    put(w, "{NULL}};\n");
}

static void emit_heap_choices(writer *w) {
    const pascal_options *options = w->job->options;
    const plan *whole = w->job->plan;
    put(w, "    .heap = ");
    put_string(w, whole->heap, strlen(whole->heap));
    put(w, whole->is_collected
               ? ", .heap_kind = &pas_collected_heap, .types = Types, .views = Views,\n"
                 "    .record_types = RecordTypes,\n"
               : ", .heap_kind = &pas_explicit_heap,\n");
    put(w, "    .is_watched = PAS_WATCHED,\n");
    print(w, "    .has_tags = PAS_TAGS, .counts_objects = %d, .keeps_cycles = %d, .stress = %d,\n",
          w->job->program->counts_objects, options->keeps_cycles, options->stress);
}

static void emit_main(writer *w) {
    const pascal_options *options = w->job->options;
    const plan *whole = w->job->plan;
    put(w, "\nstatic const pas_program Program = {\n    .source = {");
    put_string(w, w->job->source->path, strlen(w->job->source->path));
    print(w, ", Source, sizeof Source - 1, Files, %td},\n", arrlen(w->job->files));
    print(w, "    .dialect = \"%s\", .is_turbo = %d, .has_extents = PAS_EXTENTS, .has_new = %d,\n",
          w->job->dialect->description, is_turbo(w->job),
          (w->job->program->untyped & UNTYPED_BESIDE_NEW) != 0);
    print(w, "    .sites = Sites, .site_count = %d,\n    .body = ", whole->site_count);
    put_routine_name(w, w->job->program->routines);
    print(w, ",\n    .checks = %d, .strict = %d, .stats = %d, .leaks = %d, .trace = %d,\n",
          options->checks, options->strict && options->checks, options->stats, options->leaks,
          options->trace);
    put(w, options->narrates ? "    .story = &Story, .narrator = &pas_story_narrator,\n" : "");
    emit_heap_choices(w);
    print(w, "    .has_control_stack = %d, .display_depth = %d, .shallow_names = %d,\n",
          whole->has_control_stack, whole->display_depth,
          options->uses_display ? w->job->program->dynamic_names : 0);
    print(w, "    .heap_size = %" PRIu64 ", .stack_size = %" PRIu64 ",\n", options->heap_size,
          options->stack_size);
    print(w, "    .stack_reserve = PAS_STACK_RESERVE, .static_bytes = %" PRIu64 ",\n};\n",
          whole->static_bytes);
    put(w, "\nint main(int argc, char **argv) {\n    return pas_run(&Program, argc, argv);\n}\n");
}

/* gdb applies macros only to a file that is included after them, so this claims to include it. */
static void emit_debug_names(writer *w) {
    FOR_EACH(each, w->job->plan->debug_names) {
        print(w, "#define %s (*%s_At)\n", each->text, each->text);
    }
    if (w->job->plan->debug_names != NULL) {
        put(w, "# 1 ");
        put_string(w, w->job->source->path, strlen(w->job->source->path));
        put(w, " 1\n");
    }
}

void emit_program(unit *job, FILE *out) {
    writer w = {.job = job, .out = out};
    index_lines(&w);
    emit_prelude(&w);
    emit_types(&w);
    emit_data(&w);
    emit_routines(&w);
    put(&w, "\n#line 1 \"<description>\"\n");
    emit_value_names(&w);
    emit_sites(&w);
    emit_source(&w);
    if (job->plan->is_collected) {
        emit_type_lists(&w);
    }
    if (job->options->narrates) {
        emit_story(&w);
    }
    emit_main(&w);
    emit_debug_names(&w);
    arrfree(w.line_starts);
}

/* The C file as a whole: its data, its routines, and the description that the run time starts. */
#include "pascal/emit/emit.h"

#include "pascal/emit/writer.h"

#include <inttypes.h>
#include <stb/stb_ds.h>
#include <string.h>

static void emit_prelude(writer *w) {
    put(w, "/* Made by strata from a Pascal program. AT(n) is an entry of Sites, at the end. */\n");
    print(w, "#define PAS_CHECKS %d\n", w->job->options->checks);
    print(w, "#define PAS_STACK_RESERVE %" PRIu64 "\n", w->job->plan->stack_reserve);
    put(w, "#include \"pascal/runtime/program.h\"\n");
    if (w->job->plan->has_nonlocal_goto) {
        put(w, "#include \"pascal/runtime/jump.h\"\n");
    }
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
    FOR_EACH(each, w->job->program->routines->plan->slots) {
        if (each->home == HOME_STATIC) {
            put(w, "static ");
            put_declaration(w, each);
            put(w, ";\n");
        }
    }
}

static void emit_routines(writer *w) {
    const routine *routines = w->job->program->routines;
    FOR_EACH(each, routines) {
        if (each->plan->has_record) {
            emit_record(w, each);
        }
    }
    put(w, "\n");
    FOR_EACH(each, routines) {
        emit_heading(w, each);
        put(w, ";\n");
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
    put(w, "\nstatic const pas_site Sites[] = {\n");
    int number = 0;
    FOR_EACH(each, w->job->plan->sites) {
        print(w, "    [%d] = {%u, %u, \"%s\", ", number++, each->where.start, each->where.end,
              spelling(w->job, each->routine->symbol->identifier.where));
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
    put(w, ";\n");
}

static void emit_main(writer *w) {
    const pascal_options *options = w->job->options;
    const plan *whole = w->job->plan;
    put(w, "\nstatic const pas_program Program = {\n    .source = {");
    put_string(w, w->job->source->path, strlen(w->job->source->path));
    print(w, ", Source, sizeof Source - 1},\n    .sites = Sites, .site_count = %d,\n    .body = ",
          whole->site_count);
    put_routine_name(w, w->job->program->routines);
    print(w, ",\n    .checks = PAS_CHECKS, .strict = %d, .stats = %d, .leaks = %d, .trace = %d,\n",
          options->strict && options->checks, options->stats, options->leaks, options->trace);
    if (options->heap != NULL) {
        put(w, "    .heap = ");
        put_string(w, options->heap, strlen(options->heap));
        put(w, ",\n");
    }
    print(w, "    .heap_size = %" PRIu64 ", .stack_size = %" PRIu64 ",\n", options->heap_size,
          options->stack_size);
    print(w, "    .stack_reserve = PAS_STACK_RESERVE, .static_bytes = %" PRIu64 ",\n};\n",
          whole->static_bytes);
    put(w, "\nint main(int argc, char **argv) {\n    return pas_run(&Program, argc, argv);\n}\n");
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
    emit_main(&w);
    arrfree(w.line_starts);
}

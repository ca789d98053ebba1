/* The C file as a whole: its types, its data, its routines, and the description that the run time
 * starts from. */
#include "pascal/emit/emit.h"

#include "pascal/emit/writer.h"

#include <inttypes.h>
#include <string.h>

static void include(writer *w, bool is_needed, const char *header) {
    if (is_needed) {
        print(w, "#include \"pascal/runtime/%s\"\n", header);
    }
}

/* A program reads only the headers that it needs, which keeps compiling quick. */
static void emit_prelude(writer *w) {
    const ir_runtime *runtime = &w->program->runtime;
    put(w, "/* Made by strata from a Pascal program. AT(n) is an entry of Sites, at the end. */\n");
    print(w, "#define PAS_CHAIN %d\n#define PAS_COLLECTED %d\n", runtime->has_chain,
          runtime->is_collected);
    print(w, "#define PAS_TAGS %d\n#define PAS_WATCHED %d\n", runtime->has_tags,
          runtime->is_watched);
    print(w, "#define PAS_EXTENTS %d\n", runtime->has_extents);
    print(w, "#define PAS_STACK_RESERVE %" PRIu64 "\n", runtime->stack_reserve);
    put(w, w->program->puns_types ? "#define PAS_PUNS_TYPES\n" : "");
    include(w, runtime->is_instrumented, "trace/tracer.h");
    put(w, runtime->is_instrumented ? "#define PAS_STORED pas_trace_written\n" : "");
    include(w, true, "program.h");
    include(w, true, "numbers/integer.h");
    include(w, runtime->is_turbo, "system/system.h");
    include(w, runtime->has_extents, "values/untyped.h");
    include(w, runtime->has_jumps, "control/jump.h");
    include(w, runtime->has_stored_forms, "values/stored.h");
    include(w, w->program->is_unaligned, "values/any_type.h");
}

/* A service is called through a pointer where it is not to be inlined. A macro has none. */
static void emit_service_pointers(writer *w) {
    for (ir_service each = 0; each < SERVICE_COUNT; each++) {
        const char *name = ir_services[each].name;
        if (w->program->is_served_out_of_line[each]) {
            print(w, "#ifdef pas_%s\n#define Apart_%s pas_%s\n", name, name, name);
            print(w, "#else\nPAS_OUT_OF_LINE(Apart_%s, pas_%s);\n#endif\n", name, name);
        }
    }
}

static void emit_declarations(writer *w) {
    const ir_program *program = w->program;
    FOR_EACH(each, program->types) {
        emit_type(w, each);
    }
    put(w, "\n");
    FOR_EACH(each, program->routines) {
        emit_heading(w, each);
        put(w, ";\n");
    }
    FOR_EACH(each, program->statics.first) {
        declare_static(w, each);
    }
    put(w, "\n");
    FOR_EACH(each, program->statics.first) {
        open_partitions(w, each->placement.partitions);
        emit_static(w, each);
        close_partitions(w);
    }
}

/* The linker defines the two ends of each section that has any code. */
static void emit_description(writer *w) {
    open_partitions(w, 1);
    put(w, "\n#line 1 \"<description>\"\n");
    for (int i = 1; i <= w->program->section_count; i++) {
        print(w, "extern char __start_UnitCode%d[] __attribute__((weak));\n", i);
        print(w, "extern char __stop_UnitCode%d[] __attribute__((weak));\n", i);
    }
    FOR_EACH(each, w->program->description.first) {
        emit_static(w, each);
    }
    print(w, "\nint main(int argc, char **argv) {\n    return pas_run(&%s, argc, argv);\n}\n",
          w->program->description.last->name);
    close_partitions(w);
}

/* gdb applies macros only to a file that is included after them, so this claims to include it. */
static void emit_debug_names(writer *w) {
    const ir_program *program = w->program;
    for (int i = 0; i < program->debug_name_count; i++) {
        print(w, "#define %s (*%s_At)\n", program->debug_names[i], program->debug_names[i]);
    }
    if (program->debug_name_count > 0) {
        put(w, "# 1 ");
        put_string(w, program->source_path, strlen(program->source_path));
        put(w, " 1\n");
    }
}

void emit_program(const ir_program *program, FILE *out) {
    writer w = {.program = program, .out = out};
    emit_prelude(&w);
    emit_service_pointers(&w);
    emit_declarations(&w);
    FOR_EACH(each, program->routines) {
        emit_routine(&w, each);
    }
    emit_description(&w);
    emit_debug_names(&w);
    buffer_finish(&w.text, out);
}

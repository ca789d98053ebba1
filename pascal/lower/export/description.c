/* What the run time starts a program from: its source, its sites, its types and its settings.
 * runtime/core.h declares each of these structures. */
#include "pascal/lower/export/exporter.h"

#include "pascal/runtime/control/excerpt.h"

#include <stb/stb_ds.h>
#include <string.h>

static ir_slot *add_constant(exporter *x, const char *name, ir_type *of) {
    ir_slot *made = ir_new_slot(x->ir, IR_STATIC, name, of);
    made->constant = ir_new_list(x->ir);
    return ir_add_slot(&x->ir->description, made);
}

ir_slot *add_description(exporter *x, const char *name, const char *of, bool is_table) {
    ir_type *each = ir_runtime_type(x->ir, of, CLASS_STRUCTURE);
    return add_constant(x, name, is_table ? ir_table_type(x->ir, each, 0) : each);
}

/* By the number of each enumeration whose values a site shows. */
static ir_slot **describe_value_names(exporter *x) {
    ir_program *p = x->ir;
    ir_slot **names = arena_allocate(p->memory, ((size_t)x->job->type_count + 1) * sizeof *names);
    FOR_EACH(each, x->job->lowered->sites) {
        const type *host = each->shown != NULL ? each->shown->host : NULL;
        if (host != NULL && host->value_names != NULL && names[host->number] == NULL) {
            const char *name = arena_format(p->memory, "Names%d", host->number);
            names[host->number] = add_constant(x, name, ir_table_type(p, x->basic.byte, 0));
            ir_add_text(p, names[host->number]->constant, NULL, host->value_names);
        }
    }
    return names;
}

static const char *spell_routine(exporter *x, const routine *named) {
    static const char *const kinds[] = {[ROUTINE_DECLARED] = "",
                                        [ROUTINE_THUNK] = "a thunk in ",
                                        [ROUTINE_BLOCK] = "a block in ",
                                        [ROUTINE_STARTER] = "a task spawned in "};
    const identifier *written = &named->written->symbol->identifier;
    return arena_format(x->ir->memory, "%s%s", kinds[named->kind],
                        written->where.end != 0 ? spelling(x->job, written->where)
                                                : written->name->text);
}

static ir_slot *describe_sites(exporter *x) {
    ir_program *p = x->ir;
    ir_slot **names = describe_value_names(x);
    ir_slot *made = add_description(x, "Sites", "pas_site", true);
    const routine *last = NULL;
    const char *spelt = NULL;
    FOR_EACH(each, x->job->lowered->sites) {
        spelt = each->routine == last ? spelt : spell_routine(x, each->routine);
        last = each->routine;
        ir_constant *row = ir_add_list(p, made->constant, NULL);
        ir_add_number(p, row, NULL, each->where.start);
        ir_add_number(p, row, NULL, each->where.end);
        ir_add_text(p, row, NULL, spelt);
        if (each->shown != NULL && each->shown->kind == TYPE_CHAR) {
            ir_add_text(p, row, NULL, "");
        } else {
            ir_add_address(p, row, NULL,
                           each->shown != NULL ? names[each->shown->host->number] : NULL);
        }
        ir_add_number(p, row, "is_in_library",
                      pas_file_at(whole_source(x->job), each->where.start).is_library);
    }
    return made;
}

/* A fault shows its line even where the source file is gone. */
static void describe_source(exporter *x, ir_constant *made) {
    ir_program *p = x->ir;
    const pascal_source *source = x->job->source;
    ir_slot *files = add_description(x, "Files", "pas_source_file", true);
    for (size_t i = 0; i < arrlenu(x->job->files); i++) {
        const pas_source_file *file = &x->job->files[i];
        ir_constant *row = ir_add_list(p, files->constant, NULL);
        ir_add_text(p, row, "path", file->path);
        ir_add_number(p, row, "start", file->start);
        ir_add_number(p, row, "is_library", file->is_library);
    }
    ir_add_text(p, made, "path", source->path);
    ir_add_bytes(p, made, "text", source->text, source->length);
    ir_add_number(p, made, "length", source->length);
    ir_add_address(p, made, "files", files);
    ir_add_number(p, made, "file_count", arrlen(x->job->files));
}

static void add_pair(ir_program *p, ir_slot *table, const ir_slot *first, const ir_slot *second) {
    ir_constant *row = ir_add_list(p, table->constant, NULL);
    ir_add_address(p, row, NULL, first);
    ir_add_address(p, row, NULL, second);
}

/* What a collector is told of as the program starts. Each table ends with nulls. */
static void describe_collected_types(exporter *x, ir_constant *made) {
    ir_program *p = x->ir;
    ir_slot *types = add_description(x, "Types", "pas_type_address", true);
    FOR_EACH(each, x->plan->shapes) {
        if (each->is_object) {
            ir_add_address(p, types->constant, NULL,
                           type_descriptor(x, GENERATED_TYPE, each->type));
        }
    }
    ir_add_address(p, types->constant, NULL, NULL);
    ir_slot *records = add_description(x, "RecordTypes", "pas_record_type", true);
    FOR_EACH(each, x->job->program->routines) {
        if (lies_on_heap(plan_of(x->job, each))) {
            add_pair(p, records, routine_descriptor(x, GENERATED_SHAPE, each),
                     routine_descriptor(x, GENERATED_HANDLE, each));
        }
    }
    add_pair(p, records, NULL, NULL);
    ir_slot *views = add_description(x, "Views", "pas_view", true);
    FOR_EACH(each, x->plan->views) {
        add_pair(p, views, type_descriptor(x, GENERATED_TYPE, each->object),
                 type_descriptor(x, GENERATED_TYPE, each->seen_as));
    }
    add_pair(p, views, NULL, NULL);
    ir_add_address(p, made, "types", types);
    ir_add_address(p, made, "record_types", records);
    ir_add_address(p, made, "views", views);
}

static void add_global(ir_program *p, ir_constant *list, const char *member, const char *name) {
    ir_add_constant(p, list, member, IR_CONSTANT_GLOBAL)->text = name;
}

static void describe_settings(exporter *x, ir_constant *made) {
    const pascal_options *options = x->job->options;
    const program *whole = x->job->program;
    const struct {
        const char *member;
        uint64_t value;
    } settings[] = {
        {"site_count", (uint64_t)x->job->lowered->site_count},
        {"checks", options->checks},
        {"strict", options->strict && options->checks},
        {"stats", options->stats},
        {"leaks", options->leaks},
        {"trace", options->trace},
        {"is_turbo", is_turbo(x->job)},
        {"has_extents", x->plan->has_extents},
        {"has_new", (x->plan->untyped & UNTYPED_BESIDE_NEW) != 0},
        {"is_watched", x->plan->is_watched},
        {"has_tags", x->plan->has_tags},
        {"counts_objects", x->plan->counts_objects},
        {"keeps_cycles", options->keeps_cycles},
        {"stress", options->stress},
        {"has_control_stack", x->plan->has_control_stack},
        {"display_depth", (uint64_t)x->plan->display_depth},
        {"shallow_names", options->uses_display ? (uint64_t)whole->dynamic_names : 0},
        {"heap_size", options->heap_size},
        {"stack_size", options->stack_size},
        {"stack_reserve", x->plan->stack_reserve},
        {"static_bytes", x->plan->static_bytes},
    };
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        ir_add_number(x->ir, made, settings[i].member, (int64_t)settings[i].value);
    }
}

void describe_program(exporter *x) {
    ir_program *p = x->ir;
    ir_constant *made = ir_new_list(p);
    ir_add_code(p, made, "body", x->routines[x->job->program->routines->number].routine);
    ir_add_address(p, made, "sites", describe_sites(x));
    ir_add_text(p, made, "dialect", x->job->dialect->description);
    ir_add_text(p, made, "heap", x->plan->heap);
    add_global(p, made, "heap_kind", x->plan->is_collected ? "collected_heap" : "explicit_heap");
    if (x->plan->is_collected) {
        describe_collected_types(x, made);
    }
    if (x->job->options->instruments) {
        ir_add_address(p, made, "tables", describe_for_trace(x));
        add_global(p, made, "tracer", "the_tracer");
    }
    describe_settings(x, made);
    describe_source(x, ir_add_list(p, made, "source"));
    add_description(x, "Program", "pas_program", false)->constant = made;
}

/* The constants that describe a type to the heap, and an activation record to lib/frame. */
#include "pascal/lower/export/exporter.h"

#include "pascal/runtime/core.h"

#include "pascal/lower/traced_slot.h"
#include "pascal/plan/pointer_map.h"

static const struct {
    const char *name, *type;
} descriptors[GENERATED_COUNT] = {
    [GENERATED_TYPE] = {"Type", "pas_type"},
    [GENERATED_LAYOUT] = {"Layout", "strata_gc_layout"},
    [GENERATED_HANDLE] = {"Handle", "strata_gc_type"},
    [GENERATED_SHAPE] = {"Shape", "strata_frame_shape"},
    [GENERATED_CLOSURE] = {"Closure", "strata_routine"},
};

static ir_slot *descriptor(exporter *x, generated_item *known, generated wanted, char letter,
                           int number) {
    if (known[wanted].data == NULL) {
        const char *name =
            arena_format(x->ir->memory, "%s_%c%d", descriptors[wanted].name, letter, number);
        ir_type *of = ir_runtime_type(x->ir, descriptors[wanted].type, CLASS_STRUCTURE);
        known[wanted].data = ir_new_slot(x->ir, IR_STATIC, name, of);
    }
    return known[wanted].data;
}

ir_slot *type_descriptor(exporter *x, generated wanted, const type *of) {
    return descriptor(x, x->types[of->number].generated, wanted, 'T', of->number);
}

ir_slot *routine_descriptor(exporter *x, generated wanted, const routine *of) {
    return descriptor(x, x->routines[of->number].generated, wanted, 'R', of->number);
}

/* Gives the list of its members, which is still empty. */
static ir_constant *define(exporter *x, ir_slot *named) {
    return ir_add_slot(&x->ir->statics, named)->constant = ir_new_list(x->ir);
}

static ir_slot *define_runs(exporter *x, const ir_slot *layout, const pointer_run *runs,
                            int64_t *count) {
    ir_program *p = x->ir;
    ir_type *of = ir_table_type(p, ir_runtime_type(p, "strata_gc_part", CLASS_STRUCTURE), 0);
    ir_slot *made =
        ir_new_slot(p, IR_STATIC, arena_format(p->memory, "%s_Parts", layout->name), of);
    ir_constant *rows = define(x, made);
    FOR_EACH(run, runs) {
        ir_constant *row = ir_add_list(p, rows, NULL);
        ir_add_number(p, row, "offset", (int64_t)run->offset);
        ir_add_number(p, row, "count", (int64_t)run->count);
        if (run->type->kind != TYPE_POINTER) {
            ir_add_address(p, row, "layout", type_descriptor(x, GENERATED_LAYOUT, run->type));
        }
        ++*count;
    }
    return made;
}

static void define_layout(exporter *x, ir_slot *layout, pointer_map map) {
    ir_program *p = x->ir;
    int64_t count = 0;
    ir_slot *parts = map.runs != NULL ? define_runs(x, layout, map.runs, &count) : NULL;
    ir_constant *made = define(x, layout);
    ir_add_number(p, made, "size", (int64_t)map.bytes);
    ir_add_constant(p, made, "slots", IR_CONSTANT_BITS)->number = (int64_t)map.words;
    if (parts != NULL) {
        ir_add_address(p, made, "parts", parts);
        ir_add_number(p, made, "part_count", count);
    }
}

static void define_type(exporter *x, const type *of) {
    ir_program *p = x->ir;
    ir_slot *handles = x->plan->is_collected ? type_descriptor(x, GENERATED_HANDLE, of) : NULL;
    if (handles != NULL) {
        handles->type = ir_table_type(p, handles->type, PAS_FORMS);
        ir_add_slot(&p->statics, handles);
    }
    ir_constant *made = define(x, type_descriptor(x, GENERATED_TYPE, of));
    ir_add_text(p, made, "name", describe_type(x->job, of));
    ir_add_number(p, made, "bytes", (int64_t)known_shape(x->job, of)->extent.size);
    ir_add_number(p, made, "is_weakly_held", of->is_weakly_held);
    ir_add_number(p, made, "holds_file", of->holds_file);
    ir_add_number(p, made, "is_character", of->kind == TYPE_CHAR || of->is_wide_char);
    ir_add_number(p, made, "trace_row", x->job->options->instruments ? type_row(of) : 0);
    if (needs_drop(of)) {
        ir_add_code(p, made, "drop", action_of(x, GENERATED_DROP, of));
    }
    if (of->holds_counted) {
        ir_add_code(p, made, "retain", action_of(x, GENERATED_RETAIN, of));
    }
    if (handles != NULL && of->holds_pointer) {
        ir_add_address(p, made, "layout", type_descriptor(x, GENERATED_LAYOUT, of));
    }
    if (handles != NULL) {
        ir_add_address(p, made, "handles", handles);
    }
}

void describe_for_heap(exporter *x, const type *of) {
    if (x->plan->is_collected && of->holds_pointer) {
        define_layout(x, type_descriptor(x, GENERATED_LAYOUT, of), map_type(x->job, of));
    }
    if (known_shape(x->job, of)->is_object) {
        define_type(x, of);
    }
}

static void define_shape(exporter *x, const routine *owner, const ir_slot *layout) {
    static const strata_frame_home homes[] = {[RECORD_STACK] = STRATA_FRAME_STACK,
                                              [RECORD_STATIC] = STRATA_FRAME_ELSEWHERE,
                                              [RECORD_HEAP] = STRATA_FRAME_HEAP,
                                              [RECORD_LASTING] = STRATA_FRAME_LASTING};
    ir_program *p = x->ir;
    const routine_plan *planned = plan_of(x->job, owner);
    ir_constant *made = define(x, routine_descriptor(x, GENERATED_SHAPE, owner));
    ir_add_text(p, made, "name", owner->symbol->identifier.name->text);
    ir_add_number(p, made, "home", homes[planned->record_home]);
    ir_add_number(p, made, "depth", owner->depth);
    ir_add_number(p, made, "size", (int64_t)planned->record.size);
    ir_add_number(p, made, "header_offset", (int64_t)planned->header->offset);
    if (layout != NULL) {
        ir_add_address(p, made, "layout", layout);
    }
    if (x->plan->is_collected && lies_on_heap(planned)) {
        const ir_routine *reclaim = define_reclaim(x, owner);
        if (reclaim != NULL) {
            ir_add_code(p, made, "reclaim", reclaim);
        }
        ir_add_slot(&p->statics, routine_descriptor(x, GENERATED_HANDLE, owner));
    }
}

void describe_routine(exporter *x, const routine *owner) {
    const routine_plan *planned = plan_of(x->job, owner);
    ir_slot *layout = NULL;
    if (planned->has_roots && planned->record_holds_pointer) {
        layout = routine_descriptor(x, GENERATED_LAYOUT, owner);
        define_layout(x, layout, map_record(x->job, planned));
    }
    if (planned->record_home > RECORD_NATIVE) {
        define_shape(x, owner, layout);
    }
    if (owner->has_fixed_closure) {
        ir_slot *closure = routine_descriptor(x, GENERATED_CLOSURE, owner);
        closure->has_identity = true;
        ir_add_code(x->ir, define(x, closure), "code", x->routines[owner->number].routine);
    }
}

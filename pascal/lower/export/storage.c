/* The plan's slots, as the IR's: statics, parameters and locals, or members of a unit's data, of an
 * activation record or of a routine's roots. */
#include "pascal/lower/export/exporter.h"

#include "pascal/plan/convention.h"

#include <stb/stb_ds.h>

static ir_type *slot_type(exporter *x, const slot *placed) {
    ir_type *of = export_type(x, placed->type);
    return placed->is_reference ? ir_address_type(x->ir, of) : of;
}

/* Where values may lie at any address their types have no alignment, so a variable has its own. */
static uint64_t slot_alignment(const exporter *x, const slot *placed) {
    bool is_overlaid = placed->symbol != NULL && placed->symbol->is_overlaid;
    bool is_in_memory = placed->home != HOME_NATIVE || !is_simple(placed->type);
    bool has_own = (is_overlaid || (x->ir->is_unaligned && is_in_memory)) &&
                   !placed->is_reference && !placed->is_parameter &&
                   placed->type->kind != TYPE_RUNTIME;
    return has_own ? slot_extent(x->job, placed).alignment : 0;
}

/* plan/survey.h follows addresses through references, but not through thunks or dynamic scope. */
static bool is_unpointed(const exporter *x, const slot *placed) {
    return x->plan->has_tags && !placed->is_addressed && !x->plan->has_thunks &&
           !x->job->options->dynamic_scope;
}

static ir_slot *add_own_slot(exporter *x, ir_slots *list, ir_slot_kind kind, const slot *placed) {
    ir_slot *made = ir_new_slot(x->ir, kind, slot_name(x, placed), slot_type(x, placed));
    made->alignment = slot_alignment(x, placed);
    made->is_unpointed = is_unpointed(x, placed);
    exported(x, placed)->slot = made;
    return ir_add_slot(list, made);
}

/* Returns where the next member goes. `whole` is null for an activation record. */
static ir_member **add_as_member(exporter *x, ir_member **next, ir_slot *whole, const slot *placed,
                                 uint64_t offset) {
    *next = ir_new_member(x->ir, slot_name(x, placed), slot_type(x, placed), offset);
    (*next)->alignment = slot_alignment(x, placed);
    *exported(x, placed) = (exported_slot){whole, *next};
    return &(*next)->next;
}

static ir_type *frame_type(exporter *x, ir_type_kind kind, const char *name, strata_extent extent) {
    ir_type *made = ir_new_type(x->ir, kind, name, extent);
    made->is_frame = true;
    if (name != NULL) {
        ir_add_type(x->ir, made);
    }
    return made;
}

/* One structure, so that each variable lies at the unit's base plus its offset. */
static void export_unit_data(exporter *x, const module *home) {
    arena *memory = x->ir->memory;
    const char *name = arena_format(memory, "%s_U%d", home->identifier.name->text, home->number);
    ir_type *of = frame_type(x, IR_TYPE_STRUCT, arena_format(memory, "Data_U%d", home->number),
                             unit_plan_of(x->job, home)->data);
    ir_slot *data = ir_add_slot(&x->ir->statics, ir_new_slot(x->ir, IR_STATIC, name, of));
    ir_member **next = &of->members;
    for (const slot *each = unit_plan_of(x->job, home)->slots; each != NULL;
         each = each->next_in_unit) {
        next = add_as_member(x, next, data, each, each->offset);
    }
}

static void export_sets(exporter *x) {
    ir_program *p = x->ir;
    const set_constant *sets = x->job->lowered->sets;
    x->sets =
        arena_allocate(p->memory, (sets != NULL ? (size_t)sets->number + 1 : 0) * sizeof *x->sets);
    ir_type *word = ir_runtime_type(p, "uint64_t", CLASS_INT);
    FOR_EACH(set, sets) {
        ir_slot *made = ir_new_slot(p, IR_STATIC, arena_format(p->memory, "Set%d", set->number),
                                    ir_table_type(p, word, (uint64_t)set->count));
        int64_t used = set->count;
        while (used > 1 && set->words[used - 1] == 0) {
            used--;
        }
        made->constant = ir_new_list(p);
        for (int64_t i = 0; i < used; i++) {
            ir_add_constant(p, made->constant, NULL, IR_CONSTANT_BITS)->number =
                (int64_t)set->words[i];
        }
        x->sets[set->number] = ir_add_slot(&p->statics, made);
    }
}

void export_statics(exporter *x) {
    ir_program *p = x->ir;
    export_sets(x);
    FOR_EACH(owner, x->job->program->routines) {
        x->routines[owner->number].slots = arena_allocate(
            p->memory, ((size_t)plan_of(x->job, owner)->slot_count + 1) * sizeof(exported_slot));
        FOR_EACH(each, plan_of(x->job, owner)->slots) {
            if (each->home == HOME_STATIC && data_unit_of(each) == NULL) {
                add_own_slot(x, &p->statics, IR_STATIC, each);
            }
        }
    }
    FOR_EACH(each, x->job->modules) {
        if (is_users_unit(each) && unit_plan_of(x->job, each)->slots != NULL) {
            export_unit_data(x, each);
        }
    }
    if (x->plan->static_record_bytes > 0) {
        ir_type *area = ir_table_type(p, x->basic.byte, x->plan->static_record_bytes);
        x->records = ir_add_slot(&p->statics, ir_new_slot(p, IR_STATIC, "Records", area));
        x->records->alignment = sizeof(void *);
    }
}

/* The variables of blocks share a union, in which each has a structure of its own that puts it at
 * its offset. Moves `fields` past them. */
static ir_member *share_blocks(exporter *x, slot ***fields) {
    uint64_t start = (**fields)->offset / sizeof(void *) * sizeof(void *);
    ir_type *shared = frame_type(x, IR_TYPE_UNION, NULL, (strata_extent){0, 1});
    ir_member **next = &shared->members;
    for (; **fields != NULL && (**fields)->section == SECTION_BLOCKS; ++*fields) {
        const slot *placed = **fields;
        strata_extent extent = slot_extent(x->job, placed);
        extent.size += placed->offset - start;
        strata_layout_finish(&extent);
        strata_layout_overlay(&shared->extent, extent);
        *next = ir_new_member(x->ir, NULL, frame_type(x, IR_TYPE_STRUCT, NULL, extent), start);
        add_as_member(x, &(*next)->type->members, NULL, placed, placed->offset);
        next = &(*next)->next;
    }
    strata_layout_finish(&shared->extent);
    return ir_new_member(x->ir, NULL, shared, start);
}

static ir_type *export_record(exporter *x, const routine *owner) {
    ir_type *made =
        frame_type(x, IR_TYPE_STRUCT, routine_name(x, owner, 'F'), plan_of(x->job, owner)->record);
    ir_member **next = &made->members;
    for (slot **each = plan_of(x->job, owner)->fields; *each != NULL;) {
        if ((*each)->section == SECTION_BLOCKS) {
            *next = share_blocks(x, &each);
            next = &(*next)->next;
        } else {
            next = add_as_member(x, next, NULL, *each, (*each)->offset);
            each++;
        }
    }
    return made;
}

/* The roots are side by side, so that one entry tells the collector of them all. */
static void export_roots(exporter *x, const routine *owner, exported_routine *made) {
    ir_member **next = NULL;
    FOR_EACH(each, plan_of(x->job, owner)->slots) {
        if (each->home != HOME_ROOT) {
            continue;
        }
        if (next == NULL) {
            const char *name = arena_format(x->ir->memory, "Roots_R%d", owner->number);
            ir_type *of = frame_type(x, IR_TYPE_STRUCT, name, (strata_extent){0, sizeof(void *)});
            made->roots =
                ir_add_slot(&made->routine->slots, ir_new_slot(x->ir, IR_LOCAL, "Roots", of));
            made->roots->location = made->routine->start;
            next = &of->members;
        }
        uint64_t *bytes = &made->roots->type->extent.size;
        exported_slot *place = exported(x, each);
        place->member = *next = ir_new_member(x->ir, slot_name(x, each), x->basic.pointer, *bytes);
        next = &(*next)->next;
        *bytes += sizeof(void *);
    }
}

static ir_type *result_of(exporter *x, const type *routine_type) {
    return routine_type->element != NULL ? export_type(x, routine_type->element) : x->basic.nothing;
}

static void keep_parameters(exporter *x, ir_signature *made, ir_type **parameters) {
    made->count = (int)arrlen(parameters);
    made->parameters = arena_allocate(x->ir->memory, arrlenu(parameters) * sizeof *parameters);
    for (int i = 0; i < made->count; i++) {
        made->parameters[i] = parameters[i];
    }
    arrfree(parameters);
}

static void export_parameters(exporter *x, const routine *owner, exported_routine *made) {
    ir_slots *slots = &made->routine->slots;
    if (plan_of(x->job, owner)->has_link) {
        made->link = ir_add_slot(slots, ir_new_slot(x->ir, IR_PARAMETER, "Link", x->basic.link));
    }
    FOR_EACH(each,
             machine_parameters(x->job, owner->symbol->type, plan_of(x->job, owner)->takes_bases)) {
        add_own_slot(x, slots, IR_PARAMETER, arrival_slot(x->job, each));
    }
    ir_type **parameters = NULL;
    FOR_EACH(each, slots->first) {
        arrput(parameters, each->type);
    }
    ir_signature *signature = &made->routine->signature;
    keep_parameters(x, signature, parameters);
    signature->takes_chain = x->plan->has_chain || owner->parent == NULL;
    signature->result =
        owner->result != NULL ? export_type(x, owner->result->type) : x->basic.nothing;
}

static void export_locals(exporter *x, const routine *owner, ir_routine *made) {
    FOR_EACH(each, plan_of(x->job, owner)->slots) {
        if (each->home == HOME_NATIVE && !each->is_parameter) {
            ir_slot *added = add_own_slot(x, &made->slots,
                                          each->is_defined_by_step ? IR_TEMPORARY : IR_LOCAL, each);
            added->location = each->symbol != NULL ? locate(x, each->symbol->identifier.where.start)
                                                   : made->start;
        }
    }
}

/* Objects that cannot stay in registers are kept out of the frame of a caller, which may recurse.
 */
static ir_inlining choose_inlining(const routine_plan *planned) {
    enum { REGISTER_OBJECT_BYTES = 32 };
    if (planned->is_large || planned->local_object_bytes > REGISTER_OBJECT_BYTES) {
        return IR_NEVER_INLINE;
    }
    return planned->is_unrolled ? IR_SHOULD_INLINE : IR_MAY_INLINE;
}

void declare_routine(exporter *x, const routine *declared) {
    const routine_plan *planned = plan_of(x->job, declared);
    exported_routine *own = &x->routines[declared->number];
    ir_routine *made = own->routine = NEW(x->ir->memory, ir_routine);
    made->name = routine_name(x, declared, 'R');
    made->start = locate(x, declared->symbol->identifier.where.start);
    made->end = locate(x, declared->end.start);
    made->may_collect = planned->effects.collects;
    made->inlining = choose_inlining(planned);
    if (x->job->options->instruments && is_users_unit(declared->module)) {
        made->section = declared->module->number;
    }
    export_parameters(x, declared, own);
    export_roots(x, declared, own);
    export_locals(x, declared, made);
    if (planned->record_home != RECORD_NONE) {
        own->record = export_record(x, declared);
    }
}

static ir_type *passed_type(exporter *x, const machine_parameter *parameter) {
    if (parameter->passes == PASSES_BASE) {
        return x->basic.pointer;
    }
    const symbol *formal = parameter->formal;
    ir_type *of = formal->role == ROLE_NAME ? x->basic.routine : export_type(x, formal->type);
    return parameter->passes == PASSES_ADDRESS ? ir_address_type(x->ir, of) : of;
}

/* A routine that is passed takes all that any routine of its type could need. */
const ir_signature *signature_of(exporter *x, const type *routine_type) {
    ir_signature **known = &x->types[routine_type->number].signature;
    if (*known == NULL) {
        ir_type **parameters = NULL;
        arrput(parameters, x->basic.link);
        FOR_EACH(each, machine_parameters(x->job, routine_type, x->plan->is_collected)) {
            arrput(parameters, passed_type(x, each));
        }
        *known = NEW(x->ir->memory, ir_signature);
        **known = (ir_signature){x->plan->has_chain, result_of(x, routine_type), NULL, 0};
        keep_parameters(x, *known, parameters);
    }
    return *known;
}

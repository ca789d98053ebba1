/* Where the pointers of each type and record lie, as the collectors want to be told. */
#include "pascal/emit/writer.h"

#include <inttypes.h>
#include <stb/stb_ds.h>

/* Each word before this has a bit in a layout's `slots`. */
enum { MASKED_BYTES = 64 * sizeof(void *) };

typedef struct run {
    uint64_t offset, count;
    const type *type;
} run;

static void add_run(run **runs, uint64_t offset, const type *of) {
    uint64_t count = 1;
    for (; of->kind == TYPE_ARRAY; of = of->element) {
        count *= (uint64_t)of->index->high - (uint64_t)of->index->low + 1;
    }
    if (of->holds_pointer && count > 0) {
        arrput(*runs, ((run){offset, count, of}));
    }
}

static bool is_masked(run each) {
    return each.type->kind == TYPE_POINTER &&
           each.offset + each.count * sizeof(void *) <= MASKED_BYTES;
}

static void emit_layout(writer *w, char letter, int number, uint64_t bytes, run *runs) {
    uint64_t mask = 0;
    size_t parts = 0;
    print(w, "static const strata_gc_layout Layout_%c%d = {%" PRIu64, letter, number, bytes);
    for (size_t i = 0; i < arrlenu(runs); i++) {
        if (is_masked(runs[i])) {
            mask |= UINT64_MAX >> (64 - runs[i].count) << runs[i].offset / sizeof(void *);
            continue;
        }
        put(w, parts++ == 0 ? ", .parts = (const strata_gc_part[]){" : ", ");
        print(w, "{%" PRIu64 ", %" PRIu64, runs[i].offset, runs[i].count);
        if (runs[i].type->kind != TYPE_POINTER) {
            print(w, ", &Layout_T%d", runs[i].type->number);
        }
        put(w, "}");
    }
    print(w, "%s, .part_count = %zu, .slots = %#" PRIx64 "};\n", parts > 0 ? "}" : "", parts, mask);
    arrfree(runs);
}

void emit_type_layout(writer *w, const type *of) {
    run *runs = NULL;
    if (of->kind != TYPE_RECORD) {
        add_run(&runs, 0, of);
    }
    for (const field *member = of->all_fields; member != NULL; member = member->next_in_record) {
        add_run(&runs, member->offset, member->type);
    }
    emit_layout(w, 'T', of->number, of->shape->extent.size, runs);
}

void emit_record_layout(writer *w, const routine *owner) {
    run *runs = NULL;
    for (slot **each = owner->plan->fields; *each != NULL; each++) {
        if (holds_pointer(*each)) {
            add_run(&runs, (*each)->offset, (*each)->type);
        }
    }
    emit_layout(w, 'R', owner->number, owner->plan->record.size, runs);
}

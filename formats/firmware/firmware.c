#include "formats/firmware/firmware.h"

#include "formats/firmware/frame_walk.h"
#include "formats/firmware/pointers.h"

#include <inttypes.h>
#include <string.h>

typedef struct routine_address {
    uint32_t key;
    size_t value;
} routine_address;

typedef struct linker {
    firmware_image image;
    const routine_table *compiled;
    routine_table linked;
    routine_address *by_address; /* in the order of the linked routines */
    name_index locals;           /* by FILE:NAME, with the file's folders left out */
    name_index weak;
    bool *has_lost_callee; /* it calls a static function that cannot be told from its namesakes */
    size_t *seen_in;       /* one more than the last routine whose code calls it */
} linker;

static size_t routine_at(linker *link, uint32_t address) {
    ptrdiff_t slot = hmgeti(link->by_address, address);
    if (slot >= 0) {
        return link->by_address[slot].value;
    }
    text_pool *pool = link->linked.pool;
    const image_symbol *symbol = image_symbol_below(&link->image, address);
    const char *spelled = pool_format(pool, "0x%" PRIx32, address);
    size_t index = 0;
    if (symbol != NULL && symbol->address == address) {
        const char *unit = symbol->file != NULL ? pool_copy(pool, symbol->file) : NULL;
        index = routine_table_add(&link->linked, symbol->name, unit);
    } else if (symbol != NULL && image_is_code(&link->image, address)) {
        const char *name = pool_format(pool, "%s@%s", symbol->name, spelled);
        index = global_routine(&link->linked, name);
    } else {
        index = global_routine(&link->linked, spelled);
    }
    link->linked.routines[index].origin = spelled;
    hmput(link->by_address, address, index);
    arrput(link->has_lost_callee, false);
    arrput(link->seen_in, 0);
    return index;
}

/* Link-time optimisation leaves local symbols without the name of a source file. */
static const char *local_key(linker *link, const char *file, const char *symbol) {
    bool is_merged = strcmp(file, "<artificial>") == 0 || strstr(file, ".ltrans") != NULL;
    return pool_format(link->linked.pool, "%s:%s", is_merged ? "" : basename(file), symbol);
}

static void add_symbols(linker *link) {
    for (size_t index = 0; index < arrlenu(link->image.symbols); index++) {
        const image_symbol *symbol = &link->image.symbols[index];
        ptrdiff_t routine = (ptrdiff_t)routine_at(link, symbol->address);
        if (symbol->file != NULL) {
            const char *key = local_key(link, symbol->file, symbol->name);
            bool is_new = name_index_find(&link->locals, key) == NO_SUCH_NAME;
            ptrdiff_t value = is_new ? routine : AMBIGUOUS_ROUTINE;
            name_index_set(&link->locals, key, value);
            continue;
        }
        const char *name = pool_copy(link->linked.pool, symbol->name);
        name_index_set(&link->linked.globals, name, routine);
        if (symbol->is_weak) {
            name_index_set(&link->weak, name, routine);
        }
    }
}

/* The linked routine that a compiled one became. gcc names a weak function as if it were static;
 * if a strong one replaced it, only the code shows that, by calling the other. */
static ptrdiff_t counterpart(linker *link, const known_routine *compiled) {
    if (compiled->unit == NULL) {
        return name_index_find(&link->linked.globals, compiled->symbol);
    }
    ptrdiff_t local =
        name_index_find(&link->locals, local_key(link, compiled->unit, compiled->symbol));
    return local != NO_SUCH_ROUTINE ? local : name_index_find(&link->weak, compiled->symbol);
}

static void adopt(known_routine *linked, const known_routine *compiled) {
    if (linked->defined.path == NULL) {
        linked->name = linked->symbol = compiled->symbol;
        linked->unit = linked->unit != NULL ? compiled->unit : NULL;
        linked->defined = compiled->defined;
        linked->source = compiled->source;
    }
    linked->size = compiled->size > linked->size ? compiled->size : linked->size;
    linked->size_origin = SIZE_FROM_COMPILER;
    linked->is_dynamic |= compiled->is_dynamic;
    linked->calls_indirectly |= compiled->calls_indirectly;
}

/* gcc also lists helpers that it tried and dropped; a call of what was not linked is never made.
 * Returns how many definitions were matched. */
static size_t adopt_compiled_routines(linker *link) {
    const known_routine *compiled = link->compiled->routines;
    ptrdiff_t *matches = NULL;
    for (size_t index = 0; index < arrlenu(compiled); index++) {
        arrput(matches, counterpart(link, &compiled[index]));
    }
    size_t count = 0;
    for (size_t index = 0; index < arrlenu(matches); index++) {
        if (matches[index] < 0 || compiled[index].defined.path == NULL) {
            continue;
        }
        known_routine *linked = &link->linked.routines[matches[index]];
        adopt(linked, &compiled[index]);
        count++;
        for (size_t call = 0; call < arrlenu(compiled[index].callees); call++) {
            ptrdiff_t callee = matches[compiled[index].callees[call]];
            if (callee >= 0) {
                arrput(linked->callees, (size_t)callee);
            }
            link->has_lost_callee[matches[index]] |= callee == AMBIGUOUS_ROUTINE;
        }
    }
    arrfree(matches);
    return count;
}

/* Returns whether the compiler names a callee that the code does not. */
static bool add_calls(linker *link, size_t caller, const walked_frame *frame) {
    size_t compiled_count = arrlenu(link->linked.routines[caller].callees);
    for (size_t call = 0; call < arrlenu(frame->callees); call++) {
        size_t callee = routine_at(link, frame->callees[call]);
        link->seen_in[callee] = caller + 1;
        arrput(link->linked.routines[caller].callees, callee);
    }
    for (size_t call = 0; call < compiled_count; call++) {
        if (link->seen_in[link->linked.routines[caller].callees[call]] != caller + 1) {
            return true;
        }
    }
    return false;
}

static void describe_by_code(known_routine *routine, const walked_frame *frame) {
    routine->size = frame->size;
    routine->size_origin = frame->is_unreadable ? SIZE_UNKNOWN : SIZE_FROM_CODE;
    routine->is_dynamic = frame->sets_stack_pointer || frame->pushes_in_loop;
    routine->calls_indirectly = frame->calls_through_pointer || frame->jumps_through_pointer;
}

/* gcc leaves out the argument registers that a function pushes, and all inline assembly. A call
 * through a register that it does not list is inline assembly too, unless it is a long call. */
static void check_by_code(known_routine *routine, const walked_frame *frame, bool has_long_call) {
    if (frame->size > routine->size && !frame->pushes_in_loop) {
        routine->size = frame->size;
        routine->size_origin = SIZE_FROM_CODE;
    }
    bool leaves_by_pointer =
        frame->calls_through_pointer || (frame->jumps_through_pointer && !frame->has_case_labels);
    routine->calls_indirectly |= leaves_by_pointer && !has_long_call;
    routine->is_dynamic |= frame->pushes_in_loop;
}

/* The table grows as calls to unnamed addresses are found. */
static void walk_routines(linker *link, thumb_decoder *decoder, firmware_facts *facts) {
    for (size_t index = 0; index < hmlenu(link->by_address); index++) {
        size_t caller = link->by_address[index].value;
        bool is_compiled = link->linked.routines[caller].defined.path != NULL;
        walked_frame frame =
            walk_frame(&link->image, decoder, link->by_address[index].key, is_compiled);
        bool has_long_call = add_calls(link, caller, &frame) && !link->has_lost_callee[caller];
        if (is_compiled) {
            check_by_code(&link->linked.routines[caller], &frame, has_long_call);
        } else {
            describe_by_code(&link->linked.routines[caller], &frame);
        }
        facts->uses_fpu |= frame.uses_fpu;
        arrfree(frame.callees);
    }
}

static void mark_pointed_routines(linker *link) {
    function_pointer *pointers = find_function_pointers(&link->image);
    for (size_t index = 0; index < arrlenu(pointers); index++) {
        size_t target = routine_at(link, pointers[index].target);
        link->linked.routines[target].is_handler |= pointers[index].is_vector;
        link->linked.routines[target].is_pointed_to |= !pointers[index].is_vector;
    }
    arrfree(pointers);
}

static bool link_routines(linker *link, text_place place, firmware_facts *facts) {
    add_symbols(link);
    if (adopt_compiled_routines(link) == 0 && arrlenu(link->compiled->routines) > 0) {
        return fail_at(place, "it holds none of the functions of the .ci files");
    }
    thumb_decoder *decoder = thumb_decoder_create(&link->image);
    if (decoder == NULL) {
        return fail_at(place, "Capstone cannot decode Thumb code");
    }
    bool has_entry = image_is_code(&link->image, link->image.entry);
    *facts = (firmware_facts){.entry = has_entry ? (ptrdiff_t)routine_at(link, link->image.entry)
                                                 : NO_SUCH_ROUTINE};
    mark_pointed_routines(link);
    walk_routines(link, decoder, facts);
    thumb_decoder_destroy(decoder);
    return true;
}

bool read_firmware(routine_table *table, const char *path, firmware_facts *facts) {
    linker link = {.compiled = table, .linked = {.pool = table->pool}};
    bool is_good =
        image_open(&link.image, path) && link_routines(&link, (text_place){path, 0}, facts);
    routine_table_release(table);
    *table = link.linked;
    image_close(&link.image);
    hmfree(link.by_address);
    name_index_release(&link.locals);
    name_index_release(&link.weak);
    arrfree(link.has_lost_callee);
    arrfree(link.seen_in);
    return is_good;
}

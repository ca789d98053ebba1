#include "formats/firmware/debug/call_types.h"

#include "formats/firmware/debug/inference.h"

#include <dwarf.h>
#include <string.h>

static bool is_table_pointer(const pointee *loaded) {
    return loaded->member != NULL && strncmp(loaded->member, "_vptr", strlen("_vptr")) == 0;
}

/* A virtual call loads the table's pointer from the object, and the function from the table. */
static void find_virtual(inference *inferring, value destination, call_type *type) {
    const node *entry = &inferring->sampled.nodes[destination.node];
    pointee *tables = NULL;
    if (entry->kind == NODE_LOAD && inferring->sampled.nodes[entry->left.node].kind == NODE_LOAD) {
        infer_loaded(inferring, inferring->sampled.nodes[entry->left.node].left, &tables);
        bool agree = arrlenu(tables) > 0;
        for (size_t index = 0; index < arrlenu(tables); index++) {
            agree = agree && is_table_pointer(&tables[index]) && tables[index].record != NULL &&
                    strcmp(tables[index].record, tables->record) == 0;
        }
        type->virtual_in = agree ? tables->record : NULL;
        type->offset = entry->left.offset;
    }
    arrfree(tables);
}

static call_type infer_call(inference *inferring, const frame_call *call, text_pool *pool) {
    call_type type = {.address = call->address};
    pointee *found = NULL;
    start_question(inferring);
    find_virtual(inferring, call->destination, &type);
    bool is_known = type.virtual_in == NULL && infer(inferring, call->destination, &found);
    bool is_member = inferring->sampled.nodes[call->destination.node].kind != NODE_PARAMETER;
    for (size_t index = 0; is_known && index < arrlenu(found); index++) {
        if (dwarf_tag(&found[index].type) != DW_TAG_subroutine_type) {
            continue;
        }
        const char *signature = debug_signature(&found[index].type, pool);
        is_known = signature != NULL && !is_table_pointer(&found[index]);
        arrput(type.signatures, signature);
        if (found[index].record != NULL) {
            is_member &= type.record == NULL || (strcmp(type.record, found[index].record) == 0 &&
                                                 type.offset == found[index].member_offset);
            type.record = found[index].record;
            type.offset = found[index].member_offset;
        }
    }
    if (!is_known) {
        arrfree(type.signatures);
    }
    type.record = is_known && is_member ? type.record : NULL;
    arrfree(found);
    return type;
}

call_type *find_call_types(program *read, size_t index, text_pool *pool) {
    inference inferring;
    call_type *types = NULL;
    if (!start_inference(&inferring, read, index)) {
        return NULL;
    }
    for (size_t call = 0; call < arrlenu(inferring.sampled.calls); call++) {
        if (inferring.sampled.calls[call].callee == NO_FUNCTION) {
            arrput(types, infer_call(&inferring, &inferring.sampled.calls[call], pool));
        }
    }
    finish_inference(&inferring);
    return types;
}

void release_call_types(call_type *types) {
    for (size_t index = 0; index < arrlenu(types); index++) {
        arrfree(types[index].signatures);
    }
    arrfree(types);
}

/* Values, links and activations as --at writes them. */
#include "pascal/runtime/control/activation.h"
#include "pascal/runtime/heap/explicit.h"
#include "pascal/runtime/heap/heap_kind.h"
#include "pascal/runtime/state.h"
#include "pascal/runtime/trace/snapshot.h"
#include "pascal/runtime/values/counted.h"
#include "pascal/runtime/values/stored.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_TEXT = 1000, MOST_ELEMENTS = 100 };

static char text[LONGEST_TEXT + sizeof " ..."];
static size_t length;

static struct {
    pas_region **items;
    size_t count, capacity, next;
    uint64_t snapshot;
} reached = {.snapshot = 1};

static const pas_trace_tables *tables(void) {
    return pas_running.program->tables;
}

void pas_put_text(const char *format, ...) {
    if (length >= LONGEST_TEXT) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    length += (size_t)vsnprintf(text + length, LONGEST_TEXT + 1 - length, format, arguments);
    va_end(arguments);
    if (length >= LONGEST_TEXT) {
        memcpy(text + LONGEST_TEXT, " ...", sizeof " ...");
    }
}

const char *pas_take_text(void) {
    if (length == 0) {
        text[0] = '\0';
    }
    length = 0;
    return text;
}

const char *pas_owner_name(int64_t routine, int64_t unit) {
    return unit != 0 ? tables()->units[unit].name : tables()->routines[routine].name;
}

/* A counted value's elements are written where the value is. */
static void reach(pas_region *region) {
    if (region->listed_in != reached.snapshot && !(region->is_buffer && region->type != 0)) {
        region->listed_in = reached.snapshot;
        reached.items =
            pas_grow(reached.items, reached.count, &reached.capacity, sizeof *reached.items);
        reached.items[reached.count++] = region;
    }
}

pas_region *pas_next_reached(void) {
    return reached.next < reached.count ? reached.items[reached.next++] : NULL;
}

void pas_forget_reached(void) {
    reached.count = reached.next = 0;
    reached.snapshot++;
}

static int64_t ordinal_at(const pas_traced_type *type, const char *address) {
    uint64_t bits = 0;
    memcpy(&bits, address, (size_t)type->bytes);
    int unused = 64 - 8 * (int)type->bytes;
    return type->kind == PAS_IS_SIGNED ? (int64_t)(bits << unused) >> unused : (int64_t)bits;
}

static void put_ordinal(const pas_traced_type *type, int64_t value) {
    if (type->kind == PAS_IS_BOOLEAN) {
        pas_put_text(value != 0 ? "true" : "false");
    } else if (type->kind == PAS_IS_CHAR) {
        pas_put_text(value >= ' ' && value <= '~' ? "'%c'" : "chr(%d)", (int)value);
    } else if (type->kind == PAS_IS_ENUMERATION && value >= 0 && value < type->member_count) {
        pas_put_text("%s", tables()->members[type->first_member + value].name);
    } else {
        pas_put_text(type->kind == PAS_IS_UNSIGNED ? "%" PRIu64 : "%" PRId64, value);
    }
}

static void put_set(const pas_traced_type *type, const char *address) {
    const char *separator = "";
    pas_put_text("[");
    for (int64_t bit = 0; bit < 8 * type->bytes && length < LONGEST_TEXT; bit++) {
        if (address[bit / 8] >> (bit % 8) & 1) {
            pas_put_text("%s", separator);
            put_ordinal(&tables()->types[type->element], type->low + bit);
            separator = ", ";
        }
    }
    pas_put_text("]");
}

static int64_t bound_of(const pas_call_state *call, int64_t number) {
    const pas_traced_slot *slot = pas_slot_numbered(call->routine, number);
    return ordinal_at(&tables()->types[slot->type], pas_slot_address(call, slot));
}

static int64_t count_of(const pas_call_state *call, const pas_traced_type *array) {
    return array->kind == PAS_IS_ARRAY
               ? array->high - array->low + 1
               : bound_of(call, array->high) - bound_of(call, array->low) + 1;
}

static int64_t bytes_of(const pas_call_state *call, const pas_traced_type *type) {
    return type->kind == PAS_IS_CONFORMANT
               ? count_of(call, type) * bytes_of(call, &tables()->types[type->element])
               : type->bytes;
}

static bool is_plain_string(const pas_traced_type *element, const char *address, int64_t count) {
    if (element->kind != PAS_IS_CHAR || !pas_is_set(address, (uint64_t)count)) {
        return false;
    }
    for (int64_t i = 0; i < count; i++) {
        if ((unsigned char)address[i] < ' ') {
            return false;
        }
    }
    return true;
}

/* As Turbo Pascal writes it, so that it takes one line. */
static void put_string(const char *characters, int64_t count) {
    pas_put_text("'");
    for (int64_t i = 0; i < count && length < LONGEST_TEXT; i++) {
        unsigned char each = (unsigned char)characters[i];
        pas_put_text(each < ' ' ? "'#%d'" : each == '\'' ? "'%c" : "%c", each);
    }
    pas_put_text("'");
}

static void put_elements(const pas_call_state *call, const pas_traced_type *type,
                         const char *address, int64_t count) {
    const pas_traced_type *element = &tables()->types[type->element];
    if (count > 0 && is_plain_string(element, address, count)) {
        put_string(address, count);
        return;
    }
    pas_put_text("[");
    for (int64_t i = 0; i < count && i < MOST_ELEMENTS && length < LONGEST_TEXT; i++) {
        pas_put_text(i > 0 ? ", " : "%s", "");
        pas_put_value(call, type->element, address + i * bytes_of(call, element));
    }
    if (count > MOST_ELEMENTS) {
        pas_put_text(", ... %" PRId64 " more", count - MOST_ELEMENTS);
    }
    pas_put_text("]");
}

static void put_counted(const pas_traced_type *type, pas_pointer value) {
    const pas_region *block = value != NULL ? pas_region_at(value) : NULL;
    if (block != NULL && (block->is_dead || !block->is_buffer)) {
        pas_put_text("?");
        return;
    }
    if (block != NULL) {
        long long shares = pas_head(value)->references;
        pas_put_text("-> #%" PRIu64 " (%lld share%s) = ", block->number, shares,
                     shares == 1 ? "" : "s");
    }
    if (type->kind == PAS_IS_LONG_STRING) {
        put_string(pas_items(value), pas_length(value));
    } else {
        put_elements(NULL, type, pas_items(value), pas_length(value));
    }
}

static bool is_active(const pas_traced_member *member, const char *record) {
    if (member->tag == 0) {
        return true;
    }
    const pas_traced_member *tag = &tables()->members[member->tag];
    const pas_traced_type *type = &tables()->types[tag->type];
    if (!is_active(tag, record) || !pas_is_set(record + tag->offset, (uint64_t)type->bytes)) {
        return false;
    }
    uint64_t value = (uint64_t)ordinal_at(type, record + tag->offset);
    return value < 64 && (member->cases >> value & 1);
}

static void put_record(const pas_call_state *call, const pas_traced_type *type,
                       const char *address) {
    const char *separator = "";
    pas_put_text("(");
    for (int64_t i = 0; i < type->member_count && length < LONGEST_TEXT; i++) {
        const pas_traced_member *member = &tables()->members[type->first_member + i];
        if (is_active(member, address)) {
            pas_put_text("%s%s: ", separator, member->name);
            pas_put_value(call, member->type, address + member->offset);
            separator = "; ";
        }
    }
    pas_put_text(")");
}

static void put_referent(const pas_call_state *from, const char *address, int64_t type);

/* Turbo Pascal's `@` makes pointers to variables and into objects. */
static bool is_plain_address(pas_pointer pointer, const pas_region *within) {
    const pas_program *program = pas_running.program;
    bool starts_object =
        within != NULL && within->number != 0 && within->start == pas_address(pointer);
    return program->has_extents && !starts_object && (within == NULL || !within->is_dead) &&
           program->heap_kind->is_live(pointer);
}

static void put_pointer(pas_pointer pointer, int64_t target_type) {
    const pas_heap_kind *heap = pas_running.program->heap_kind;
    pas_region *object = pointer != NULL ? pas_region_at(heap->address(pointer)) : NULL;
    if (pointer == NULL) {
        pas_put_text("nil");
    } else if (is_plain_address(pointer, object)) {
        pas_put_text("-> ");
        put_referent(pas_newest_call(pas_control.task), heap->address(pointer), target_type);
    } else if (object == NULL || object->number == 0 || object->is_dead ||
               !heap->is_live(pointer)) {
        pas_put_text("dangling");
    } else {
        pas_put_text("-> #%" PRIu64, object->number);
        reach(object);
    }
}

static pas_pointer strengthened(pas_pointer weak) {
    const pas_heap_kind *heap = pas_running.program->heap_kind;
    if (!heap->is_collected) {
        return pas_weak_cell_object(weak);
    }
    pas_pointer object = weak != NULL ? strata_gc_weak_key(pas_control.mutator, weak) : NULL;
    return object != NULL && heap->is_live(object) ? object : NULL;
}

static void put_routine_name(const pas_traced_routine *routine) {
    if (routine->kind != PAS_IS_THUNK) {
        pas_put_text("%s", routine->name);
        return;
    }
    char argument[PAS_QUOTE_BYTES];
    pas_put_text("thunk for %s", pas_quote(pas_running.program->source, (uint32_t)routine->start,
                                           (uint32_t)routine->end, argument));
}

static void put_routine(const strata_routine *value) {
    for (int64_t i = 0; i < tables()->routine_count; i++) {
        if (tables()->routines[i].code == (intptr_t)value->code) {
            put_routine_name(&tables()->routines[i]);
        }
    }
    pas_put_text(", access link ");
    pas_put_link(value->access);
}

static void put_handle(const pas_traced_type *type, pas_pointer handle) {
    int64_t kind = type->kind;
    static const char *const states[] = {"suspended", "running", "finished"};
    if (kind == PAS_IS_WEAK || handle == NULL) {
        put_pointer(handle != NULL ? strengthened(handle) : NULL, type->element);
    } else if (kind == PAS_IS_CLOSURE) {
        pas_put_text("closure of ");
        put_routine((const strata_routine *)handle);
    } else if (kind == PAS_IS_TASK) {
        pas_put_text("a %s task", states[strata_task_get_state((strata_task *)handle)]);
    } else {
        put_pointer(handle, type->element);
    }
}

static void put_real(const pas_traced_type *type, const char *address) {
    union {
        float single;
        double real;
        int64_t scaled;
        pas_real48 six_bytes;
        long double extended;
    } value = {.extended = 0};
    memcpy(&value, address, (size_t)type->bytes);
    if (type->low != 0) {
        pas_put_text("%.19Lg", (long double)value.scaled / type->low);
    } else if (type->bytes == sizeof value.single) {
        pas_put_text("%.7g", (double)value.single);
    } else if (type->bytes == sizeof value.six_bytes) {
        pas_put_text("%.11g", pas_from_real48(value.six_bytes));
    } else if (type->bytes == sizeof value.real) {
        pas_put_text("%.15g", value.real);
    } else {
        pas_put_text("%.18Lg", value.extended);
    }
}

static void put_bytes(const char *address, int64_t count) {
    pas_put_text("bytes");
    for (int64_t i = 0; i < count && length < LONGEST_TEXT; i++) {
        pas_put_text(" %02X", (unsigned char)address[i]);
    }
}

static void put_scalar(const pas_traced_type *type, const char *address) {
    if (type->kind == PAS_IS_REAL) {
        put_real(type, address);
    } else if (type->kind == PAS_IS_BITS) {
        put_bytes(address, type->bytes);
    } else if (type->kind == PAS_IS_SET) {
        put_set(type, address);
    } else if (type->kind == PAS_IS_ROUTINE) {
        put_routine((const strata_routine *)address);
    } else {
        put_ordinal(type, ordinal_at(type, address));
    }
}

static pas_pointer pointer_at(const char *address) {
    return pas_is_set(address, sizeof(pas_pointer)) ? *(const pas_pointer *)address : NULL;
}

void pas_put_value(const pas_call_state *call, int64_t number, const char *address) {
    const pas_traced_type *type = &tables()->types[number];
    if (type->kind == PAS_IS_ARRAY || type->kind == PAS_IS_CONFORMANT) {
        put_elements(call, type, address, count_of(call, type));
    } else if (type->kind == PAS_IS_SHORT_STRING && pas_is_set(address, 1)) {
        put_string(address + 1, (unsigned char)address[0]);
    } else if (type->kind == PAS_IS_LONG_STRING || type->kind == PAS_IS_DYNAMIC_ARRAY) {
        put_counted(type, pointer_at(address));
    } else if (type->kind == PAS_IS_RECORD) {
        put_record(call, type, address);
    } else if (type->kind == PAS_IS_FILE || type->kind == PAS_IS_OPAQUE) {
        pas_put_text("(%s)", type->name != NULL ? type->name : "untyped");
    } else if (type->kind >= PAS_IS_POINTER && type->kind <= PAS_IS_TASK) {
        put_handle(type, pointer_at(address));
    } else if (pas_is_set(address, (uint64_t)type->bytes)) {
        put_scalar(type, address);
    } else {
        pas_put_text("?");
    }
}

static uintptr_t word_in(const pas_call_state *call, const pas_traced_slot *slot) {
    const char *address = slot != NULL ? pas_slot_address(call, slot) : NULL;
    return address != NULL && pas_is_set(address, sizeof(uintptr_t)) ? *(const uintptr_t *)address
                                                                     : 0;
}

const char *pas_value_address(const pas_call_state *call, const pas_traced_slot *slot) {
    if ((slot->flags & PAS_SLOT_REFERS) == 0) {
        return pas_slot_address(call, slot);
    }
    return (const char *)(word_in(call, slot) +
                          word_in(call, pas_slot_numbered(call->routine, slot->base)));
}

/* Names the variable that starts at an address, or holds it. */
static bool put_variable_at(const pas_call_state *call, const char *address, int64_t type) {
    for (const pas_traced_slot *slot = pas_first_slot(call->routine);
         slot < pas_end_slot(call->routine); slot++) {
        const pas_traced_type *held = &tables()->types[slot->type];
        bool is_alias = (slot->flags & PAS_SLOT_IS_ALIAS) != 0;
        const char *start = is_alias ? NULL : pas_value_address(call, slot);
        if (start == NULL || address < start || address >= start + bytes_of(call, held) ||
            !pas_is_in_scope(call, slot)) {
            continue;
        }
        pas_put_text("%s", slot->role == PAS_AS_TEMPORARY ? "a temporary" : slot->name);
        if (held->kind == PAS_IS_ARRAY && held->element == type) {
            pas_put_text("[");
            put_ordinal(&tables()->types[held->index],
                        held->low + (address - start) / tables()->types[type].bytes);
            pas_put_text("]");
        } else if (slot->type != type && held->kind != PAS_IS_CONFORMANT && address > start) {
            pas_put_text(" + %td", address - start);
        }
        pas_put_text(" of %s [%" PRIu64 "]", pas_owner_name(slot->routine, slot->unit),
                     call->callers);
        return true;
    }
    return false;
}

static void put_referent(const pas_call_state *from, const char *address, int64_t type) {
    pas_region *object = pas_region_at(address);
    if (object != NULL && object->number != 0) {
        pas_put_text("#%" PRIu64, object->number);
        if (address > object->start) {
            pas_put_text(" + %td", address - object->start);
        }
        reach(object);
        return;
    }
    for (const pas_call_state *call = from; call != NULL; call = call->caller) {
        if (put_variable_at(call, address, type)) {
            return;
        }
    }
    pas_put_text("%p", (const void *)address);
}

void pas_put_slot(const pas_call_state *call, const pas_traced_slot *slot) {
    const char *address = pas_value_address(call, slot);
    if (address == NULL) {
        pas_put_text("?");
        return;
    }
    if (slot->flags & PAS_SLOT_IS_ALIAS) {
        pas_put_text("-> ");
        put_referent(call, address, slot->type);
        pas_put_text(" = ");
    } else if ((slot->flags & PAS_SLOT_REFERS) && (slot->flags & PAS_SLOT_IS_STATIC) == 0) {
        pas_put_text("-> %p = ", (const void *)address);
    }
    pas_put_value(call, slot->type, address);
}

static bool is_shown_argument(const pas_traced_slot *slot) {
    int64_t kind = tables()->types[slot->type].kind;
    return slot->role == PAS_AS_VALUE && kind >= PAS_IS_SIGNED && kind <= PAS_IS_REAL;
}

void pas_keep_arguments(pas_call_state *call) {
    const pas_traced_slot *first = pas_first_slot(call->routine);
    const pas_traced_slot *end = pas_end_slot(call->routine);
    size_t bytes = 0;
    for (const pas_traced_slot *slot = first; slot < end; slot++) {
        bytes += is_shown_argument(slot) ? (size_t)tables()->types[slot->type].bytes : 0;
    }
    char *next = call->arguments = bytes > 0 ? pas_snapshot_room(bytes) : NULL;
    for (const pas_traced_slot *slot = first; next != NULL && slot < end; slot++) {
        if (is_shown_argument(slot)) {
            size_t size = (size_t)tables()->types[slot->type].bytes;
            next = (char *)memcpy(next, pas_slot_address(call, slot), size) + size;
        }
    }
}

void pas_put_call(const pas_call_state *call) {
    const char *next = call->arguments;
    put_routine_name(call->routine);
    for (const pas_traced_slot *slot = pas_first_slot(call->routine);
         next != NULL && slot < pas_end_slot(call->routine); slot++) {
        if (is_shown_argument(slot)) {
            pas_put_text(next == call->arguments ? "(" : ",");
            put_scalar(&tables()->types[slot->type], next);
            next += tables()->types[slot->type].bytes;
        }
    }
    pas_put_text("%s", next != NULL ? ")" : "");
}

void pas_put_link(const strata_frame *link) {
    const pas_call_state *call = pas_call_linked(link);
    pas_region *record = link != NULL ? pas_region_at(link) : NULL;
    if (link == &pas_program_frame) {
        pas_put_text("-> %s [0]", tables()->routines[0].name);
    } else if (call != NULL) {
        pas_put_text("-> ");
        pas_put_call(call);
        pas_put_text(" [%" PRIu64 "]", call->callers);
    } else if (record != NULL && record->routine != NULL) {
        pas_put_text("-> the record of %s at %p", record->routine->name,
                     (const void *)record->start);
        reach(record);
    } else {
        pas_put_text("nil");
    }
}

#include "cli/check/heap/misuse.h"

#include "cli/check/containers.h"
#include "cli/check/report/values.h"

#include <signal.h>
#include <string.h>

/* The latest block of a slot. Its state is BLOCK_UNUSED if there is no such slot. */
typedef struct {
    uintptr_t start;
    size_t size;
    size_t slot_size; /* 0 outside the small arena */
    block_record record;
} block;

static block block_around(const target *process, uintptr_t address) {
    const heap_layout *heap = &process->heap;
    if (!in_arenas(heap, address) ||
        unit_in_arena(heap, address) >= heap->used_units[arena_of(heap, address)]) {
        return (block){0};
    }
    size_t unit = unit_of(heap, address);
    span own;
    target_read(process, (uintptr_t)&heap->spans[unit], &own, sizeof own);
    if (arena_of(heap, address) != ARENA_SMALL) {
        target_read(process, (uintptr_t)&heap->spans[unit - own.units_back], &own, sizeof own);
        return (block){own.first_slot, own.slot_size, 0, own.only_record};
    }
    uint32_t slot = small_slot_of(&own, address);
    block found = {.start = own.first_slot + slot * own.slot_size, .slot_size = own.slot_size};
    target_read(process, (uintptr_t)&heap->slot_tables[unit].records[slot], &found.record,
                sizeof found.record);
    found.size = found.record.size;
    return found;
}

/* "8 bytes into a freed block of 32 bytes" */
static char *position_in(block near, uintptr_t address) {
    uintptr_t end = near.start + near.size;
    uintptr_t distance = address < near.start ? near.start - address
                         : address < end      ? address - near.start
                                              : address - end;
    const char *side = address < near.start ? "before" : address < end ? "into" : "after";
    const char *freed = near.record.state == BLOCK_FREED ? "freed " : "";
    if (distance == 0) {
        return formatted("%s a %sblock of %s", address < end ? "at the start of" : "just after",
                         freed, counted(near.size, "byte").text);
    }
    return formatted("%s %s a %sblock of %s", counted(distance, "byte").text, side, freed,
                     counted(near.size, "byte").text);
}

/* Takes the message. */
static json_t *make_error(const target *process, const char *kind, char *message, stack_id stack,
                          block near) {
    stack_id freed = near.record.state == BLOCK_FREED ? near.record.freed : 0;
    return json_pack("{ss so so so so}", "kind", kind, "message", taken_text(message), "stack",
                     named_stack(process, stack), "allocated",
                     named_stack(process, near.record.allocated), "freed",
                     named_stack(process, freed));
}

static json_t *make_error_near(const target *process, const char *kind, const char *action,
                               uintptr_t address, const char *ending, stack_id stack, block near) {
    char *position = position_in(near, address);
    char *message = formatted("%s %s%s", action, position, ending);
    free(position);
    return make_error(process, kind, message, stack, near);
}

/* new[] puts the count of objects with destructors before them, and only delete[] knows that. */
static bool is_after_array_cookie(block near, const checker_request *request) {
    size_t offset = request->address - near.start;
    return near.record.state == BLOCK_LIVE && near.record.family == FAMILY_NEW_ARRAY &&
           request->family != FAMILY_NEW_ARRAY && (offset == 8 || offset == 16);
}

json_t *explain_bad_free(const target *process, const checker_request *request) {
    block near = block_around(process, request->address);
    if (near.record.state == BLOCK_UNUSED) {
        return make_error(process, "invalid-free",
                          formatted("a release of an address that no allocation returned"),
                          request->stack, (block){0});
    }
    if (near.start == request->address) {
        return make_error(
            process, "double-free",
            formatted("a second release of a block of %s", counted(near.size, "byte").text),
            request->stack, near);
    }
    if (is_after_array_cookie(near, request)) {
        return explain_mismatch(process, request);
    }
    return make_error_near(process, "invalid-free", "a release of an address", request->address, "",
                           request->stack, near);
}

/* A library may have private operators, which call malloc and free. */
static bool starts_in(const json_t *stack, const char *function) {
    return strncmp(text_member(json_array_get(stack, 0), "function"), function, strlen(function)) ==
           0;
}

json_t *explain_mismatch(const target *process, const checker_request *request) {
    static const char *const allocators[] = {"malloc", "new", "new[]", "?"};
    static const char *const releasers[] = {"free", "delete", "delete[]", "?"};
    block near = block_around(process, request->address);
    char *message =
        formatted("a block of %s from %s is released with %s", counted(near.size, "byte").text,
                  allocators[near.record.family], releasers[request->family % 4]);
    json_t *error = make_error(process, "mismatched-free", message, request->stack, near);
    if (starts_in(json_object_get(error, "allocated"), "operator new") ||
        starts_in(json_object_get(error, "stack"), "operator delete")) {
        json_decref(error);
        return NULL;
    }
    return error;
}

static bool is_damaged(const target *process, uintptr_t address) {
    unsigned char byte = 0;
    return target_read(process, address, &byte, 1) && byte != PAINT;
}

static uintptr_t first_paint_of(block near) {
    return near.start + (near.record.state == BLOCK_LIVE ? near.size : 0);
}

/* Whether a write ran from this slot's first painted byte to its last. */
static bool is_run_over(const target *process, block near) {
    return near.slot_size != 0 && is_damaged(process, first_paint_of(near)) &&
           is_damaged(process, near.start + near.slot_size - 1);
}

/* Small slots touch, so the damage in one may be a neighbour's doing. Moves `address` with the
 * blame. */
static block culprit_of(const target *process, uintptr_t *address) {
    block near = block_around(process, *address);
    if (near.slot_size == 0) {
        return near;
    }
    block next = block_around(process, near.start + near.slot_size);
    if (*address > near.start + near.size && next.record.state == BLOCK_LIVE &&
        is_damaged(process, next.start - 1)) {
        return next;
    }
    block earlier = near;
    bool is_continuous = *address == first_paint_of(near);
    for (int count = 0; is_continuous && count < MOST_SLOTS; count++) {
        earlier = block_around(process, earlier.start - 1);
        is_continuous = is_run_over(process, earlier);
        if (is_continuous && earlier.record.state == BLOCK_LIVE) {
            near = earlier;
            *address = first_paint_of(near);
        }
    }
    for (int count = 0; near.record.state == BLOCK_UNUSED && near.slot_size != 0 && count < 64;
         count++) {
        near = block_around(process, near.start - 1);
    }
    return near;
}

json_t *explain_damage(const target *process, uintptr_t address, stack_id noticed) {
    block near = culprit_of(process, &address);
    if (near.record.state == BLOCK_UNUSED) {
        return make_error(process, "overrun", formatted("a write between blocks, found later"), 0,
                          (block){0});
    }
    bool is_inside = address - near.start < near.size;
    bool is_being_released = near.start == block_around(process, address).start && noticed != 0;
    return make_error_near(process, is_inside ? "use-after-free" : "overrun", "a write", address,
                           is_being_released ? ", found at its release" : ", found later",
                           is_being_released ? noticed : 0, near);
}

/* Not a null pointer, a write to a constant, a truncated file or a stack that has overflowed. */
static bool leads_nowhere(const target *process, const checker_request *request) {
    enum { NULL_PAGES = 64 << 10, BELOW_STACK = 1 << 20 };
    const mapping *above = RANGE_AT(process->mappings, request->address + BELOW_STACK);
    return request->signal == SIGSEGV && request->address >= NULL_PAGES &&
           RANGE_AT(process->mappings, request->address) == NULL &&
           (above == NULL || strcmp(above->path, "[stack]") != 0);
}

json_t *explain_fault(const target *process, const checker_request *request) {
    static const char *const actions[] = {"an access", "a read", "a write"};
    const char *action = actions[request->access % 3];
    if (request->kind == REQUEST_EXIT) {
        return !leads_nowhere(process, request)
                   ? NULL
                   : make_error(process, "wild-access",
                                formatted("%s through a pointer that leads nowhere", action), 0,
                                (block){0});
    }
    block near = block_around(process, request->address);
    bool is_freed = near.record.state == BLOCK_FREED;
    if (arena_of(&process->heap, request->address) != ARENA_GUARDED ||
        near.record.state == BLOCK_UNUSED ||
        (!is_freed && request->address - near.start < near.size)) {
        return NULL;
    }
    return make_error_near(process, is_freed ? "use-after-free" : "overrun", action,
                           request->address, "", 0, near);
}

/* The text of --at: the stack, the display and the objects that they reach. */
#include "pascal/runtime/control/activation.h"
#include "pascal/runtime/state.h"
#include "pascal/runtime/trace/snapshot.h"

#include <inttypes.h>
#include <stdio.h>

/* A deeper stack shows this many records at each end. */
enum { END_RECORDS = 100, MOST_OBJECTS = 1000 };

static const char CALLER[] = "caller", CALLEE[] = "callee", LOADER[] = "loader";

static const pas_trace_tables *tables(void) {
    return pas_running.program->tables;
}

static void print_row(const char *offset, const char *name, const char *room, const char *writer) {
    fprintf(stderr, "    %6s  %-16s  %-7s  %-10s  %s\n", offset, name, room, writer,
            pas_take_text());
}

static void print_field(int64_t offset, const char *name, const char *room, const char *writer) {
    char place[sizeof "+9223372036854775807"] = "";
    if (offset >= 0) {
        snprintf(place, sizeof place, "+%" PRId64, offset);
    }
    print_row(place, name, room, writer);
}

static bool is_passed(const pas_traced_slot *slot) {
    return slot->role >= PAS_AS_VALUE;
}

static bool precedes_links(const pas_traced_slot *slot) {
    return is_passed(slot) || slot->role == PAS_AS_RESULT;
}

/* The caller passes a structure or an `inout` by its address, and the callee copies it. */
static bool is_written_by_caller(const pas_traced_slot *slot) {
    int64_t kind = tables()->types[slot->type].kind;
    bool is_structure =
        (kind >= PAS_IS_SET && kind <= PAS_IS_RECORD) || kind == PAS_IS_SHORT_STRING;
    if (slot->role == PAS_AS_RESULT) {
        return (slot->flags & PAS_SLOT_IS_ALIAS) != 0;
    }
    return is_passed(slot) && slot->role != PAS_AS_INOUT &&
           (slot->role != PAS_AS_VALUE || !is_structure);
}

static void print_slot(const pas_call_state *call, const pas_traced_slot *slot) {
    char name[2 * PAS_QUOTE_BYTES];
    const char *format = slot->role == PAS_AS_RESULT   ? "result"
                         : slot->role == PAS_AS_SOURCE ? "address of %s"
                                                       : "%s";
    if (slot->unit != 0) {
        snprintf(name, sizeof name, "%s.%s", tables()->units[slot->unit].name, slot->name);
    } else {
        snprintf(name, sizeof name, format, slot->name);
    }
    pas_put_slot(call, slot);
    if (slot->flags & PAS_SLOT_IS_STATIC) {
        print_field(slot->unit != 0 ? slot->offset : -1, name, LOADER, "program");
    } else {
        print_field(slot->flags & PAS_SLOT_IS_LOOSE ? -1 : slot->offset, name,
                    precedes_links(slot) ? CALLER : CALLEE,
                    is_written_by_caller(slot) ? CALLER : CALLEE);
    }
}

static void print_slots(const pas_call_state *call, bool before_links) {
    for (const pas_traced_slot *slot = pas_first_slot(call->routine);
         slot < pas_end_slot(call->routine); slot++) {
        if (slot->role != PAS_AS_TEMPORARY && slot->role != PAS_AS_BASE &&
            precedes_links(slot) == before_links && pas_is_in_scope(call, slot)) {
            print_slot(call, slot);
        }
    }
}

static void put_caller(const pas_call_state *call) {
    if (call->caller == NULL) {
        pas_put_text("nil");
        return;
    }
    pas_put_text("-> ");
    pas_put_call(call->caller);
    pas_put_text(" [%" PRIu64 "]", call->caller->callers);
}

/* A native record has no header to speak of: the machine's own frame does its work. */
static void print_links(const pas_call_state *call) {
    bool has_header = call->routine->home > PAS_IN_MACHINE_STACK && tables()->frames != 0;
    int64_t start = has_header ? call->routine->header_offset : -(int64_t)sizeof(strata_frame);
    const strata_frame *header = has_header ? (const strata_frame *)(call->record + start) : NULL;
    put_caller(call);
    print_field(start + (int64_t)offsetof(strata_frame, control), "control link", CALLER, CALLER);
    pas_put_link(call->routine->depth == 2 ? &pas_program_frame : call->access);
    print_field(start + (int64_t)offsetof(strata_frame, access), "access link", CALLER, CALLER);
    if (header != NULL) {
        pas_put_text("line %u", pas_position_of((uint32_t)header->site).line);
        print_field(start + (int64_t)offsetof(strata_frame, site), "return to", CALLER, CALLER);
    }
    if (header != NULL && pas_running.program->display_depth > 0) {
        pas_put_link(header->saved_display);
        print_field(start + (int64_t)offsetof(strata_frame, saved_display), "saved display", CALLEE,
                    CALLEE);
    }
}

static void print_call(const pas_call_state *call) {
    static const char *const homes[] = {"on the machine's stack",
                                        "on the machine's stack",
                                        "on the stack",
                                        "in the static area",
                                        "on the heap",
                                        "on the heap"};
    const pas_traced_routine *routine = call->routine;
    bool is_program = routine == tables()->routines;
    pas_put_call(call);
    fprintf(stderr, "  [%" PRIu64 "] %s, depth %" PRId64 ", %s", call->callers, pas_take_text(),
            routine->depth, homes[is_program ? PAS_IN_STATIC_AREA : routine->home]);
    if (call->record != NULL) {
        fprintf(stderr, " at %p, %" PRId64 " bytes", (const void *)call->record, routine->bytes);
    }
    fputc('\n', stderr);
    print_slots(call, true);
    if (!is_program) {
        print_links(call);
    }
    print_slots(call, false);
}

static void print_stack(const pas_call_state *newest) {
    for (const pas_call_state *call = newest; call != NULL; call = call->caller) {
        if (call->callers < END_RECORDS || newest->callers - call->callers < END_RECORDS) {
            print_call(call);
        } else if (call->callers == END_RECORDS) {
            fprintf(stderr, "  ... %" PRIu64 " more records ...\n",
                    newest->callers + 1 - 2 * (uint64_t)END_RECORDS);
        }
    }
}

static void print_stacks(const pas_call_state *newest) {
    const strata_task *task = pas_control.task;
    fprintf(stderr, "%s, newest record first", task != NULL ? "The running task's stack" : "Stack");
    if (pas_running.program->has_control_stack) {
        fprintf(stderr, "; top_sp = %p, top = %p", (void *)pas_control.top_sp,
                (void *)pas_control.top);
    }
    fputc('\n', stderr);
    pas_put_text("value");
    print_row("offset", "field", "room by", "written by");
    print_stack(newest);
    while (task != NULL) {
        task = strata_task_resumer(task);
        fputs("Resumed from\n", stderr);
        print_stack(pas_newest_call(task));
    }
}

static void print_display(void) {
    for (uint32_t depth = 1; depth <= pas_running.program->display_depth; depth++) {
        pas_put_link(pas_control.display[depth]);
        fprintf(stderr, "%s  d[%u] %s\n", depth == 1 ? "Display\n" : "", depth, pas_take_text());
    }
}

static void print_lasting_record(const pas_region *record) {
    const pas_call_state ended = {.routine = record->routine, .record = record->start};
    const strata_frame *header =
        (const strata_frame *)(record->start + record->routine->header_offset);
    fprintf(stderr, "  the record of %s at %p\n", record->routine->name,
            (const void *)record->start);
    print_slots(&ended, true);
    if (record->routine->depth > 2) {
        pas_put_link(header->access);
        print_field(record->routine->header_offset + (int64_t)offsetof(strata_frame, access),
                    "access link", CALLER, CALLER);
    }
    print_slots(&ended, false);
}

static void print_reached(void) {
    int count = 0;
    for (const pas_region *each = NULL; (each = pas_next_reached()) != NULL; count++) {
        fputs(count == 0 ? "Heap objects reached\n" : "", stderr);
        if (count == MOST_OBJECTS) {
            fputs("  ... and more\n", stderr);
            return;
        }
        if (each->routine != NULL) {
            print_lasting_record(each);
            continue;
        }
        if (each->is_buffer) {
            fprintf(stderr, "  #%" PRIu64 " a block of %" PRIu64 " bytes at %p\n", each->number,
                    each->bytes, (const void *)each->start);
            continue;
        }
        pas_put_value(NULL, each->type, each->start);
        fprintf(stderr, "  #%" PRIu64 " %s at %p = %s\n", each->number,
                tables()->types[each->type].name, (const void *)each->start, pas_take_text());
    }
}

void pas_print_snapshot(const pas_call_state *newest) {
    pas_forget_reached();
    print_stacks(newest);
    print_display();
    print_reached();
    pas_print_names(newest);
    fputc('\n', stderr);
}

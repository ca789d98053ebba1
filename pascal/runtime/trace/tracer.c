/* Writes an instrumented program's events to the trace, and passes them on to --at. */
#include "pascal/runtime/trace/tracer.h"

#include "pascal/runtime/heap/heap_kind.h"
#include "pascal/runtime/state.h"
#include "pascal/runtime/trace/events.h"
#include "pascal/runtime/trace/snapshot.h"
#include "pascal/runtime/values/counted.h"

#include <stdio.h>
#include <stdlib.h>
#include <strata/trace.h>
#include <string.h>

enum { LONGEST_MESSAGE = 1024, ADDRESS_BITS = 48 };

static bool is_traced, has_at;

static struct store {
    const char *address, *source;
    uint64_t bytes;
} pending;

/* As the trace last heard of them. */
static struct {
    strata_task *task;
    char *top;
    strata_frame **display;
} registers;

static void trace_changed_display(void) {
    for (uint32_t depth = 1; depth <= pas_running.program->display_depth; depth++) {
        if (registers.display[depth] != pas_control.display[depth]) {
            registers.display[depth] = pas_control.display[depth];
            PAS_EVENT(PAS_EVENT_DISPLAY, depth, (uintptr_t)pas_control.display[depth]);
        }
    }
}

static void trace_registers(void) {
    if (registers.task != pas_control.task) {
        registers.task = pas_control.task;
        PAS_EVENT(PAS_EVENT_TASK, (uintptr_t)registers.task);
    }
    if (registers.top != pas_control.top) {
        registers.top = pas_control.top;
        PAS_EVENT(PAS_EVENT_TOP, (uintptr_t)registers.top);
    }
    trace_changed_display();
}

static void start(void) {
    registers.display = calloc(pas_running.program->display_depth + 1, sizeof *registers.display);
    if (registers.display == NULL) {
        pas_fail("the system is out of memory");
    }
    is_traced = strata_trace_take_over_layout();
    has_at = pas_running.program->tables->at_line != 0;
    if (is_traced) {
        pas_trace_description();
    }
    if (has_at) {
        pas_snapshot_start();
    }
}

void pas_trace_enter(pas_at at, int64_t routine, void *record, void *access) {
    bool is_program = routine == 0;
    trace_registers();
    if (is_program) {
        pas_trace_areas();
    }
    PAS_EVENT(PAS_EVENT_ENTER, (uint64_t)routine, is_program ? 0 : at.chain[-1].site,
              (uintptr_t)record, (uintptr_t)access, (uintptr_t)pas_control.scope);
    if (has_at) {
        pas_snapshot_enter(routine, record, access);
    }
}

void pas_trace_place(int64_t routine, int64_t slot, void *address, int64_t bytes) {
    PAS_EVENT(PAS_EVENT_PLACE, (uint64_t)routine, (uint64_t)slot, (uintptr_t)address);
    if (has_at) {
        pas_snapshot_place(routine, slot, address, (uint64_t)bytes);
    }
}

/* The line, the return and the body are the points that --at counts. */
static void pass_point(pas_at at) {
    if (has_at && pas_snapshot_at(at)) {
        PAS_EVENT(PAS_EVENT_ASKED, at.site);
    }
}

static void prepare_point(void) {
    if (is_traced) {
        pas_flush_output();
        trace_registers();
        pas_trace_measures();
    }
}

void pas_trace_body(pas_at at) {
    prepare_point();
    PAS_EVENT(PAS_EVENT_BODY, at.site, (uintptr_t)pas_control.scope);
    if (has_at) {
        pas_snapshot_bind();
    }
    pass_point(at);
}

void pas_trace_line(pas_at at) {
    prepare_point();
    PAS_EVENT(PAS_EVENT_LINE, at.site);
    pass_point(at);
}

void pas_trace_return(pas_at at) {
    prepare_point();
    PAS_EVENT(PAS_EVENT_RETURN, at.site);
    pass_point(at);
}

void pas_trace_leave(void) {
    prepare_point();
    strata_trace_event(PAS_EVENT_LEAVE, NULL, 0, NULL, 0);
    if (has_at) {
        pas_snapshot_leave();
    }
}

void pas_trace_landing(pas_at at) {
    uint64_t callers = (uint64_t)(at.chain - pas_chain_start());
    PAS_EVENT(PAS_EVENT_UNWIND, callers);
    if (has_at) {
        pas_snapshot_unwind(callers);
    }
}

void pas_trace_test(pas_at at, bool outcome) {
    PAS_EVENT(PAS_EVENT_TEST, outcome, at.site);
}

void pas_trace_reach(int64_t routine, int64_t slot) {
    PAS_EVENT(PAS_EVENT_REACH, (uint64_t)routine, (uint64_t)slot);
}

void pas_trace_search(pas_at at) {
    PAS_EVENT(PAS_EVENT_FIND, at.site);
}

void pas_trace_target(const void *address, int64_t bytes, const void *source) {
    pending = (struct store){address, source, (uint64_t)bytes};
}

static bool is_zero(const char *address, uint64_t bytes) {
    return address[0] == 0 && memcmp(address, address + 1, bytes - 1) == 0;
}

static void trace_store(struct store made) {
    bool is_cleared =
        is_traced && made.bytes > STRATA_TRACE_MOST_BYTES && is_zero(made.address, made.bytes);
    if (is_cleared) {
        PAS_EVENT(PAS_EVENT_ZERO, (uintptr_t)made.address, made.bytes);
    }
    for (uint64_t done = 0; is_traced && !is_cleared && done < made.bytes;
         done += STRATA_TRACE_MOST_BYTES) {
        uint64_t address = (uintptr_t)made.address + done;
        uint64_t rest = made.bytes - done;
        strata_trace_event(PAS_EVENT_WRITE, &address, 1, made.address + done,
                           rest < STRATA_TRACE_MOST_BYTES ? rest : STRATA_TRACE_MOST_BYTES);
    }
    if (made.source != NULL) {
        PAS_EVENT(PAS_EVENT_COPY, (uintptr_t)made.address, made.bytes, (uintptr_t)made.source);
    }
    if (has_at) {
        pas_snapshot_store(made.address, made.bytes, made.source);
    }
}

void pas_trace_stored(void) {
    trace_store(pending);
}

void pas_trace_written(const void *address, int64_t bytes) {
    trace_store((struct store){address, NULL, (uint64_t)bytes});
}

void pas_trace_unset(const void *address, int64_t bytes) {
    PAS_EVENT(PAS_EVENT_UNSET, (uintptr_t)address, (uint64_t)bytes);
    if (has_at) {
        pas_snapshot_unset(address, (uint64_t)bytes);
    }
}

void pas_trace_array(const void *address, int64_t bytes) {
    PAS_EVENT(PAS_EVENT_ARRAY, (uintptr_t)address, (uint64_t)bytes);
    if (has_at) {
        pas_snapshot_array(address, (uint64_t)bytes);
    }
}

static void *address_in(pas_pointer pointer) {
    return pas_running.program->heap_kind->address(pointer);
}

void pas_trace_new(pas_at at, pas_pointer pointer, const pas_type *type, int64_t number) {
    void *object = address_in(pointer);
    pas_pointer weak = type->is_weakly_held ? *pas_weak_word(object, type) : NULL;
    PAS_EVENT(PAS_EVENT_NEW, (uintptr_t)object, (uint64_t)number, pas_blame(at).site,
              (uintptr_t)pointer >> ADDRESS_BITS, (uintptr_t)weak);
    if (has_at) {
        pas_snapshot_new(object, number);
    }
}

void pas_trace_dispose(pas_pointer pointer) {
    PAS_EVENT(PAS_EVENT_DISPOSE, (uintptr_t)address_in(pointer));
    if (has_at) {
        pas_snapshot_dispose(address_in(pointer));
    }
}

void pas_trace_closure(pas_at at, pas_pointer closure) {
    const strata_routine *routine = (const strata_routine *)closure;
    PAS_EVENT(PAS_EVENT_CLOSURE, (uintptr_t)routine, (uintptr_t)routine->code, at.site,
              (uintptr_t)routine->access);
}

static void made(pas_at at, pas_pointer pointer, const pas_type *element, uint64_t bytes) {
    void *block = address_in(pointer);
    int64_t row = element != NULL ? element->trace_row : 0;
    PAS_EVENT(PAS_EVENT_BUFFER, (uintptr_t)block, (uint64_t)row, pas_blame(at).site,
              (uintptr_t)pointer >> ADDRESS_BITS, bytes);
    if (has_at) {
        pas_snapshot_buffer(block, row, bytes);
    }
    pas_trace_written(block, element != NULL ? (int64_t)sizeof(pas_counted) : (int64_t)bytes);
}

static void took(void *block, size_t bytes) {
    strata_trace_span(block, bytes, true);
}

static void gave(void *block, size_t bytes) {
    strata_trace_span(block, bytes, false);
}

static void wrote(const void *bytes, size_t count) {
    pas_trace_bytes(PAS_EVENT_OUTPUT, bytes, count);
}

static void was_read(const void *bytes, size_t count) {
    pas_trace_bytes(PAS_EVENT_INPUT, bytes, count);
}

static void failed(const pas_at *at, const char *format, va_list arguments) {
    char message[LONGEST_MESSAGE];
    va_list copy;
    va_copy(copy, arguments);
    vsnprintf(message, sizeof message, format, copy);
    va_end(copy);
    pas_trace_bytes(PAS_EVENT_MESSAGE, message, strlen(message));
    PAS_EVENT(PAS_EVENT_FAULT, at != NULL ? (uint64_t)at->site + 1 : 0);
}

static void observe(const strata_gc_event *event, void *context) {
    (void)context;
    if (has_at && event->kind == STRATA_GC_EVENT_MOVE) {
        pas_snapshot_move(event->object, event->other);
    }
}

const pas_tracer pas_the_tracer = {.start = start,
                                   .took = took,
                                   .gave = gave,
                                   .ended = pas_trace_dispose,
                                   .made = made,
                                   .stored = pas_trace_written,
                                   .wrote = wrote,
                                   .read = was_read,
                                   .failed = failed,
                                   .observe = observe};

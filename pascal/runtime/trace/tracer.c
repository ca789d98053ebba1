/* Passes an instrumented program's events to the model, with what only this run time knows. */
#include "pascal/runtime/trace/tracer.h"

#include "model/description.h"
#include "model/record.h"
#include "pascal/runtime/control/activation.h"
#include "pascal/runtime/heap/allocator.h"
#include "pascal/runtime/heap/explicit.h"
#include "pascal/runtime/heap/heap_kind.h"
#include "pascal/runtime/state.h"
#include "pascal/runtime/trace/cache_model.h"
#include "pascal/runtime/trace/language.h"
#include "pascal/runtime/values/counted.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

enum { LONGEST_MESSAGE = 1024, ADDRESS_BITS = 48 };

enum {
    RECORDED_STACK_BYTES = 64 << 20,
    LARGE_VARIABLE_BYTES = 1 << 20,
    LARGE_VARIABLE_COPIES = 16
};

_Static_assert(sizeof(pas_counted) == sizeof(model_counted), "the model reads one as the other");

static bool is_traced;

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

static void record_registers(void) {
    if (registers.task != pas_control.task) {
        registers.task = pas_control.task;
        MODEL_EVENT(MODEL_EVENT_TASK, (uintptr_t)registers.task);
    }
    if (registers.top != pas_control.top) {
        registers.top = pas_control.top;
        MODEL_EVENT(MODEL_EVENT_TOP, (uintptr_t)registers.top);
    }
    for (uint32_t depth = 1; depth <= pas_running.program->display_depth; depth++) {
        if (registers.display[depth] != pas_control.display[depth]) {
            registers.display[depth] = pas_control.display[depth];
            MODEL_EVENT(MODEL_EVENT_DISPLAY, depth, (uintptr_t)pas_control.display[depth]);
        }
    }
}

static void record_areas(void) {
    uintptr_t machine_start = (uintptr_t)pas_running.chain;
    model_record_segments();
    if (pas_running.program->has_control_stack) {
        MODEL_EVENT(MODEL_EVENT_AREA, MODEL_AREA_CONTROL_STACK, (uintptr_t)pas_control.top,
                    (uint64_t)(pas_control.limit - pas_control.top));
    }
    MODEL_EVENT(MODEL_EVENT_AREA, MODEL_AREA_MACHINE_STACK, machine_start,
                (uintptr_t)__builtin_frame_address(0) - machine_start);
}

static uint64_t footprint(void) {
    if (pas_control.mutator == NULL) {
        return pas_allocator_footprint();
    }
    strata_gc_statistics counts;
    strata_gc_get_statistics(pas_control.mutator, &counts, sizeof counts);
    return counts.footprint;
}

/* The figures that are charted, where they have changed. */
static void record_measures(void) {
    static uint64_t last_footprint;
    static uint64_t last_misses;
    uint64_t now = footprint();
    if (now != last_footprint) {
        last_footprint = now;
        MODEL_EVENT(MODEL_EVENT_FOOTPRINT, now);
    }
    if (pas_cache.cache_misses + pas_cache.tlb_misses != last_misses) {
        last_misses = pas_cache.cache_misses + pas_cache.tlb_misses;
        MODEL_EVENT(MODEL_EVENT_MISSES, pas_cache.accesses, pas_cache.cache_misses,
                    pas_cache.tlb_misses);
    }
}

/* Endless recursion must fill it within the time that a page's run is given. */
static uint64_t stack_bytes(const model_program *tables) {
    uint64_t bytes = RECORDED_STACK_BYTES;
    for (const model_slot *slot = tables->slots; slot < tables->slots + tables->slot_count;
         slot++) {
        uint64_t own = slot->flags & (MODEL_SLOT_STATIC | MODEL_SLOT_ALIAS)
                           ? 0
                           : (uint64_t)tables->types[slot->type].bytes;
        bytes += own >= LARGE_VARIABLE_BYTES ? own * LARGE_VARIABLE_COPIES : 0;
    }
    return strata_trace_take_over_layout() ? bytes : 0;
}

static void start(void) {
    registers.display = calloc(pas_running.program->display_depth + 1, sizeof *registers.display);
    if (registers.display == NULL) {
        pas_fail("the system is out of memory");
    }
    is_traced = model_start(pas_language());
}

void pas_trace_enter(pas_at at, int64_t routine, void *record, void *access) {
    bool is_program = routine == 0;
    record_registers();
    if (is_program) {
        record_areas();
    }
    model_enter(routine, is_program ? 0 : at.chain[-1].site, record, access, NULL);
}

void pas_trace_place(int64_t routine, int64_t slot, void *address, int64_t bytes) {
    model_place(routine, slot, address, (uint64_t)bytes);
}

static void prepare_point(void) {
    if (is_traced) {
        pas_flush_output();
        record_registers();
        record_measures();
    }
}

void pas_trace_body(pas_at at) {
    prepare_point();
    model_pass(MODEL_EVENT_BODY, at.site);
}

void pas_trace_line(pas_at at) {
    prepare_point();
    model_pass(MODEL_EVENT_LINE, at.site);
}

void pas_trace_return(pas_at at) {
    prepare_point();
    model_pass(MODEL_EVENT_RETURN, at.site);
}

void pas_trace_leave(void) {
    prepare_point();
    model_leave();
}

void pas_trace_landing(pas_at at) {
    model_unwind((uint64_t)(at.chain - pas_chain_start()));
}

void pas_trace_test(pas_at at, bool outcome) {
    MODEL_EVENT(MODEL_EVENT_TEST, outcome, at.site);
}

void pas_trace_reach(int64_t routine, int64_t slot) {
    MODEL_EVENT(MODEL_EVENT_REACH, (uint64_t)routine, (uint64_t)slot);
}

void pas_trace_search(pas_at at) {
    MODEL_EVENT(MODEL_EVENT_FIND, at.site);
}

void pas_trace_with(pas_at at, const void *record) {
    model_with(record, at.site);
}

void pas_trace_end_with(void) {
    model_end_with();
}

void pas_trace_target(const void *address, int64_t bytes, const void *source) {
    pending = (struct store){address, source, (uint64_t)bytes};
}

void pas_trace_stored(void) {
    model_store(pending.address, pending.bytes, pending.source);
}

void pas_trace_written(const void *address, int64_t bytes) {
    model_store(address, (uint64_t)bytes, NULL);
}

void pas_trace_unset(const void *address, int64_t bytes) {
    model_unset(address, (uint64_t)bytes);
}

void pas_trace_array(const void *address, int64_t bytes) {
    model_array(address, (uint64_t)bytes);
}

static void *address_in(pas_pointer pointer) {
    return pas_running.program->heap_kind->address(pointer);
}

static model_birth birth_of(pas_at at, pas_pointer pointer, int64_t type) {
    return (model_birth){address_in(pointer), type, pas_blame(at).site,
                         (uintptr_t)pointer >> ADDRESS_BITS};
}

void pas_trace_new(pas_at at, pas_pointer pointer, const pas_type *type, int64_t number) {
    model_new(birth_of(at, pointer, number),
              type->is_weakly_held ? *pas_weak_word(address_in(pointer), type) : NULL);
}

void pas_trace_dispose(pas_pointer pointer) {
    model_dispose(address_in(pointer));
}

void pas_trace_closure(pas_at at, pas_pointer closure) {
    const strata_routine *routine = (const strata_routine *)closure;
    MODEL_EVENT(MODEL_EVENT_CLOSURE, (uintptr_t)routine, (uintptr_t)routine->code, at.site,
                (uintptr_t)routine->access);
}

static void made(pas_at at, pas_pointer pointer, const pas_type *element, uint64_t bytes) {
    model_buffer(birth_of(at, pointer, element != NULL ? element->trace_row : 0), bytes,
                 element != NULL ? NULL : "getmem");
    model_store(address_in(pointer), element != NULL ? sizeof(pas_counted) : bytes, NULL);
}

static void took(void *block, size_t bytes) {
    strata_trace_span(block, bytes, true);
}

static void gave(void *block, size_t bytes) {
    strata_trace_span(block, bytes, false);
}

static void wrote(const void *bytes, size_t count) {
    model_record_bytes(MODEL_EVENT_OUTPUT, bytes, count);
}

static void was_read(const void *bytes, size_t count) {
    model_record_bytes(MODEL_EVENT_INPUT, bytes, count);
}

static void failed(const pas_at *at, const char *format, va_list arguments) {
    char message[LONGEST_MESSAGE];
    va_list copy;
    va_copy(copy, arguments);
    vsnprintf(message, sizeof message, format, copy);
    va_end(copy);
    model_fault(at != NULL ? &(uint32_t){(uint32_t)at->site} : NULL, message);
}

/* The crash may have come in the middle of an event, so the page learns of it by the signal. */
static void crashed(int signal_number) {
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, signal_number);
    if (is_traced) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        signal(signal_number, SIG_DFL);
        sigprocmask(SIG_UNBLOCK, &blocked, NULL);
        raise(signal_number);
    }
}

const pas_tracer pas_the_tracer = {.stack_bytes = stack_bytes,
                                   .start = start,
                                   .took = took,
                                   .gave = gave,
                                   .ended = pas_trace_dispose,
                                   .made = made,
                                   .stored = pas_trace_written,
                                   .wrote = wrote,
                                   .read = was_read,
                                   .failed = failed,
                                   .crashed = crashed,
                                   .observe = model_observe};

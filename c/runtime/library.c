#include "c/runtime/library.h"

#include "c/runtime/checks.h"
#include "c/runtime/escapes.h"
#include "c/runtime/functions.h"
#include "c/runtime/observe.h"
#include "c/runtime/streams.h"
#include "c/runtime/watch.h"
#include "model/record.h"
#include "model/run/program.h"

#include <string.h>
#include <unistd.h>

/* While qsort compares, an array up to this size is kept up to date whole. */
enum { LARGEST_FOLLOWED_SORT = 1024, USED_ARGUMENTS = 4 };

const char *c_plain_name(const char *symbol) {
    return strncmp(symbol, "__isoc", strlen("__isoc")) == 0 ? symbol + strlen("__isoc99_") : symbol;
}

bool c_is_routine(uintptr_t address) {
    const model_routine *routine = model.routines + 1;
    for (int64_t count = model.routine_count - 1; count > 1; count -= count / 2) {
        routine += (uintptr_t)routine[count / 2].code <= address ? count / 2 : 0;
    }
    /* A nested function's address is that of a trampoline in the stack. */
    return (uintptr_t)routine->code == address || c_in_range(c_process.stack, address);
}

static const c_function *function_of(c_probe *probe) {
    if (probe->function == NULL) {
        probe->function = probe->callee != NULL ? c_function_named(c_plain_name(probe->callee))
                                                : &c_unknown_function;
    }
    return probe->function;
}

static bool is_unknown(const c_function *function) {
    return function == &c_unknown_function || function == &c_keeping_function;
}

static bool is_called(const c_call *call, const char *name) {
    return call->probe->callee != NULL && strcmp(call->probe->callee, name) == 0;
}

/* ---- Checks ---- */

static void check(const c_call *call, c_tagged pointer, size_t bytes, bool is_store) {
    c_access access = {pointer.value, bytes, is_store, NULL, c_plain_name(call->probe->callee)};
    for (int64_t i = call->probe->number - 1; i >= 0; i--) {
        access.origins =
            call->arguments[i].value == pointer.value ? &call->probe->origins[i] : access.origins;
    }
    if (c_options.checks && bytes > 0) {
        c_check_access(&access, pointer.owner);
    }
}

/* A string in a block must end there. */
static void check_text(c_call *call, c_tagged text, size_t most) {
    check(call, text, most > 0, false);
    const c_owner *block = c_owner_of(text.owner);
    if (c_options.checks && block != NULL && !block->is_frame &&
        text.value - block->start < block->bytes) {
        size_t left = block->start + block->bytes - text.value;
        if (most > left && memchr((const void *)text.value, 0, left) == NULL) {
            check(call, text, left + 1, false);
        }
    }
}

/* glibc prints "(null)". */
static void check_printed_text(c_call *call, c_tagged text, size_t most) {
    check_text(call, text, text.value != 0 ? most : 0);
}

static void ignore(c_call *call, c_tagged pointer, size_t bytes) {
    (void)call, (void)pointer, (void)bytes;
}

static void check_argument(c_call *call, const c_function *function, int number) {
    c_tagged pointer = call->arguments[number];
    size_t count = call->arguments[function->count].value;
    c_use use = function->uses[number];
    switch (use) {
    case C_READS_TEXT:
    case C_APPENDS_TEXT:
    case C_SCANS:
        check_text(call, pointer, SIZE_MAX);
        break;
    case C_READS_SOME_TEXT:
        check_text(call, pointer, count);
        break;
    case C_PRINTS:
        check_text(call, pointer, SIZE_MAX);
        c_each_printed(call, number + 1, &(c_format_visitor){check_printed_text, ignore});
        break;
    case C_READS_BYTES:
    case C_WRITES_BYTES:
    case C_COPIES_BYTES:
        check(call, pointer, count, use != C_READS_BYTES);
        break;
    case C_READS_ITEMS:
    case C_SORTS_ITEMS:
        check(call, pointer, count * call->arguments[function->count - 1].value,
              use == C_SORTS_ITEMS);
        break;
    case C_WRITES_TEXT:
        check(call, pointer, 1, true);
        break;
    default:
        break;
    }
}

void c_before_library(c_call *call) {
    const c_function *function = function_of(call->probe);
    for (int i = 0; c_options.checks && i < USED_ARGUMENTS; i++) {
        check_argument(call, function, i);
    }
    if (!is_unknown(function)) {
        return;
    }
    if (c_options.checks && is_called(call, "__stack_chk_fail")) {
        c_fault("%s cannot return: a store has run over its canary", c_newest->routine->name);
    }
    if (function == &c_keeping_function) {
        c_note_kept_arguments(call);
    }
    if (c_options.is_observed) {
        c_start_watching(call);
    }
}

/* ---- What has been written. Most lengths are known only afterwards. ---- */

static void wrote_bytes(c_call *call, c_tagged pointer, size_t bytes) {
    check(call, pointer, bytes, true);
    c_clear_tags(pointer.value, bytes);
    if (c_options.is_observed) {
        c_observe_store(pointer.value, bytes, 0);
    }
}

static void wrote_text(c_call *call, c_tagged text, size_t most) {
    (void)most;
    wrote_bytes(call, text, strlen((const char *)text.value) + 1);
}

/* Only the end is new, and it is no longer than the string that was added. */
static void appended_text(c_call *call) {
    size_t length = strlen((const char *)call->arguments[0].value);
    size_t added = strnlen((const char *)call->arguments[1].value, length);
    check(call, call->arguments[0], length + 1, true);
    wrote_bytes(call,
                (c_tagged){call->arguments[0].value + length - added, call->arguments[0].owner},
                added + 1);
}

static void copied_bytes(c_call *call, size_t bytes) {
    c_move_tags(call->arguments[0].value, call->arguments[1].value, bytes);
    if (c_options.is_observed) {
        c_observe_store(call->arguments[0].value, bytes, call->arguments[1].value);
    }
}

/* Returns how many bytes it wrote from the argument on, unless they are recorded already. */
static size_t finish_argument(c_call *call, const c_function *function, int number) {
    c_tagged pointer = call->arguments[number];
    size_t count = call->arguments[function->count].value;
    size_t each = call->arguments[function->count > 0 ? function->count - 1 : 0].value;
    uintptr_t result = c_registers[C_RAX];
    switch (function->uses[number]) {
    case C_WRITES_TEXT:
        return strlen((const char *)pointer.value) + 1;
    case C_WRITES_TEXT_IF_RESULT:
        return result != 0 ? strlen((const char *)pointer.value) + 1 : 0;
    case C_WRITES_SOME_TEXT:
        return count != 0 ? strnlen((const char *)pointer.value, count - 1) + 1 : 0;
    case C_WRITES_BYTES:
        return count;
    case C_WRITES_RESULT_BYTES:
        return (intptr_t)result > 0 ? result : 0;
    case C_WRITES_RESULT_ITEMS:
        return result * each;
    case C_SORTS_ITEMS:
        return count * each;
    case C_WRITES_POINTER:
        return pointer.value != 0 ? sizeof(uintptr_t) : 0;
    case C_APPENDS_TEXT:
        appended_text(call);
        return 0;
    case C_COPIES_BYTES:
        copied_bytes(call, count);
        return 0;
    case C_SPLITS_TEXT:
        wrote_bytes(call, (c_tagged){result != 0 ? result + strlen((const char *)result) : 0, {0}},
                    result != 0);
        return 0;
    case C_PRINTS:
        c_each_printed(call, number + 1, &(c_format_visitor){ignore, wrote_bytes});
        return 0;
    case C_SCANS:
        c_each_scanned(call, number + 1, (int)result, &(c_format_visitor){wrote_text, wrote_bytes});
        return 0;
    default:
        return 0;
    }
}

/* What read and write pass by the standard streams' buffers. */
static void record_unbuffered(const c_call *call) {
    intptr_t count = (intptr_t)c_registers[C_RAX];
    int file = (int)call->arguments[0].value;
    const void *bytes = (const void *)call->arguments[1].value;
    if (count > 0 && file == STDOUT_FILENO && is_called(call, "write")) {
        model_record_bytes(MODEL_EVENT_OUTPUT, bytes, (size_t)count);
    } else if (count > 0 && file == STDIN_FILENO && is_called(call, "read")) {
        model_record_bytes(MODEL_EVENT_INPUT, bytes, (size_t)count);
    }
}

/* The run time's own malloc has left its result's provenance. Any other result gets that of its
 * address. An unknown function may have stored, through an argument, a pointer equal to the old. */
void c_after_library(c_call *call) {
    const c_function *function = function_of(call->probe);
    const c_owner *made = c_owner_of(c_cells[C_RESULT_CELL].owner);
    if (c_cells[C_RESULT_CELL].value != c_registers[C_RAX] || made == NULL || made->has_ended) {
        c_cells[C_RESULT_CELL] = (c_tagged){c_registers[C_RAX], c_identify(c_registers[C_RAX])};
    }
    for (int i = 0; i < USED_ARGUMENTS && function->name[0] != '\0'; i++) {
        size_t bytes = finish_argument(call, function, i);
        if (bytes > 0) {
            wrote_bytes(call, call->arguments[i], bytes);
        }
    }
    for (int i = 0; is_unknown(function) && i < call->probe->number; i++) {
        c_set_tag(call->arguments[i].value, (c_tagged){0});
    }
    c_stop_watching(call);
    if (c_process.has_page) {
        record_unbuffered(call);
        c_flush_output();
    }
}

void c_before_callback(const c_call *call) {
    if (call->probe == NULL || !call->is_outside) {
        return;
    }
    c_record_changes(call);
    if (call->probe->function->uses[0] != C_SORTS_ITEMS) {
        return;
    }
    size_t each = call->arguments[2].value;
    c_range array = {call->arguments[0].value,
                     call->arguments[0].value + call->arguments[1].value * each};
    if (array.end - array.start <= LARGEST_FOLLOWED_SORT) {
        c_observe_values(array.start, array.end - array.start);
        return;
    }
    for (int i = 0; i < 2; i++) {
        if (c_in_range(array, c_registers[c_argument_registers[i]])) {
            c_observe_values(c_registers[c_argument_registers[i]], each);
        }
    }
}

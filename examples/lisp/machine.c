#include "machine.h"

#include <search.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { MACHINE_STACK_BYTES = 64 << 20, CONTROL_STACK_BYTES = 16 << 20, CALLS_SHOWN = 10 };

strata_control control;
const char *current_file;
size_t current_line;
const char *stack_end;

static strata_gc *heap;
static strata_gc_type types[TYPE_LIMIT];
static void *symbols; /* a search tree */

static struct static_block {
    struct static_block *previous;
    void *contents[];
} * static_blocks;

/* Where `fail` goes. */
static strata_mark recovery_mark;
static jmp_buf recovery;

/* ---- Starting and ending ---- */

static bool define_types(void) {
    static const strata_gc_layout byte = {.size = 1};
    static const strata_gc_description descriptions[TYPE_LIMIT] = {
        [PAIR] = {.name = "pair",
                  .layout.size = sizeof(pair),
                  .layout.slots = STRATA_GC_SLOT(pair, car) | STRATA_GC_SLOT(pair, cdr)},
        [STRING] = {.name = "string",
                    .layout.size = sizeof(string),
                    .flags = STRATA_GC_HAS_TAIL,
                    .tail = &byte},
        [PROCEDURE] = {.name = "procedure",
                       .layout.size = sizeof(procedure),
                       .layout.slots = STRATA_GC_SLOT(procedure, record)},
    };
    for (object_type type = PAIR; type < TYPE_LIMIT; type++) {
        if (!strata_gc_define(heap, &descriptions[type], &types[type])) {
            return false;
        }
    }
    return true;
}

bool start_machine(strata_gc_options options) {
    options.tag_mask = TAG_MASK;
    heap = strata_gc_create(&options);
    if (heap == NULL || !define_types()) {
        return false;
    }
    strata_control_options control_options = {
        .task_machine_bytes = MACHINE_STACK_BYTES,
        .task_stack_bytes = CONTROL_STACK_BYTES,
        .heap = heap,
        .mutator = strata_gc_attach(heap),
    };
    return strata_control_start(&control, &control_options);
}

void end_machine(void) {
    strata_gc_destroy(heap);
    strata_control_end(&control);
    while (static_blocks != NULL) {
        struct static_block *block = static_blocks;
        static_blocks = block->previous;
        free(block);
    }
}

bool run_on_large_stack(void (*body)(void *argument), void *argument) {
    value slot = NULL;
    strata_gc_frame roots;
    strata_gc_push(control.mutator, &roots, &slot, 1);
    strata_task *task = strata_task_new(&control, &slot, body, argument, NULL);
    if (task != NULL) {
        stack_end = strata_task_stack_end(task);
        strata_task_resume(&control, task);
    }
    strata_gc_pop(control.mutator, &roots);
    return task != NULL;
}

/* ---- Errors ---- */

bool attempt(void (*body)(void *argument), void *argument) {
    strata_mark_set(&control, &recovery_mark, NULL);
    if (setjmp(recovery) != 0) {
        return false;
    }
    body(argument);
    return true;
}

/* The oldest record is that of the top-level form. */
static bool show_call(strata_frame *frame, void *shown) {
    if (frame->control == NULL) {
        return false;
    }
    if (++*(int *)shown > CALLS_SHOWN) {
        fputs("  ...\n", stderr);
        return false;
    }
    fprintf(stderr, "  in %s, returning to line %zu\n", frame->shape->name, (size_t)frame->site);
    return true;
}

void fail(const char *format, ...) {
    fflush(stdout);
    fprintf(stderr, "%s:%zu: error: ", current_file, current_line);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);

    int shown = 0;
    strata_frame_walk(&control, control.task, show_call, &shown);
    strata_unwind(&control, &recovery_mark);
    longjmp(recovery, 1);
}

/* ---- Allocation ---- */

void *allocate_static(size_t size) {
    struct static_block *block = or_out_of_memory(calloc(1, sizeof *block + size));
    block->previous = static_blocks;
    static_blocks = block;
    return block->contents;
}

static int compare_names(const void *first, const void *second) {
    return strcmp(((const symbol *)first)->name, ((const symbol *)second)->name);
}

symbol *intern(const char *name) {
    symbol **known = tfind(&(symbol){.name = name}, &symbols, compare_names);
    if (known != NULL) {
        return *known;
    }
    symbol *made = allocate_static(sizeof *made);
    made->name = strcpy(allocate_static(strlen(name) + 1), name);
    or_out_of_memory(tsearch(made, &symbols, compare_names));
    strata_gc_add_root(control.mutator, &made->root, &made->global, NULL, 1);
    return made;
}

void *new_object(object_type type, value *result) {
    return or_out_of_memory(strata_gc_allocate(control.mutator, result, types[type]));
}

string *new_string(size_t length, value *result) {
    return or_out_of_memory(
        strata_gc_allocate_array(control.mutator, result, types[STRING], length));
}

void prepend(const value *item, value *list) {
    value slot = NULL;
    strata_gc_frame roots;
    strata_gc_push(control.mutator, &roots, &slot, 1);
    pair *first = new_object(PAIR, &slot);
    strata_gc_store(control.mutator, first, &first->car, *item);
    strata_gc_store(control.mutator, first, &first->cdr, *list);
    set_root(list, first);
    strata_gc_pop(control.mutator, &roots);
}

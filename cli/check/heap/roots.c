/* Every writable mapping is scanned, since a missed root would be a false report. A stale word only
 * hides a leak, but that matters too, so the dead part of each stack is left out. */
#include "cli/check/heap/roots.h"

#include "cli/check/containers.h"
#include "cli/check/report/values.h"

#include <string.h>

enum { RED_ZONE = 128 /* x86-64 code may keep values this far below the stack pointer */ };

typedef struct {
    const heap_graph *graph;
    root *roots;
    bool *is_rooted;
    root current;         /* the kind and thread of what is being scanned */
    byte_range *excluded; /* an stb_ds array: scanned already, or not to be */
} root_search;

static void add_root(root_search *search, node block, uintptr_t address, uintptr_t value) {
    if (block != NO_NODE && !search->is_rooted[block]) {
        search->is_rooted[block] = true;
        arrput(search->roots,
               ((root){address, value, block, search->current.kind, search->current.thread}));
    }
}

/* An address of 0 is for registers. */
static void add_words(void *context, uintptr_t address, const uintptr_t *words, size_t count) {
    root_search *search = context;
    for (size_t index = 0; index < count; index++) {
        add_root(search, block_pointed_to(search->graph, words[index]),
                 address != 0 ? address + index * sizeof *words : 0, words[index]);
    }
}

static void scan(root_search *search, byte_range range) {
    range.start -= range.start % sizeof(uintptr_t);
    visit_words(search->graph->process, range, add_words, search);
}

/* Reading a device's memory may have effects. */
static bool may_hold_roots(const mapping *memory) {
    const char *path = memory->path;
    bool is_device = strncmp(path, "/dev/", strlen("/dev/")) == 0 &&
                     strncmp(path, "/dev/zero", strlen("/dev/zero")) != 0;
    return memory->is_readable && !is_device && (memory->is_writable || *path == '\0');
}

static void scan_globals(root_search *search) {
    const target *process = search->graph->process;
    search->current = (root){.kind = ROOT_GLOBAL};
    for (size_t index = 0; index < arrlenu(process->modules); index++) {
        const loaded_module *loaded = &process->modules[index];
        const mapping *memory = RANGE_AT(process->mappings, loaded->start);
        for (;
             memory < process->mappings + arrlen(process->mappings) && memory->start < loaded->end;
             memory++) {
            byte_range data = {memory->start,
                               memory->end < loaded->end ? memory->end : loaded->end};
            if (may_hold_roots(memory)) {
                scan(search, data);
                arrput(search->excluded, data);
            }
        }
    }
}

static bool is_in_exit(const target *process, uintptr_t pc) {
    const loaded_module *code = RANGE_AT(process->modules, pc);
    const symbol *function = code != NULL && code->file->is_runtime
                                 ? symbol_at(code->file, address_in_file(code, pc))
                                 : NULL;
    return range_holds(process->state.image, pc) ||
           (function != NULL && strcmp(function->name, "exit") == 0);
}

/* exit's frames lie over those of the calls that have returned, and have gaps in which their
 * pointers survive. Returns the frame that called exit or _exit. */
static const machine_frame *caller_of_exit(const target *process, const stopped_thread *thread) {
    enum { MOST_FRAMES_OF_EXIT = 8 };
    const machine_frame *frames = thread->frames;
    const machine_frame *caller = NULL;
    for (size_t index = 1; index < MOST_FRAMES_OF_EXIT && index + 1 < arrlenu(frames); index++) {
        caller = is_in_exit(process, frames[index].pc) ? &frames[index + 1] : caller;
    }
    return caller;
}

/* The mapping that is all one thread's stack, or NULL if the thread is on a coroutine's or a signal
 * stack, whose neighbours may be live. The C library puts a guard below a stack, and the thread's
 * own data at its top. */
static const mapping *stack_of(const target *process, const stopped_thread *thread) {
    const mapping *memory = RANGE_AT(process->mappings, thread->stack_pointer);
    if (memory == NULL || strcmp(memory->path, "[stack]") == 0) {
        return memory;
    }
    bool is_guarded =
        memory > process->mappings && memory[-1].end == memory->start && !memory[-1].is_readable;
    return is_guarded && thread->id != process->id &&
                   thread->thread_pointer > thread->stack_pointer &&
                   thread->thread_pointer < memory->end
               ? memory
               : NULL;
}

static void scan_thread(root_search *search, const stopped_thread *thread, bool is_exiting) {
    const target *process = search->graph->process;
    const machine_frame *caller = is_exiting ? caller_of_exit(process, thread) : NULL;
    const mapping *stack = stack_of(process, thread);
    search->current = (root){.kind = ROOT_THREAD, .thread = thread};
    if (stack != NULL) {
        uintptr_t end = *stack->path != '\0' ? stack->end : thread->thread_pointer;
        scan(search,
             (byte_range){caller ? caller->stack_pointer : thread->stack_pointer - RED_ZONE, end});
        arrput(search->excluded, ((byte_range){stack->start, end}));
    }
    if (caller != NULL) {
        add_words(search, 0, caller->registers, DWARF_REGISTERS);
    } else {
        add_words(search, 0, thread->registers, arrlenu(thread->registers));
    }
}

static void scan_other_mappings(root_search *search) {
    const target *process = search->graph->process;
    search->current = (root){.kind = ROOT_MAPPING};
    SORT(search->excluded, compare_ranges);
    size_t next = 0;
    for (size_t index = 0; index < arrlenu(process->mappings); index++) {
        const mapping *memory = &process->mappings[index];
        uintptr_t at = memory->start;
        while (may_hold_roots(memory) && at < memory->end) {
            while (next < arrlenu(search->excluded) && search->excluded[next].end <= at) {
                next++;
            }
            byte_range gap = next < arrlenu(search->excluded)
                                 ? search->excluded[next]
                                 : (byte_range){memory->end, memory->end};
            scan(search, (byte_range){at, gap.start < memory->end ? gap.start : memory->end});
            at = gap.end;
        }
    }
}

static void add_loaders_blocks(root_search *search, const site_table *sites) {
    search->current = (root){.kind = ROOT_LOADER};
    for (node block = 0; block < search->graph->node_count; block++) {
        const module *caller =
            is_live(search->graph, block) ? sites->sites[sites->of_node[block]].caller : NULL;
        if (caller != NULL && caller->is_loader) {
            add_root(search, block, 0, 0);
        }
    }
}

root *find_roots(const heap_graph *graph, const site_table *sites, stopped_thread *threads,
                 const stopped_thread *exiting) {
    const target *process = graph->process;
    root_search search = {graph, .is_rooted = zeroed_array(graph->node_count, sizeof(bool))};
    uintptr_t depot_start = (uintptr_t)process->depot.start;
    arrput(search.excluded, process->state.image);
    arrput(search.excluded, ((byte_range){process->heap.start, process->heap.end}));
    arrput(search.excluded, ((byte_range){depot_start, depot_start + process->depot.size}));
    scan_globals(&search);
    for (size_t index = 0; index < arrlenu(threads); index++) {
        scan_thread(&search, &threads[index], &threads[index] == exiting);
    }
    scan_other_mappings(&search);
    add_loaders_blocks(&search, sites);
    arrfree(search.excluded);
    free(search.is_rooted);
    return search.roots;
}

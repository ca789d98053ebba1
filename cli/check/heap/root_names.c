#include "cli/check/containers.h"
#include "cli/check/heap/roots.h"
#include "cli/check/report/values.h"

static char *in_frame(const target *process, const machine_frame *frame, const char *what) {
    const json_t *frames = place_at(process->modules, frame->pc)->frames;
    char *function = frame_text(json_array_get(frames, json_array_size(frames) - 1));
    char *name = formatted("%s in %s", what, function);
    free(function);
    return name;
}

/* A callee may have saved the register in which a caller keeps the variable, so every frame is
 * asked, from the outermost. */
static char *name_in_frames(const target *process, const root *named) {
    const machine_frame *frames = named->thread->frames;
    const machine_frame *holder = NULL;
    for (ptrdiff_t index = arrlen(frames) - 1; index >= 0; index--) {
        const machine_frame *frame = &frames[index];
        bool is_on_stack =
            range_holds((byte_range){frame->stack_pointer, frame->cfa}, named->address);
        bool is_in_register = false;
        for (int number = 0; number < DWARF_REGISTERS; number++) {
            is_in_register |= frame->registers[number] == named->value;
        }
        const loaded_module *code = RANGE_AT(process->modules, frame->pc);
        if (code == NULL || !(is_on_stack || is_in_register)) {
            continue;
        }
        char *variable = name_local(code, frame, named->address, named->value);
        if (variable != NULL) {
            char *name = in_frame(process, frame, variable);
            free(variable);
            return name;
        }
        holder = holder == NULL ? frame : holder;
    }
    return holder != NULL ? in_frame(process, holder, "a variable") : NULL;
}

/* A thread's variables lie beside its thread pointer. */
static bool is_thread_local(const stopped_thread *threads, uintptr_t address) {
    enum { NEAR = 16 << 10 };
    for (size_t index = 0; index < arrlenu(threads); index++) {
        if (address - (threads[index].thread_pointer - NEAR) < 2 * (size_t)NEAR) {
            return true;
        }
    }
    return false;
}

char *name_root(const target *process, const stopped_thread *threads, const root *named) {
    if (named->kind == ROOT_GLOBAL) {
        const loaded_module *loaded = RANGE_AT(process->modules, named->address);
        return name_global(loaded->file, address_in_file(loaded, named->address));
    }
    if (named->kind == ROOT_LOADER) {
        return formatted("the dynamic loader");
    }
    char *local = named->kind == ROOT_THREAD ? name_in_frames(process, named) : NULL;
    if (local != NULL) {
        return local;
    }
    if (is_thread_local(threads, named->address)) {
        return formatted("a thread-local variable");
    }
    return named->kind == ROOT_THREAD
               ? formatted("the %s of a thread", named->address != 0 ? "stack" : "registers")
               : formatted("mapped memory");
}

bool is_runtime_root(const target *process, const root *found) {
    const loaded_module *loaded = RANGE_AT(process->modules, found->address);
    return found->kind == ROOT_LOADER || (loaded != NULL && loaded->file->is_runtime);
}

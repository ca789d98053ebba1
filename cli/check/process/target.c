#include "cli/check/process/target.h"

#include "cli/check/containers.h"
#include "cli/check/report/values.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static FILE *open_proc_file(pid_t process, const char *name) {
    char *path = formatted("/proc/%d/%s", process, name);
    FILE *file = fopen(path, "re");
    free(path);
    return file;
}

pid_t *threads_of(pid_t process) {
    char *path = formatted("/proc/%d/task", process);
    DIR *folder = opendir(path);
    free(path);
    pid_t *threads = NULL;
    if (folder == NULL) {
        return NULL;
    }
    for (struct dirent *entry = NULL; (entry = readdir(folder)) != NULL;) {
        if (entry->d_name[0] != '.') {
            arrput(threads, (pid_t)strtol(entry->d_name, NULL, 10));
        }
    }
    closedir(folder);
    return threads;
}

bool target_read(const target *process, uintptr_t address, void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count =
            pread(process->memory, (char *)bytes + done, size - done, (off_t)(address + done));
        if (count <= 0) {
            memset((char *)bytes + done, 0, size - done);
            return false;
        }
        done += (size_t)count;
    }
    return true;
}

static bool open_memory(target *process, const checker_state *state) {
    pid_t *threads = threads_of(process->id);
    int failure = ESRCH;
    for (size_t index = 0; process->memory < 0 && index < arrlenu(threads); index++) {
        char *path = formatted("/proc/%d/mem", threads[index]);
        process->live_thread = threads[index];
        process->memory = open(path, O_RDONLY | O_CLOEXEC);
        failure = process->memory < 0 && (errno == EACCES || errno == EPERM) ? EPERM : failure;
        free(path);
        if (process->memory >= 0 &&
            !target_read(process, (uintptr_t)state, &process->state, sizeof process->state)) {
            close(process->memory);
            process->memory = -1;
        }
    }
    arrfree(threads);
    errno = failure;
    return process->memory >= 0;
}

static void read_mappings(target *process) {
    FILE *maps = open_proc_file(process->live_thread, "maps");
    char *line = NULL;
    size_t capacity = 0;
    while (maps != NULL && getline(&line, &capacity, maps) > 0) {
        mapping parsed;
        if (!parse_mapping(line, &parsed)) {
            continue;
        }
        if (parsed.start >= process->heap.start && parsed.end <= process->heap.end) {
            free(parsed.path); /* one of thousands that guards make */
        } else {
            arrput(process->mappings, parsed);
        }
    }
    free(line);
    if (maps != NULL) {
        fclose(maps);
    }
}

bool target_open(target *process, pid_t id, const checker_state *state, uint64_t secret) {
    *process = (target){.id = id, .memory = -1};
    if (!open_memory(process, state)) {
        return false;
    }
    if (process->state.settings[SETTING_SECRET] != secret ||
        !target_read(process, (uintptr_t)process->state.heap, &process->heap,
                     sizeof(heap_layout)) ||
        !target_read(process, (uintptr_t)process->state.depot, &process->depot,
                     sizeof(stack_depot))) {
        target_close(process);
        errno = ESRCH;
        return false;
    }
    read_mappings(process);
    process->modules = modules_in(process->mappings);
    return true;
}

void target_close(target *process) {
    free_mappings(process->mappings);
    close(process->memory);
}

static const loaded_module *modules_of_stack(const target *process, stack_id id) {
    for (size_t index = 0; index < arrlenu(process->epochs); index++) {
        if (id < process->epochs[index].end) {
            return process->epochs[index].modules;
        }
    }
    return process->modules;
}

const code_place **places_of_stack(const target *process, stack_id id) {
    union {
        stored_stack stack;
        char bytes[sizeof(stored_stack) + MOST_DEPTH * sizeof(stack_step)];
    } copy;
    target_read(process, (uintptr_t)process->depot.start + (size_t)id * DEPOT_GRANULE, &copy,
                sizeof copy);
    const loaded_module *modules = modules_of_stack(process, id);
    const code_place **places = NULL;
    for (uint32_t level = 0; level < copy.stack.depth && level < MOST_DEPTH; level++) {
        uintptr_t pc = copy.stack.steps[level].pc;
        if (pc != 0 && !range_holds(process->state.image, pc)) {
            arrput(places, place_at(modules, pc - 1));
        }
    }
    return places;
}

json_t *named_stack(const target *process, stack_id id) {
    const code_place **places = places_of_stack(process, id);
    json_t *stack = stack_of_places(places);
    arrfree(places);
    return stack;
}

json_t *command_of(pid_t process) {
    json_t *words = json_array();
    FILE *file = open_proc_file(process, "cmdline");
    char *word = NULL;
    size_t capacity = 0;
    while (file != NULL && getdelim(&word, &capacity, '\0', file) > 0) {
        if (*word != '\0') { /* a server that sets its title leaves many */
            json_array_append_new(words, plain_text(word));
        }
    }
    free(word);
    if (file != NULL) {
        fclose(file);
    }
    return words;
}

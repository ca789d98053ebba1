#include "cli/check/process/target.h"

#include "cli/check/containers.h"
#include "cli/check/report/values.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* Every list of modules that a process has had. Many share one, and epochs outlive a target. */
static struct {
    size_t key;
    loaded_module *value;
} * module_lists;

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

/* A line of /proc/PID/maps is: START-END PERMISSIONS OFFSET DEVICE INODE PATH. */
static mapping parse_mapping(char *line) {
    mapping parsed = {.start = strtoul(line, &line, 16)};
    parsed.end = strtoul(line + 1, &line, 16);
    parsed.is_readable = line[1] == 'r';
    parsed.is_writable = line[2] == 'w';
    parsed.is_executable = line[3] == 'x';
    parsed.is_file_start = strtoul(line + strlen(" rwxp"), &line, 16) == 0;
    for (int field = 0; field < 2; field++) {
        line += strspn(line, " ");
        line += strcspn(line, " \n");
    }
    line += strspn(line, " ");
    parsed.path = strndup(line, strcspn(line, "\n"));
    return parsed;
}

static void read_mappings(target *process) {
    FILE *maps = open_proc_file(process->live_thread, "maps");
    char *line = NULL;
    size_t capacity = 0;
    while (maps != NULL && getline(&line, &capacity, maps) > 0) {
        mapping parsed = parse_mapping(line);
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

static bool starts_module(const mapping *mappings, size_t first) {
    const char *path = mappings[first].path;
    if (!mappings[first].is_file_start || *path != '/') {
        return false;
    }
    for (size_t index = first; index < arrlenu(mappings); index++) {
        if (*mappings[index].path != '\0' && strcmp(mappings[index].path, path) != 0) {
            break;
        }
        if (mappings[index].is_executable) {
            return true;
        }
    }
    return false;
}

static const loaded_module *find_modules(const mapping *mappings) {
    loaded_module *modules = NULL;
    size_t hash = 0;
    for (size_t index = 0; index < arrlenu(mappings); index++) {
        uintptr_t start = mappings[index].start;
        bool is_new = (modules == NULL || start >= arrlast(modules).end);
        module *file =
            is_new && starts_module(mappings, index) ? open_module(mappings[index].path) : NULL;
        if (file != NULL) {
            arrput(modules, ((loaded_module){start, start + file->end - file->start, file}));
            hash = mix_hash(mix_hash(hash, start), (size_t)file);
        }
    }
    if (hmgeti(module_lists, hash) < 0) {
        hmput(module_lists, hash, modules);
    } else {
        arrfree(modules);
    }
    return hmget(module_lists, hash);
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
    process->modules = find_modules(process->mappings);
    return true;
}

void target_close(target *process) {
    for (size_t index = 0; index < arrlenu(process->mappings); index++) {
        free(process->mappings[index].path);
    }
    arrfree(process->mappings);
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
        json_array_append_new(words, plain_text(word));
    }
    free(word);
    if (file != NULL) {
        fclose(file);
    }
    return words;
}

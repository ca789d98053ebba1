#include "model/run/program.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_FAULT = 3 };

model_program model;
const model_language *model_speaker;

static int64_t *first_slots; /* by routine, and one more */

/* The offsets at which a file's lines start. */
static struct line_table {
    uint32_t *starts;
    size_t count, capacity;
} * line_tables;

void *model_checked(void *made) {
    if (made == NULL) {
        fputs("strata: the system is out of memory\n", stderr);
        _Exit(EXIT_FAULT);
    }
    return made;
}

void *model_allocate(size_t bytes) {
    return model_checked(calloc(1, bytes + 1));
}

void *model_grow(void *items, size_t count, size_t *capacity, size_t item_bytes) {
    if (count < *capacity) {
        return items;
    }
    *capacity = 2 * count + 16;
    return model_checked(reallocarray(items, *capacity, item_bytes));
}

void model_start_program(const model_language *language) {
    model_speaker = language;
    model = *language->program;
    line_tables = model_allocate(language->file_count * sizeof *line_tables);
    first_slots = model_allocate((size_t)(model.routine_count + 1) * sizeof *first_slots);
    for (int64_t i = 0; i < model.slot_count; i++) {
        first_slots[model.slots[i].routine + 1]++;
    }
    for (int64_t i = 0; i < model.routine_count; i++) {
        first_slots[i + 1] += first_slots[i];
    }
}

const strata_control *model_control(void) {
    static const strata_control none;
    return model_speaker->control != NULL ? model_speaker->control : &none;
}

const model_slot *model_first_slot(const model_routine *routine) {
    return model.slots + first_slots[routine - model.routines];
}

const model_slot *model_end_slot(const model_routine *routine) {
    return model_first_slot(routine + 1);
}

const model_slot *model_slot_numbered(const model_routine *routine, int64_t number) {
    const model_slot *first = model_first_slot(routine);
    if (number > 0 && number <= model_end_slot(routine) - first &&
        first[number - 1].number == number) {
        return &first[number - 1]; /* as it is where the language leaves no slot out */
    }
    MODEL_EACH_SLOT(slot, routine) {
        if (slot->number == number) {
            return slot;
        }
    }
    return NULL;
}

const char *model_owner_name(int64_t routine, int64_t unit) {
    return unit != 0 ? model.units[unit].name : model.routines[routine].name;
}

const model_file *model_file_at(int64_t position) {
    const model_file *file = &model_speaker->files[model_speaker->file_count - 1];
    while (file > model_speaker->files && file->start > position) {
        file--;
    }
    return file;
}

static const struct line_table *lines_of(const model_file *file) {
    struct line_table *lines = &line_tables[file - model_speaker->files];
    if (lines->count > 0) {
        return lines;
    }
    for (uint32_t offset = 0; offset <= file->bytes; offset++) {
        if (offset == 0 || file->text[offset - 1] == '\n') {
            lines->starts =
                model_grow(lines->starts, lines->count, &lines->capacity, sizeof *lines->starts);
            lines->starts[lines->count++] = offset;
        }
    }
    return lines;
}

unsigned model_line_at(int64_t position) {
    const model_file *file = model_file_at(position);
    const struct line_table *lines = lines_of(file);
    size_t low = 0;
    for (size_t count = lines->count; count > 1; count -= count / 2) {
        size_t middle = low + count / 2;
        low = lines->starts[middle] <= position - file->start ? middle : low;
    }
    return (unsigned)low + 1;
}

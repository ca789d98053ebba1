/* The report as JSON. Each item of a list is built, written on a line of its own and released, so
 * that a large graph is never held twice. */
#include "cli/layout/phrases.h"

#include <jansson.h>

typedef struct json_writer {
    const layout_report *report;
    FILE *out;
    json_t **names; /* of the routines */
} json_writer;

typedef json_t *item_maker(const json_writer *writer, size_t index);

/* JSON has no way to hold bytes that are not UTF-8, so those are spelled out, as \xE9. */
static json_t *text_value(const char *text) {
    json_t *value = text != NULL ? json_string(text) : json_null();
    if (value != NULL || text == NULL) {
        return value;
    }
    char *spelled = NULL;
    for (const unsigned char *byte = (const unsigned char *)text; *byte != 0; byte++) {
        char piece[sizeof "\\xFF"];
        snprintf(piece, sizeof piece, *byte < 0x80 ? "%c" : "\\x%02X", *byte);
        for (const char *each = piece; *each != '\0'; each++) {
            arrput(spelled, *each);
        }
    }
    value = json_stringn(spelled, arrlenu(spelled));
    arrfree(spelled);
    return value;
}

static void set(json_t *object, const char *key, json_t *value) {
    json_object_set_new_nocheck(object, key, value);
}

static void set_bytes(json_t *object, const char *key, uint64_t bytes) {
    set(object, key, json_integer((json_int_t)bytes));
}

static void set_bytes_if(json_t *object, const char *key, uint64_t bytes, bool is_known) {
    set(object, key, is_known ? json_integer((json_int_t)bytes) : json_null());
}

static void set_text_if_any(json_t *object, const char *key, const char *text) {
    if (text != NULL) {
        set(object, key, text_value(text));
    }
}

static json_t *doubt_list(unsigned doubts) {
    json_t *list = json_array();
    for (doubt kind = 0; kind < DOUBT_KINDS; kind++) {
        if (has_doubt(doubts, kind)) {
            json_array_append_new(list, json_string(doubt_name(kind)));
        }
    }
    return list;
}

static json_t *name_list(const json_writer *writer, const size_t *routines) {
    json_t *list = json_array();
    for (size_t index = 0; index < arrlenu(routines); index++) {
        json_array_append(list, writer->names[routines[index]]);
    }
    return list;
}

static json_t *routine_item(const json_writer *writer, size_t index) {
    const report_routine *routine = &writer->report->routines[index];
    json_t *item = json_object();
    set(item, "name", json_incref(writer->names[index]));
    set_bytes_if(item, "offset", routine->offset, !has_doubt(routine->doubts, DOUBT_RECURSION));
    set_bytes_if(item, "size", routine->record.size,
                 !has_doubt(routine->own_doubts, DOUBT_UNKNOWN_SIZE));
    if (writer->report->kind == REPORT_C) {
        set_bytes_if(item, "stack", routine->need, routine->doubts == 0);
    } else {
        set_bytes(item, "sequential_offset", routine->sequential_offset);
    }
    set_text_if_any(item, "size_from", routine->size_origin);
    set_text_if_any(item, "source", routine->source);
    if (routine->own_doubts != 0) {
        set(item, "doubts", doubt_list(routine->own_doubts));
    }
    set(item, "calls", name_list(writer, routine->callees));
    return item;
}

static json_t *entry_item(const json_writer *writer, size_t index) {
    const report_entry *entry = &writer->report->entries[index];
    unsigned doubts = writer->report->routines[entry->routine].doubts;
    json_t *item = json_pack("{sOsb}", "name", writer->names[entry->routine], "interrupt",
                             entry->is_interrupt);
    set_bytes_if(item, "stack", entry->need, doubts == 0);
    if (doubts != 0) {
        set_bytes(item, "known_part", entry->need);
        set(item, "doubts", doubt_list(doubts));
    }
    set(item, "path", name_list(writer, entry->path));
    if (entry->is_path_cut) {
        set(item, "path_goes_on", json_true());
    }
    return item;
}

static json_t *cycle_item(const json_writer *writer, size_t index) {
    return name_list(writer, writer->report->cycles[index].routines);
}

static json_t *variable_item(const report_variable *variable) {
    json_t *item = json_pack("{so}", "name", text_value(variable->name));
    set_bytes(item, "offset", variable->offset);
    set_bytes(item, "size", variable->size);
    set_text_if_any(item, "type", variable->type);
    set_text_if_any(item, "class", variable->class);
    if (variable->padded_offset != variable->offset) {
        set_bytes(item, "gfortran_offset", variable->padded_offset);
    }
    if (variable->overlays != NULL) {
        json_t *overlays = json_array();
        for (size_t index = 0; index < arrlenu(variable->overlays); index++) {
            json_array_append_new(overlays, text_value(variable->overlays[index]));
        }
        set(item, "overlays", overlays);
    }
    return item;
}

static json_t *area_item(const json_writer *writer, size_t index) {
    const report_area *area = &writer->report->areas[index];
    json_t *item = json_pack("{sososs}", "name", text_value(area->name), "unit",
                             text_value(area->unit), "kind", area->kind);
    set_bytes(item, "size", area->size);
    set_text_if_any(item, "source", area->source);
    if (area->is_saved) {
        set(item, "saved", json_true());
    }
    json_t *variables = json_array();
    for (size_t each = 0; each < arrlenu(area->variables); each++) {
        json_array_append_new(variables, variable_item(&area->variables[each]));
    }
    set(item, "variables", variables);
    return item;
}

static json_t *warning_item(const json_writer *writer, size_t index) {
    const report_warning *warning = &writer->report->warnings[index];
    return json_pack("{sosIso}", "file", text_value(warning->place.path), "line",
                     (json_int_t)warning->place.line, "message", text_value(warning->message));
}

static json_t *note_item(const json_writer *writer, size_t index) {
    return text_value(writer->report->notes[index]);
}

static int write_piece(const char *piece, size_t size, void *out) {
    return fwrite_unlocked(piece, 1, size, out) == size ? 0 : -1;
}

static void write_value(FILE *out, json_t *value, size_t flags) {
    json_dump_callback(value, write_piece, out, JSON_ENCODE_ANY | flags);
    json_decref(value);
}

static void write_list(const json_writer *writer, const char *key, size_t count, item_maker *make) {
    fprintf(writer->out, ",\n \"%s\": [", key);
    for (size_t index = 0; index < count; index++) {
        fputs(index == 0 ? "\n  " : ",\n  ", writer->out);
        write_value(writer->out, make(writer, index), 0);
    }
    fputs(count == 0 ? "]" : "\n ]", writer->out);
}

static json_t *totals(const layout_report *report) {
    json_t *object = json_object();
    set_bytes(object, "sequential", report->sequential);
    set_bytes_if(object, "layered", report->layered, report->doubts == 0);
    set(object, "doubts", doubt_list(report->doubts));
    if (report->kind == REPORT_C) {
        set_bytes(object, "exception_frame", report->exception_frame);
        set_bytes(object, "red_zone", report->red_zone);
    }
    return object;
}

void write_layout_json(const layout_report *report, FILE *out) {
    json_writer writer = {report, out, NULL};
    for (size_t index = 0; index < arrlenu(report->routines); index++) {
        arrput(writer.names, text_value(report->routines[index].name));
    }
    fputc('{', out);
    write_value(out, totals(report), JSON_EMBED);
    write_list(&writer, "routines", arrlenu(report->routines), routine_item);
    write_list(&writer, "entries", arrlenu(report->entries), entry_item);
    write_list(&writer, "cycles", arrlenu(report->cycles), cycle_item);
    write_list(&writer, "areas", arrlenu(report->areas), area_item);
    write_list(&writer, "warnings", arrlenu(report->warnings), warning_item);
    write_list(&writer, "notes", arrlenu(report->notes), note_item);
    fputs("}\n", out);
    for (size_t index = 0; index < arrlenu(writer.names); index++) {
        json_decref(writer.names[index]);
    }
    arrfree(writer.names);
}

#include "cli/check/report/values.h"

#include "cli/check/containers.h"
#include "support/encoding.h"

#include <stdarg.h>
#include <string.h>

json_t *amount_value(amount total) {
    return json_pack("{sI sI}", "bytes", (json_int_t)total.bytes, "blocks",
                     (json_int_t)total.blocks);
}

json_t *plain_text(const char *text) {
    return taken_text(formatted("%s", text != NULL ? text : ""));
}

json_t *taken_text(char *text) {
    for (char *each = text; *each != '\0'; each++) {
        if ((unsigned char)*each < ' ' || *each == '\x7f') {
            *each = '?';
        }
    }
    json_t *value = json_string(text);
    for (size_t length = strlen(text), at = 0; value == NULL; at++) {
        at += valid_length("UTF-8", text + at, length - at);
        if (at >= length) {
            value = json_string("?");
        } else {
            text[at] = '?';
            value = json_string(text);
        }
    }
    free(text);
    return value;
}

const char *text_member(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text != NULL ? text : "";
}

json_int_t number_member(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

void set_number(json_t *object, const char *key, uint64_t number) {
    json_object_set_new(object, key, json_integer((json_int_t)number));
}

typedef struct {
    json_int_t key;
    size_t index;
    json_t *value;
} keyed_value;

static int compare_keyed(const void *left, const void *right) {
    const keyed_value *its = left;
    const keyed_value *other = right;
    return its->key != other->key ? (its->key < other->key) - (its->key > other->key)
                                  : compare_numbers(its->index, other->index);
}

void sort_by(json_t *array, const char *key) {
    keyed_value *sorted = NULL;
    for (size_t index = 0; index < json_array_size(array); index++) {
        json_t *value = json_incref(json_array_get(array, index));
        arrput(sorted, ((keyed_value){number_member(value, key), index, value}));
    }
    SORT(sorted, compare_keyed);
    for (size_t index = 0; index < arrlenu(sorted); index++) {
        json_array_set_new(array, index, sorted[index].value);
    }
    arrfree(sorted);
}

char *formatted(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = NULL;
    if (vasprintf(&text, format, arguments) < 0) {
        text = zeroed_array(1, 1);
    }
    va_end(arguments);
    return text;
}

const char *last_component(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash != NULL ? slash + 1 : path;
}

phrase counted(uint64_t count, const char *noun) {
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%lu", count);
    phrase result = {""};
    size_t at = 0;
    for (int index = 0; index < length; index++) {
        if (index > 0 && (length - index) % 3 == 0) {
            result.text[at++] = ',';
        }
        result.text[at++] = digits[index];
    }
    if (*noun != '\0') {
        snprintf(result.text + at, sizeof result.text - at, " %s%s", noun, count == 1 ? "" : "s");
    }
    return result;
}

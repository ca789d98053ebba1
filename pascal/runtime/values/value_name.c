/* Finds the value of an enumeration by its name, in any letter case, for `val` and `read`. */
#include "pascal/runtime/io/turbo_file.h"

#include <ctype.h>

static int64_t failed_position;

static int64_t common_length(pas_text one, const char *name) {
    int64_t length = 0;
    while (length < one.length && name[length] != ' ' && name[length] != '?' &&
           tolower((unsigned char)one.at[length]) == tolower((unsigned char)name[length])) {
        length++;
    }
    return length;
}

/* A text that is no name goes wrong just past the longest start that it shares with one. */
int64_t pas_val_name(pas_at at, pas_text text, pas_text names) {
    (void)at;
    int64_t spaces = 0;
    while (spaces < text.length && text.at[spaces] == ' ') {
        spaces++;
    }
    pas_text wanted = pas_slice(text, spaces + 1, INT64_MAX);
    int64_t longest = 0;
    int64_t value = 0;
    for (const char *name = names.at; name < names.at + names.length; name++, value++) {
        int64_t length = common_length(wanted, name);
        if (length == wanted.length && name[length] == ' ') {
            failed_position = 0;
            return value;
        }
        longest = length > longest ? length : longest;
        while (*name != ' ') {
            name++;
        }
    }
    failed_position = spaces + longest + 1;
    return 0;
}

int64_t pas_name_position(pas_at at) {
    (void)at;
    return failed_position;
}

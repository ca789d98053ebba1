/*     heap profile: 120: 4915200 [300: 9000000] @ heapprofile
 *     # milliseconds: 1234
 *     100: 4096000 [250: 8000000] @ 0x55d0c1a011b5 0x55d0c1a01240
 *     MAPPED_LIBRARIES:
 *     the lines of /proc/self/maps
 *
 * A sample gives its live blocks and bytes, those ever allocated, and its return addresses. */
#include "cli/check/report/profile.h"

#include "cli/check/containers.h"
#include "cli/check/process/mappings.h"
#include "cli/check/report/live_blocks.h"
#include "cli/check/symbols/frames.h"
#include "support/text_file.h"

#include <ctype.h>
#include <string.h>

/* The arrays are stb_ds's. */
typedef struct {
    amount live;
    uintptr_t *addresses;
} sample;

typedef struct {
    uint64_t milliseconds;
    size_t position; /* on the command line */
    amount total;
    sample *samples;
    mapping *mappings;
} profile;

static bool take_word(char **line, const char *word) {
    *line += strspn(*line, " \t");
    bool is_there = strncasecmp(*line, word, strlen(word)) == 0;
    *line += is_there ? strlen(word) : 0;
    return is_there;
}

static bool take_number(char **line, int base, uint64_t *number) {
    *line += strspn(*line, " \t");
    bool is_there = isdigit((unsigned char)**line);
    *number = strtoull(*line, line, base);
    return is_there && (base == 16 || *number >> 56 == 0);
}

static bool take_amount(char **line, amount *taken) {
    return take_number(line, 10, &taken->blocks) && take_word(line, ":") &&
           take_number(line, 10, &taken->bytes);
}

/* sample = amount "[" amount "]" "@" { address } . */
static bool read_sample(char *line, profile *read) {
    sample added = {0};
    amount allocated;
    if (!take_amount(&line, &added.live) || !take_word(&line, "[") ||
        !take_amount(&line, &allocated) || !take_word(&line, "]") || !take_word(&line, "@")) {
        return false;
    }
    for (uint64_t address = 0; take_number(&line, 16, &address);) {
        arrput(added.addresses, address);
    }
    add_amount(&read->total, added.live);
    arrput(read->samples, added);
    return *line == '\0';
}

static bool read_lines(text_file *file, profile *read) {
    enum { HEADING, SAMPLES, MAPPINGS } part = HEADING;
    for (char *line = NULL; (line = text_file_line(file)) != NULL;) {
        mapping parsed;
        if (take_word(&line, "# milliseconds:")) {
            take_number(&line, 10, &read->milliseconds);
        } else if (*line == '\0' || *line == '#') {
            continue;
        } else if (part == HEADING) {
            if (!take_word(&line, PROFILE_START) || strstr(line, "heap_v2") != NULL) {
                return fail_at(file->place, "this is not a heap profile from libstrata-malloc");
            }
            part = SAMPLES;
        } else if (take_word(&line, "MAPPED_LIBRARIES:")) {
            part = MAPPINGS;
        } else if (part == MAPPINGS && parse_mapping(line, &parsed)) {
            arrput(read->mappings, parsed);
        } else if (part == MAPPINGS || !read_sample(line, read)) {
            return fail_at(file->place,
                           part == MAPPINGS
                               ? "expected a line of a memory map"
                               : "expected BLOCKS: BYTES [BLOCKS: BYTES] @ ADDRESS...");
        }
    }
    return part == MAPPINGS || fail_at(file->place, "the profile ends before its MAPPED_LIBRARIES");
}

static bool read_profile(const char *path, profile *read) {
    text_file file;
    if (!text_file_open(&file, path)) {
        return false;
    }
    bool is_valid = read_lines(&file, read);
    return text_file_close(&file) && is_valid;
}

static live_site *sites_of(const profile *read) {
    const loaded_module *modules = modules_in(read->mappings);
    live_site *sites = NULL;
    for (size_t index = 0; index < arrlenu(read->samples); index++) {
        const sample *each = &read->samples[index];
        const code_place **places = NULL;
        for (size_t level = 0; each->live.blocks > 0 && level < arrlenu(each->addresses); level++) {
            arrput(places, place_at(modules, each->addresses[level] - 1));
        }
        if (each->live.blocks > 0) {
            add_live_blocks(&sites, stack_of_places(places), each->live);
        }
        arrfree(places);
    }
    return sites;
}

static json_t *growth_between(const profile *first, const profile *last) {
    live_site *before = sites_of(first);
    live_site *after = sites_of(last);
    live_site *grown = NULL;
    for (size_t index = 0; index < hmlenu(after); index++) {
        amount now = after[index].live;
        amount then = hmgets(before, after[index].key).live;
        if (now.bytes > then.bytes) {
            add_live_blocks(&grown, json_incref(after[index].stack),
                            (amount){now.bytes - then.bytes, now.blocks - then.blocks});
        }
    }
    free_live_blocks(before);
    free_live_blocks(after);
    return list_live_blocks(grown);
}

static int compare_times(const void *left, const void *right) {
    const profile *its = left;
    const profile *other = right;
    int order = compare_numbers(its->milliseconds, other->milliseconds);
    return order != 0 ? order : compare_numbers(its->position, other->position);
}

static json_t *make_report(profile *profiles, size_t count) {
    sort_items(profiles, count, sizeof *profiles, compare_times);
    const profile *last = &profiles[count - 1];
    json_t *history = json_array();
    for (size_t index = 0; index < count; index++) {
        json_array_append_new(
            history, json_pack("{sf sI si}", "seconds", (double)profiles[index].milliseconds / 1000,
                               "held", (json_int_t)profiles[index].total.bytes, "lost", 0));
    }
    json_t *report =
        json_pack("{sb so so s{so}}", "sampled", true, "held", list_live_blocks(sites_of(last)),
                  "history", history, "totals", "held", amount_value(last->total));
    if (count > 1) {
        json_object_set_new(report, "growth", growth_between(profiles, last));
    }
    return report;
}

json_t *report_of_profiles(char *const *paths, size_t count) {
    profile *profiles = zeroed_array(count, sizeof *profiles);
    bool is_read = true;
    for (size_t index = 0; is_read && index < count; index++) {
        profiles[index].position = index;
        is_read = read_profile(paths[index], &profiles[index]);
    }
    json_t *report = is_read ? make_report(profiles, count) : NULL;
    for (size_t index = 0; index < count; index++) {
        for (size_t each = 0; each < arrlenu(profiles[index].samples); each++) {
            arrfree(profiles[index].samples[each].addresses);
        }
        arrfree(profiles[index].samples);
        free_mappings(profiles[index].mappings);
    }
    free(profiles);
    return report;
}

/* sysutils' `formatdatetime`. A run of one letter is a field, and its length chooses the form:
 *
 *   y yyyy         the year                    h hh, n nn, s ss, z zzz   hours down to milliseconds
 *   m mm mmm mmmm  the month, or after h the minute     am/pm a/p ampm   and hours count to 12
 *   d dd ddd dddd  the day, then the weekday   ddddd dddddd t tt c f     the settings' patterns
 *   / :            the settings' separators    "..."                     stands as it is
 */
#include "pascal/runtime/state.h"
#include "pascal/runtime/system/calendar.h"
#include "pascal/runtime/system/system.h"
#include "pascal/runtime/values/scratch.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

typedef struct dating {
    pas_at at;
    const pas_format_settings *settings;
    int parts[PAS_MOMENT_PARTS];
    int depth; /* a pattern of the settings cannot call for another */
} dating;

static void add_pattern(dating *work, pas_text pattern, bool is_time);

static bool is_quote(char character) {
    return character == '"' || character == '\'';
}

static bool starts_with(pas_text text, const char *word) {
    return text.length >= (int64_t)strlen(word) && strncasecmp(text.at, word, strlen(word)) == 0;
}

/* Takes the first field, quoted text or other character. */
static pas_text take_field(pas_text *rest) {
    int64_t length = starts_with(*rest, "am/pm")  ? 5
                     : starts_with(*rest, "ampm") ? 4
                     : starts_with(*rest, "a/p")  ? 3
                                                  : 1;
    int letter = tolower((unsigned char)*rest->at);
    if (is_quote(*rest->at)) {
        const char *end = memchr(rest->at + 1, letter, (size_t)rest->length - 1);
        length = end != NULL ? end + 1 - rest->at : rest->length;
    } else if (letter != 0 && strchr("ymdhnsztcf", letter) != NULL) {
        while (length < rest->length && tolower((unsigned char)rest->at[length]) == letter) {
            length++;
        }
    }
    pas_text field = pas_slice(*rest, 1, length);
    *rest = pas_slice(*rest, 1 + length, INT64_MAX);
    return field;
}

static bool counts_to_twelve(pas_text pattern) {
    while (pattern.length > 0) {
        if (starts_with(take_field(&pattern), "a")) {
            return true;
        }
    }
    return false;
}

static void add_number(int value, int64_t digits) {
    pas_text text = pas_format_integer(value, false);
    pas_scratch_repeat('0', digits - text.length);
    pas_scratch_add(text);
}

static void add_setting(dating *work, const pas_setting *pattern, bool is_time) {
    if (work->depth++ == 0) {
        add_pattern(work, pas_short_text(pattern), is_time);
    }
    work->depth--;
}

static void add_month(const dating *work, int64_t letters) {
    int month = work->parts[PAS_MONTH];
    if (letters <= 2) {
        add_number(month, letters);
    } else if (month > 0) {
        const pas_format_settings *names = work->settings;
        pas_scratch_add(
            pas_short_text(&(letters == 3 ? names->short_months : names->long_months)[month - 1]));
    }
}

static void add_day(dating *work, int64_t letters) {
    const pas_format_settings *names = work->settings;
    int day = work->parts[PAS_WEEKDAY] - 1;
    if (letters <= 2) {
        add_number(work->parts[PAS_DAY], letters);
    } else if (letters <= 4) {
        pas_scratch_add(
            pas_short_text(&(letters == 3 ? names->short_days : names->long_days)[day]));
    } else {
        add_setting(work, letters == 5 ? &names->short_date : &names->long_date, false);
    }
}

static void add_date_and_time(dating *work, bool shows_midnight) {
    const int *parts = work->parts;
    add_setting(work, &work->settings->short_date, false);
    if (shows_midnight || parts[PAS_HOUR] + parts[PAS_MINUTE] + parts[PAS_SECOND] > 0) {
        pas_scratch_repeat(' ', 1);
        add_setting(work, &work->settings->long_time, true);
    }
}

/* am/pm and a/p keep the letter case that the pattern gives them. */
static void add_half_of_day(const dating *work, pas_text field) {
    bool is_late = work->parts[PAS_HOUR] >= 12;
    if (field.length == 1) {
        pas_fault(work->at,
                  "the date's pattern has an 'a' that starts no am/pm; put text in quotes");
    } else if (starts_with(field, "ampm")) {
        pas_scratch_add(pas_short_text(is_late ? &work->settings->pm : &work->settings->am));
    } else {
        pas_scratch_add(pas_slice(field, is_late ? field.length / 2 + 2 : 1, field.length / 2));
    }
}

static void add_field(dating *work, int letter, pas_text field, bool is_twelve_hour) {
    const pas_format_settings *settings = work->settings;
    const int *parts = work->parts;
    int64_t digits = field.length > 1 ? 2 : 1;
    switch (letter) {
    case 'y':
        add_number(parts[PAS_YEAR] % (field.length > 2 ? 10000 : 100), field.length > 2 ? 4 : 2);
        break;
    case 'm':
        add_month(work, field.length);
        break;
    case 'd':
        add_day(work, field.length);
        break;
    case 'h':
        add_number(is_twelve_hour ? (parts[PAS_HOUR] + 11) % 12 + 1 : parts[PAS_HOUR], digits);
        break;
    case 'n':
        add_number(parts[PAS_MINUTE], digits);
        break;
    case 's':
        add_number(parts[PAS_SECOND], digits);
        break;
    case 'z':
        add_number(parts[PAS_MILLISECOND], field.length > 1 ? 3 : 1);
        break;
    case 'a':
        add_half_of_day(work, field);
        break;
    case 't':
        add_setting(work, field.length > 1 ? &settings->long_time : &settings->short_time, true);
        break;
    case 'c':
    case 'f':
        add_date_and_time(work, letter == 'f');
        break;
    case '/':
        pas_scratch_repeat(settings->date_separator, settings->date_separator != 0);
        break;
    case ':':
        pas_scratch_repeat(settings->time_separator, settings->time_separator != 0);
        break;
    case '"':
    case '\'':
        pas_scratch_add(
            pas_slice(field, 2, field.length - 1 - (field.at[field.length - 1] == letter)));
        break;
    default:
        pas_scratch_repeat((char)toupper(letter), 1);
    }
}

static void add_pattern(dating *work, pas_text pattern, bool is_time) {
    bool is_twelve_hour = counts_to_twelve(pattern);
    bool follows_hours = false;
    while (pattern.length > 0) {
        pas_text field = take_field(&pattern);
        int letter = tolower((unsigned char)*field.at);
        add_field(work, letter == 'm' && (is_time || follows_hours) ? 'n' : letter, field,
                  is_twelve_hour);
        if (letter != 0 && strchr("ymdhnsztcf ", letter) != NULL) {
            follows_hours = letter == 'h';
        }
    }
}

pas_text pas_date_pattern(pas_at at, pas_text pattern, double moment, pas_span settings) {
    dating work = {.at = at, .settings = pas_settings_in(at, settings)};
    pas_split_moment(at, moment, work.parts);
    pas_scratch_start();
    add_pattern(&work, pattern.length > 0 ? pattern : pas_text_at("c", 1), false);
    return pas_scratch_text();
}

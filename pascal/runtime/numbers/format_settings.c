#include "pascal/runtime/numbers/format_settings.h"

#include "pascal/runtime/state.h"

#define TEXT(literal)                                                                              \
    { sizeof(literal) - 1, literal }

/* Free Pascal's, where no unit asks the locale. */
pas_format_settings pas_defaultformatsettings = {
    .currency_format = 1,
    .negative_currency_format = 5,
    .thousand_separator = ',',
    .decimal_separator = '.',
    .currency_decimals = 2,
    .date_separator = '-',
    .time_separator = ':',
    .list_separator = ',',
    .currency = TEXT("$"),
    .short_date = TEXT("d/m/y"),
    .long_date = TEXT("dd\" \"mmmm\" \"yyyy"),
    .am = TEXT("AM"),
    .pm = TEXT("PM"),
    .short_time = TEXT("hh:nn"),
    .long_time = TEXT("hh:nn:ss"),
    .short_months = {TEXT("Jan"), TEXT("Feb"), TEXT("Mar"), TEXT("Apr"), TEXT("May"), TEXT("Jun"),
                     TEXT("Jul"), TEXT("Aug"), TEXT("Sep"), TEXT("Oct"), TEXT("Nov"), TEXT("Dec")},
    .long_months = {TEXT("January"), TEXT("February"), TEXT("March"), TEXT("April"), TEXT("May"),
                    TEXT("June"), TEXT("July"), TEXT("August"), TEXT("September"), TEXT("October"),
                    TEXT("November"), TEXT("December")},
    .short_days = {TEXT("Sun"), TEXT("Mon"), TEXT("Tue"), TEXT("Wed"), TEXT("Thu"), TEXT("Fri"),
                   TEXT("Sat")},
    .long_days = {TEXT("Sunday"), TEXT("Monday"), TEXT("Tuesday"), TEXT("Wednesday"),
                  TEXT("Thursday"), TEXT("Friday"), TEXT("Saturday")},
    .century_window = 50,
};

const pas_format_settings *pas_settings_in(pas_at at, pas_span variable) {
    if (variable.length < (int64_t)sizeof(pas_format_settings)) {
        pas_fault(at, "the last argument must be a tformatsettings");
    }
    return (const pas_format_settings *)(const void *)variable.at;
}

/* How sysutils writes numbers and dates: its type tformatsettings, field for field. */
#ifndef PASCAL_RUNTIME_NUMBERS_FORMAT_SETTINGS_H
#define PASCAL_RUNTIME_NUMBERS_FORMAT_SETTINGS_H

#include "pascal/runtime/values/untyped.h"

/* A short string. The record then holds no pointers, and costs a program nothing at its start. */
typedef struct pas_setting {
    unsigned char length;
    char characters[255];
} pas_setting;

typedef struct pas_format_settings {
    uint8_t currency_format, negative_currency_format;
    char thousand_separator, decimal_separator;
    uint8_t currency_decimals;
    char date_separator, time_separator, list_separator;
    pas_setting currency, short_date, long_date, am, pm, short_time, long_time;
    pas_setting short_months[12], long_months[12], short_days[7], long_days[7];
    uint16_t century_window;
} __attribute__((may_alias)) pas_format_settings;

extern pas_format_settings pas_defaultformatsettings;

/* Faults if the variable is too small to be one. */
const pas_format_settings *pas_settings_in(pas_at at, pas_span variable);

/* The record and its fields have these other names, as variables of sysutils. */
#define pas_formatsettings pas_defaultformatsettings
#define pas_currencyformat pas_formatsettings.currency_format
#define pas_negcurrformat pas_formatsettings.negative_currency_format
#define pas_thousandseparator pas_formatsettings.thousand_separator
#define pas_decimalseparator pas_formatsettings.decimal_separator
#define pas_currencydecimals pas_formatsettings.currency_decimals
#define pas_dateseparator pas_formatsettings.date_separator
#define pas_timeseparator pas_formatsettings.time_separator
#define pas_listseparator pas_formatsettings.list_separator
#define pas_currencystring pas_formatsettings.currency
#define pas_shortdateformat pas_formatsettings.short_date
#define pas_longdateformat pas_formatsettings.long_date
#define pas_timeamstring pas_formatsettings.am
#define pas_timepmstring pas_formatsettings.pm
#define pas_shorttimeformat pas_formatsettings.short_time
#define pas_longtimeformat pas_formatsettings.long_time
#define pas_shortmonthnames pas_formatsettings.short_months
#define pas_longmonthnames pas_formatsettings.long_months
#define pas_shortdaynames pas_formatsettings.short_days
#define pas_longdaynames pas_formatsettings.long_days
#define pas_twodigityearcenturywindow pas_formatsettings.century_window

#endif

/* What `strata layout` found, in the one form that every input makes and every output reads.
 *
 * The arrays are stb_ds's, and the strings live in the pool. */
#ifndef CLI_LAYOUT_REPORT_H
#define CLI_LAYOUT_REPORT_H

#include "cli/layout/options.h"
#include "formats/text_file.h"

#include <stdio.h>
#include <strata/layout.h>

/* Every JSON reader holds a number of this size exactly. */
#define LARGEST_TOTAL (((uint64_t)1 << 53) - 1)

enum { MOST_OVERLAYS = 8 };

typedef enum report_kind { REPORT_CALLS, REPORT_C, REPORT_FORTRAN, REPORT_PASCAL } report_kind;

/* What keeps a total from being a bound. A set of them has a bit for each. */
typedef enum doubt {
    DOUBT_RECURSION,
    DOUBT_INDIRECT_CALL,
    DOUBT_DYNAMIC_FRAME,
    DOUBT_UNKNOWN_SIZE,
    DOUBT_KINDS
} doubt;

typedef struct report_routine {
    const char *name;
    const char *source;      /* FILE:LINE, or null */
    const char *size_origin; /* for C; else null */
    strata_extent record;
    size_t *callees; /* none twice */
    unsigned own_doubts;

    /* From overlay_routines. */
    unsigned doubts; /* its own, and those of all that it can reach */
    uint64_t offset;
    uint64_t sequential_offset;
    uint64_t need;
    size_t heaviest_callee;
    bool is_recursive;
    bool is_root; /* it is the first of a group that no other calls */

    bool is_on_worst_path; /* from total_entries */
} report_routine;

typedef struct report_entry {
    size_t routine;
    const char *alias; /* which of its global names the user gave, or null */
    bool is_interrupt;
    bool has_priority;
    long priority;

    /* From total_entries. */
    uint64_t need;
    bool is_counted;  /* it is part of the layered total */
    size_t *path;     /* the heaviest; one routine stands for its recursive group */
    bool is_path_cut; /* its last routine is on an earlier entry's path, which goes on */
} report_entry;

typedef struct report_cycle {
    size_t *routines; /* each calls the next, and the last calls the first */
    size_t group_size;
} report_cycle;

typedef struct report_variable {
    const char *name;
    const char *type;
    const char *class;  /* these three are for Pascal, and may be null */
    const char *role;   /* as "var parameter" */
    const char *target; /* what its bytes lead to */
    uint64_t offset;
    uint64_t size;
    uint64_t gfortran_shift; /* how much further gfortran puts it by default */
    const char **overlays; /* earlier variables that it overlaps, at the element where it starts */
    bool overlays_more;
} report_variable;

typedef struct report_area {
    const char *name;
    const char *unit;
    const char *kind;
    const char *title; /* neighbours with one title are views of the same storage */
    const char *source;
    uint64_t size;
    bool is_saved;
    report_variable *variables; /* by offset */

    /* For Pascal. */
    bool has_no_offsets; /* the C compiler places its variables */
    uint64_t padding;
    const char **tighter_order; /* of a record type's fixed part; null if none is */
    uint64_t tighter_size;

    /* For a Turbo Pascal unit, whose variables lie at offsets from a base of its own. */
    bool is_unit;
    const char **code;              /* its routines, and what starts and ends it */
    uint64_t first_line, last_line; /* of those statements; 0 for none */
} report_area;

typedef struct report_warning {
    text_place place;
    const char *message;
} report_warning;

typedef struct layout_report {
    text_pool *pool;
    const layout_options *options;
    report_kind kind;

    report_routine *routines;
    report_entry *entries; /* the heaviest first, and the interrupts last */
    report_cycle *cycles;  /* one for each recursive group */
    uint64_t exception_frame;
    uint64_t red_zone;

    uint64_t sequential;
    uint64_t layered; /* a bound only if there are no doubts */
    unsigned doubts;

    report_area *areas;
    report_warning *warnings;
    const char **notes; /* what the totals leave out */
} layout_report;

/* The inputs. Each prints an error and returns false if it refuses its files. */
bool report_call_graph(layout_report *report);
bool report_fortran(layout_report *report);
bool report_pascal(layout_report *report);

/* overlay.c. Each prints an error and returns false if a total is too large. */
bool overlay_routines(layout_report *report);
bool total_entries(layout_report *report);

/* The outputs. */
void write_layout_text(const layout_report *report, FILE *out);
void write_layout_json(const layout_report *report, FILE *out);
void write_layout_dot(const layout_report *report, FILE *out);
void write_layout_page(const layout_report *report, FILE *out);

/* report.c */
void report_release(layout_report *report);
bool has_doubt(unsigned doubts, doubt kind);

const char *entry_name(const layout_report *report, const report_entry *entry);

/* The bytes that a step of a path adds: a record, or all that a recursive group takes. */
uint64_t step_size(const layout_report *report, size_t routine);

/* The end of the run of areas, from `first`, that are views of the same storage. */
size_t end_of_views(const layout_report *report, size_t first);

#endif

/* The report on FORTRAN: each area as each unit sees it. */
#include "formats/fortran/fortran.h"
#include "cli/layout/report.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct block_rank {
    const char *key; /* its name */
    size_t value;
} block_rank;

typedef struct ranked_area {
    size_t rank;
    const fortran_area *area;
} ranked_area;

static fortran_options options_for(const layout_options *options) {
    static const fortran_options targets[] = {
        [ABI_X86_64] = {.extended_real = {16, 16},
                        .has_quadruple_types = true,
                        .has_wide_integers = true},
        [ABI_I386] = {.extended_real = {12, 4}, .has_quadruple_types = true},
        [ABI_ARM32] = {.extended_real = {0, 1}},
    };
    fortran_options chosen = targets[options->abi == ABI_NOT_GIVEN ? ABI_X86_64 : options->abi];
    chosen.include_folders = options->include_folders;
    chosen.line_length = options->line_length;
    return chosen;
}

static const char *type_of(text_pool *pool, const fortran_variable *variable) {
    const char *text = fortran_type_name(pool, variable->type);
    size_t rank = arrlenu(variable->bounds);
    for (size_t dimension = 0; dimension < rank; dimension++) {
        fortran_bounds bounds = variable->bounds[dimension];
        const char *low = bounds.low == 1 ? "" : pool_format(pool, "%" PRId64 ":", bounds.low);
        text = pool_format(pool, "%s%s%s%" PRId64 "%s", text, dimension == 0 ? " (" : ",", low,
                           bounds.high, dimension + 1 == rank ? ")" : "");
    }
    return text;
}

/* The element, such as A(2,3), that holds the byte at `offset` of the area. */
static const char *element_at(text_pool *pool, const fortran_variable *variable, uint64_t offset) {
    const char *text = variable->name;
    uint64_t number = (offset - variable->offset) / variable->element.size;
    size_t rank = arrlenu(variable->bounds);
    for (size_t dimension = 0; dimension < rank; dimension++) {
        fortran_bounds bounds = variable->bounds[dimension];
        uint64_t count = (uint64_t)(bounds.high - bounds.low) + 1;
        text =
            pool_format(pool, "%s%c%" PRId64 "%s", text, dimension == 0 ? '(' : ',',
                        bounds.low + (int64_t)(number % count), dimension + 1 == rank ? ")" : "");
        number /= count;
    }
    uint64_t within = (offset - variable->offset) % variable->element.size;
    if (within == 0) {
        return text;
    }
    return variable->type.base == FORTRAN_CHARACTER
               ? pool_format(pool, "%s(%" PRIu64 ":)", text, within + 1)
               : pool_format(pool, "%s+%" PRIu64, text, within);
}

/* `open` holds earlier variables that may reach this far; those that do not are dropped. */
static void find_overlays(text_pool *pool, const fortran_variable ***open, report_variable *shown) {
    size_t index = 0;
    while (index < arrlenu(*open) && !shown->overlays_more) {
        const fortran_variable *earlier = (*open)[index];
        if (earlier->offset + earlier->size <= shown->offset) {
            arrdelswap(*open, index);
        } else if (index++ == MOST_OVERLAYS) {
            shown->overlays_more = true;
        } else {
            arrput(shown->overlays, element_at(pool, earlier, shown->offset));
        }
    }
}

static report_variable *describe_variables(text_pool *pool, const fortran_area *area) {
    report_variable *described = NULL;
    const fortran_variable **open = NULL;
    for (size_t index = 0; index < arrlenu(area->variables); index++) {
        const fortran_variable *variable = &area->variables[index];
        report_variable shown = {.name = variable->name,
                                 .type = type_of(pool, variable),
                                 .offset = variable->offset,
                                 .size = variable->size,
                                 .gfortran_shift = variable->padded_offset - variable->offset};
        if (variable->size > 0) {
            find_overlays(pool, &open, &shown);
            arrput(open, variable);
        }
        arrput(described, shown);
    }
    arrfree(open);
    return described;
}

static report_area describe_area(text_pool *pool, const fortran_area *area) {
    report_area shown = {.unit = area->unit,
                         .source =
                             pool_format(pool, "%s:%" PRIu64, area->place.path, area->place.line),
                         .size = area->size,
                         .is_saved = area->is_saved,
                         .variables = describe_variables(pool, area)};
    if (area->kind == FORTRAN_COMMON) {
        shown.kind = "common";
        shown.name = area->name;
        shown.title = *area->name ? pool_format(pool, "COMMON /%s/", area->name) : "blank COMMON";
    } else if (area->kind == FORTRAN_EQUIVALENCE) {
        shown.kind = "equivalence";
        shown.name = shown.title = pool_format(pool, "EQUIVALENCE (%s)", area->variables[0].name);
    } else {
        shown.kind = "saved";
        shown.name = shown.title = "saved variables";
    }
    return shown;
}

static int compare_ranks(const void *left, const void *right) {
    const ranked_area *first = left;
    const ranked_area *second = right;
    if (first->rank != second->rank) {
        return first->rank < second->rank ? -1 : 1;
    }
    return (first->area > second->area) - (first->area < second->area);
}

/* The blocks come in the order first met, each with all its views; then the local areas. */
static void add_areas(layout_report *report, const fortran_area *areas) {
    block_rank *ranks = NULL;
    ranked_area *ranked = NULL;
    for (size_t index = 0; index < arrlenu(areas); index++) {
        bool is_common = areas[index].kind == FORTRAN_COMMON;
        if (is_common && shgeti(ranks, areas[index].name) < 0) {
            shput(ranks, areas[index].name, index);
        }
        size_t rank = is_common ? shget(ranks, areas[index].name) : SIZE_MAX;
        arrput(ranked, ((ranked_area){rank, &areas[index]}));
    }
    if (ranked != NULL) {
        qsort(ranked, arrlenu(ranked), sizeof *ranked, compare_ranks);
    }
    for (size_t index = 0; index < arrlenu(ranked); index++) {
        arrput(report->areas, describe_area(report->pool, ranked[index].area));
    }
    shfree(ranks);
    arrfree(ranked);
}

/* Calls are not read, so nothing is layered: each block counts once, at its largest. */
static bool add_totals(layout_report *report) {
    for (size_t index = 0; index < arrlenu(report->areas);) {
        uint64_t largest = 0;
        for (size_t end = end_of_views(report, index); index < end; index++) {
            largest = report->areas[index].size > largest ? report->areas[index].size : largest;
        }
        report->sequential += largest;
        if (report->sequential > LARGEST_TOTAL) {
            return fail_at((text_place){*report->options->paths, 0}, "the areas are too large");
        }
    }
    report->layered = report->sequential;
    return true;
}

bool report_fortran(layout_report *report) {
    const char **paths = report->options->paths;
    fortran_program program = {.pool = report->pool, .options = options_for(report->options)};
    report->kind = REPORT_FORTRAN;
    bool is_good = true;
    for (size_t index = 0; index < arrlenu(paths); index++) {
        is_good = read_fortran_file(&program, paths[index]) && is_good;
    }
    if (is_good) {
        check_common_blocks(&program);
        add_areas(report, program.areas);
        for (size_t index = 0; index < arrlenu(program.warnings); index++) {
            fortran_warning warning = program.warnings[index];
            arrput(report->warnings, ((report_warning){warning.place, warning.message}));
        }
    }
    fortran_program_release(&program);
    return is_good && add_totals(report);
}

/* Converts a typed file that strata 0.1.0 wrote to today's layouts, one value at a time. */
#include "pascal/passes.h"
#include "pascal/upgrade/convert.h"
#include "pascal/upgrade/elements.h"
#include "support/message.h"
#include "support/output_file.h"

#include <errno.h>
#include <inttypes.h>
#include <stb/stb_ds.h>
#include <stdlib.h>
#include <string.h>

typedef struct upgrade {
    const pascal_old_file *file;
    converter converter;
    type **types;    /* an stb_ds array */
    uint64_t values; /* converted so far */
    bool is_done;
} upgrade;

static bool report_end(const upgrade *work, type *of, size_t bytes_left, uint64_t wanted) {
    if (ferror(work->file->old)) {
        print_error("cannot read %s: %s", work->file->old_path, strerror(errno));
    } else if (bytes_left != 0) {
        print_error("%s ends %zu bytes into its value number %" PRIu64
                    ", but strata 0.1.0 gave %s %" PRIu64
                    " bytes; it holds another type, is cut short, or is converted already",
                    work->file->old_path, bytes_left, work->values + 1,
                    describe_type(work->converter.first.job, of), wanted);
    }
    return !ferror(work->file->old) && bytes_left == 0;
}

static bool report_undecided(const upgrade *work) {
    compilation *job = work->converter.first.job;
    const variant *first = work->converter.undecided->variants;
    print_error("the variant part on line %u has no tag field, and its layout has changed; name "
                "a field of the variant that the file holds with --variant",
                line_number(job, first->constants->where));
    return false;
}

/* Converts values of one type: one, or if it `repeats`, all that are left. */
static bool convert_run(upgrade *work, type *of, bool repeats, FILE *out) {
    converter *c = &work->converter;
    size_t old_bytes = first_extent(&c->first, of).size;
    size_t new_bytes = size_of(c->first.job, of);
    uint8_t *from = malloc(old_bytes + new_bytes);
    if (from == NULL) {
        print_error("out of memory for a value of %zu bytes", old_bytes);
        return false;
    }
    size_t got = 0;
    do {
        got = fread(from, 1, old_bytes, work->file->old);
        if (got == old_bytes) {
            convert_value(c, of, from, memset(from + old_bytes, 0, new_bytes));
            fwrite(from + old_bytes, 1, new_bytes, out);
            work->values++;
        }
    } while (repeats && got == old_bytes && c->undecided == NULL);
    free(from);
    return c->undecided != NULL ? report_undecided(work)
                                : report_end(work, of, got % old_bytes, old_bytes);
}

static bool write_converted(const void *content, FILE *out) {
    upgrade *work = *(upgrade *const *)content;
    bool is_sound = true;
    for (size_t i = 0; is_sound && i < arrlenu(work->types); i++) {
        is_sound = convert_run(work, work->types[i], i + 1 == arrlenu(work->types), out);
    }
    return is_sound;
}

static bool find_types(upgrade *work, compilation *job) {
    if (work->file->type_names == NULL) {
        arrput(work->types, only_element(job));
    }
    for (char *rest = work->file->type_names; rest != NULL;) {
        type *named = element_named(job, strsep(&rest, ","));
        arrput(work->types, named);
        rest = named != NULL ? rest : NULL;
    }
    return arrlast(work->types) != NULL;
}

static void report_result(upgrade *work) {
    bool has_changed = false;
    for (size_t i = 0; i < arrlenu(work->types); i++) {
        has_changed |= !is_unchanged(&work->converter.first, work->types[i]);
    }
    fprintf(stderr, "%s: %" PRIu64 " values %s\n", work->file->new_path, work->values,
            has_changed ? "converted"
                        : "copied: their layout has not changed, so the old file serves too");
    if (work->converter.inexact != 0) {
        fprintf(stderr,
                "%s: warning: %" PRIu64 " numbers were rounded or cut to fit a comp, a real48 or a "
                "packed field; %s still has them whole\n",
                work->file->new_path, work->converter.inexact, work->file->old_path);
    }
}

static void convert_file(compilation *job, void *context) {
    upgrade *work = context;
    work->converter.first.job = job;
    work->is_done = find_types(work, job) &&
                    write_output(work->file->new_path, OUTPUT_DATA, write_converted, &work);
    if (work->is_done) {
        report_result(work);
    }
    release_first_layout(&work->converter.first);
    arrfree(work->types);
}

bool pascal_upgrade_file(const pascal_source *source, const pascal_options *options,
                         const pascal_old_file *file) {
    upgrade work = {.file = file, .converter = {.variants = file->variants}};
    return pascal_plan(source, options, convert_file, &work) && work.is_done;
}

/* `strata upgrade`: converts a typed file that strata 0.1.0 wrote to today's layouts. */
#include "cli/command.h"
#include "cli/upgrade/convert.h"
#include "cli/upgrade/elements.h"
#include "pascal/passes.h"
#include "support/inputs.h"
#include "support/output_file.h"

#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stb/stb_ds.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Usage: strata upgrade PROGRAM.pas OLD -o NEW [OPTIONS]\n"
    "\n"
    "Converts the file OLD, which PROGRAM wrote under strata 0.1.0, to the layouts of today.\n"
    "OLD is not changed.\n"
    "\n"
    "  -o, --output=FILE  where to write the result\n"
    "  --of=TYPE,...      the types of its values in order, of which the last repeats; a file\n"
    "                     variable may stand for its type. The default is the program's only\n"
    "                     type of file\n"
    "  --variant=FIELD    take the variant that has this field, whatever a tag says; repeatable\n"
    "  --dialect=iso|turbo, --encoding=NAME\n"
    "                     as for 'strata run'\n";

typedef struct upgrade {
    const char *program, *old_path, *new_path;
    char *type_names;
    pascal_options options;
    converter converter;
    type **types; /* an stb_ds array */
    FILE *old;
    uint64_t values; /* converted so far */
    bool is_done;
} upgrade;

static bool report_end(const upgrade *work, type *of, size_t bytes_left, uint64_t wanted) {
    if (ferror(work->old)) {
        command_error("cannot read %s: %s", work->old_path, strerror(errno));
    } else if (bytes_left != 0) {
        command_error("%s ends %zu bytes into its value number %" PRIu64
                      ", but strata 0.1.0 gave %s %" PRIu64
                      " bytes; it holds another type, is cut short, or is converted already",
                      work->old_path, bytes_left, work->values + 1,
                      describe_type(work->converter.first.job, of), wanted);
    }
    return !ferror(work->old) && bytes_left == 0;
}

static bool report_undecided(const upgrade *work) {
    compilation *job = work->converter.first.job;
    const variant *first = work->converter.undecided->variants;
    command_error("the variant part on line %u has no tag field, and its layout has changed; name "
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
        command_error("out of memory for a value of %zu bytes", old_bytes);
        return false;
    }
    size_t got = 0;
    do {
        got = fread(from, 1, old_bytes, work->old);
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
    if (work->type_names == NULL) {
        arrput(work->types, only_element(job));
    }
    for (char *rest = work->type_names; rest != NULL;) {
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
    fprintf(stderr, "%s: %" PRIu64 " values %s\n", work->new_path, work->values,
            has_changed ? "converted"
                        : "copied: their layout has not changed, so the old file serves too");
    if (work->converter.inexact != 0) {
        fprintf(stderr,
                "%s: warning: %" PRIu64 " numbers were rounded or cut to fit a comp, a real48 or a "
                "packed field; %s still has them whole\n",
                work->new_path, work->converter.inexact, work->old_path);
    }
}

static void convert_file(compilation *job, void *context) {
    upgrade *work = context;
    work->converter.first.job = job;
    work->is_done =
        find_types(work, job) && write_output(work->new_path, OUTPUT_DATA, write_converted, &work);
    if (work->is_done) {
        report_result(work);
    }
    release_first_layout(&work->converter.first);
    arrfree(work->types);
}

static int run_upgrade(upgrade *work) {
    pascal_source source;
    work->old = fopen(work->old_path, "rbe");
    if (work->old == NULL) {
        return command_error("cannot open %s: %s", work->old_path, strerror(errno));
    }
    protect_open_file(fileno(work->old), work->old_path);
    if (pascal_source_read(work->program, &source)) {
        pascal_plan(&source, &work->options, convert_file, work);
        pascal_source_release(&source);
    }
    fclose(work->old);
    return work->is_done ? EXIT_DONE : EXIT_REFUSED;
}

enum { OPTIONS_READ = -1 };

static int read_option(int option, char **argv, upgrade *work) {
    switch (option) {
    case 'h':
        fputs(usage, stdout);
        return EXIT_DONE;
    case 'o':
        work->new_path = optarg;
        return OPTIONS_READ;
    case 't':
        work->type_names = optarg;
        return OPTIONS_READ;
    case 'v':
        arrput(work->converter.variants, optarg);
        return OPTIONS_READ;
    case 'd':
        work->options.dialect = strcmp(optarg, "iso") == 0 ? DIALECT_ISO : DIALECT_TURBO;
        return work->options.dialect == DIALECT_ISO || strcmp(optarg, "turbo") == 0
                   ? OPTIONS_READ
                   : usage_error("upgrade", "--dialect is iso or turbo, not '%s'", optarg);
    case 'e':
        return find_encoding(optarg, work->options.encoding)
                   ? OPTIONS_READ
                   : usage_error("upgrade", "there is no encoding '%s' that extends ASCII", optarg);
    default:
        return option_error("upgrade", option, argv);
    }
}

int upgrade_command(int argc, char **argv) {
    static const struct option known[] = {{"help", no_argument, NULL, 'h'},
                                          {"output", required_argument, NULL, 'o'},
                                          {"of", required_argument, NULL, 't'},
                                          {"variant", required_argument, NULL, 'v'},
                                          {"dialect", required_argument, NULL, 'd'},
                                          {"encoding", required_argument, NULL, 'e'},
                                          {0}};
    upgrade work = {.options = {.checks = true, .omits_warnings = true}};
    int status = OPTIONS_READ;
    for (int option = 0;
         status == OPTIONS_READ && (option = getopt_long(argc, argv, ":ho:", known, NULL)) != -1;) {
        status = read_option(option, argv, &work);
    }
    if (status == OPTIONS_READ && (argc - optind != 2 || work.new_path == NULL)) {
        status = usage_error("upgrade", "name the program, its old file, and the new file with -o");
    } else if (status == OPTIONS_READ) {
        work.program = argv[optind];
        work.old_path = argv[optind + 1];
        status = run_upgrade(&work);
    }
    arrfree(work.converter.variants);
    return status;
}

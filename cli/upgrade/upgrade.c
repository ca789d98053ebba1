/* `strata upgrade`: converts a typed file that strata 0.1.0 wrote to today's layouts. */
#include "cli/command.h"
#include "pascal/compiler.h"
#include "support/inputs.h"

#include <errno.h>
#include <getopt.h>

#include <stb/stb_ds.h>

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
    const char *program;
    pascal_options options;
    pascal_old_file file;
} upgrade;

static int run_upgrade(upgrade *work) {
    pascal_source source;
    bool is_done = false;
    work->file.old = fopen(work->file.old_path, "rbe");
    if (work->file.old == NULL) {
        return command_error("cannot open %s: %s", work->file.old_path, strerror(errno));
    }
    protect_open_file(fileno(work->file.old), work->file.old_path);
    if (pascal_source_read(work->program, &source)) {
        is_done = pascal_upgrade_file(&source, &work->options, &work->file);
        pascal_source_release(&source);
    }
    fclose(work->file.old);
    return is_done ? EXIT_DONE : EXIT_REFUSED;
}

enum { OPTIONS_READ = -1 };

static int read_option(int option, char **argv, upgrade *work) {
    switch (option) {
    case 'h':
        fputs(usage, stdout);
        return EXIT_DONE;
    case 'o':
        work->file.new_path = optarg;
        return OPTIONS_READ;
    case 't':
        work->file.type_names = optarg;
        return OPTIONS_READ;
    case 'v':
        arrput(work->file.variants, optarg);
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
    if (status == OPTIONS_READ && (argc - optind != 2 || work.file.new_path == NULL)) {
        status = usage_error("upgrade", "name the program, its old file, and the new file with -o");
    } else if (status == OPTIONS_READ) {
        work.program = argv[optind];
        work.file.old_path = argv[optind + 1];
        status = run_upgrade(&work);
    }
    arrfree(work.file.variants);
    return status;
}

#include "cli/check/options.h"

#include "checker/protocol.h"
#include "cli/command.h"

#include <ctype.h>
#include <getopt.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: strata check [OPTIONS] -- COMMAND [ARGUMENT...]\n"
    "\n"
    "Runs a dynamically linked program and its children, and reports their misuse of the\n"
    "heap, the memory that they lost, and what holds the rest. The exit status is 3 after an\n"
    "error or a loss, and otherwise COMMAND's.\n"
    "\n"
    "  -o, --output=FILE    write the report there, and each child's to FILE.PID\n"
    "  --format=FORMAT      text (the default), json, or html for a page\n"
    "  --suppressions=FILE  leave out what its lines match, such as leak:parse_options\n"
    "  --interval=SECONDS   also report this often, with the growth since the last time\n"
    "  --signal=NAME        also report when strata or the program gets this signal\n"
    "  --guard=BLOCKS       give the first blocks guard pages (8192), and sample the rest\n"
    "  --depth=CALLS        keep this much of each stack (16; at most 64)\n"
    "  --top=ENTRIES        print this much of each list as text (5)\n"
    "  -h, --help           print this\n";

static int read_number(const char *name, uint64_t least, uint64_t most, uint64_t *number) {
    char *end = NULL;
    *number = strtoull(optarg, &end, 10);
    return isdigit((unsigned char)*optarg) && *end == '\0' && *number >= least && *number <= most
               ? EXIT_DONE
               : usage_error("check", "--%s needs a number from %lu to %lu", name, least, most);
}

static int read_interval(double *seconds) {
    char *end = NULL;
    *seconds = strtod(optarg, &end);
    return (*end == '\0' || strcmp(end, "s") == 0) && *seconds >= 0.01 && *seconds <= 1e6
               ? EXIT_DONE
               : usage_error("check", "--interval needs seconds, from 0.01 to 1000000");
}

static int read_signal(int *number) {
    static const int allowed[] = {SIGUSR1, SIGUSR2, SIGHUP, SIGQUIT};
    const char *name =
        optarg + (strncasecmp(optarg, "SIG", strlen("SIG")) == 0 ? strlen("SIG") : 0);
    for (size_t index = 0; index < sizeof allowed / sizeof *allowed; index++) {
        if (strcasecmp(name, sigabbrev_np(allowed[index])) == 0 ||
            strtol(name, NULL, 10) == allowed[index]) {
            *number = allowed[index];
            return EXIT_DONE;
        }
    }
    return usage_error("check", "--signal needs USR1, USR2, HUP or QUIT");
}

static int read_format(report_format *format) {
    static const char *const names[] = {
        [FORMAT_TEXT] = "text", [FORMAT_JSON] = "json", [FORMAT_HTML] = "html"};
    for (size_t index = 0; index < sizeof names / sizeof *names; index++) {
        if (strcasecmp(optarg, names[index]) == 0) {
            *format = (report_format)index;
            return EXIT_DONE;
        }
    }
    return usage_error("check", "--format needs text, json or html");
}

static int read_option(int option, char **argv, check_options *options) {
    switch (option) {
    case 'o':
        options->output = optarg;
        return EXIT_DONE;
    case 'f':
        return read_format(&options->format);
    case 's':
        return read_suppressions(optarg, &options->suppressions) ? EXIT_DONE : EXIT_REFUSED;
    case 'i':
        return read_interval(&options->interval);
    case 'k':
        return read_signal(&options->signal);
    case 'g':
        return read_number("guard", 0, MOST_GUARD_BUDGET, &options->guard_budget);
    case 'd':
        return read_number("depth", 1, MOST_DEPTH, &options->depth);
    case 't':
        return read_number("top", 0, UINT32_MAX, &options->top);
    default:
        return option_error("check", option, argv);
    }
}

int read_check_options(int argc, char **argv, check_options *options) {
    static const struct option known[] = {
        {"output", required_argument, NULL, 'o'},
        {"format", required_argument, NULL, 'f'},
        {"suppressions", required_argument, NULL, 's'},
        {"interval", required_argument, NULL, 'i'},
        {"signal", required_argument, NULL, 'k'},
        {"guard", required_argument, NULL, 'g'},
        {"depth", required_argument, NULL, 'd'},
        {"top", required_argument, NULL, 't'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    *options =
        (check_options){.guard_budget = DEFAULT_GUARD_BUDGET, .depth = DEFAULT_DEPTH, .top = 5};
    for (int option = 0; (option = getopt_long(argc, argv, "+:o:h", known, NULL)) != -1;) {
        if (option == 'h') {
            fputs(help, stdout);
            return EXIT_DONE;
        }
        int status = read_option(option, argv, options);
        if (status != EXIT_DONE) {
            return status;
        }
    }
    if (optind == argc) {
        return usage_error("check", "name a command to run");
    }
    if (options->format == FORMAT_HTML && options->output == NULL) {
        return usage_error("check", "name the page to write with -o PAGE.html");
    }
    options->command = argv + optind;
    return EXIT_DONE;
}

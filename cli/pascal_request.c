#include "cli/pascal_request.h"

#include "cli/command.h"

#include <getopt.h>
#include <strata/heap.h>
#include <string.h>

static const char shared_help[] =
    "  --no-checks        leave out the run-time checks\n"
    "  --strict           refuse all that ISO 7185 does not allow, and add the costly checks\n"
    "  --stats            report the static area, the stack and the heap at the end\n"
    "  --leaks            list the objects still live at the end, by the line of their new\n"
    "  --heap=NAME        pages (the default), never-free, first-fit, next-fit, best-fit, lea,\n"
    "                     power-of-two or tlsf\n"
    "  --heap-size=SIZE   limit the heap, as in 64M\n"
    "  --stack-size=SIZE  limit the stack; the default is 1G\n"
    "  --frames=native    activation records live on the machine's stack\n"
    "  --nonlocal=link    outer variables are reached by access links\n"
    "  -h, --help         print this\n";

// clang-format off
enum {
    OPTION_FILE = 1, OPTION_HELP = 'h', OPTION_OUTPUT = 'o',
    OPTION_NO_CHECKS = 256, OPTION_STRICT, OPTION_STATS, OPTION_LEAKS, OPTION_HEAP,
    OPTION_HEAP_SIZE, OPTION_STACK_SIZE, OPTION_FRAMES, OPTION_NONLOCAL, OPTION_EMIT, OPTION_TRACE,
    OPTION_VERSION,
};
// clang-format on

static const struct option known_options[] = {
    {"help", no_argument, NULL, OPTION_HELP},
    {"version", no_argument, NULL, OPTION_VERSION},
    {"no-checks", no_argument, NULL, OPTION_NO_CHECKS},
    {"strict", no_argument, NULL, OPTION_STRICT},
    {"stats", no_argument, NULL, OPTION_STATS},
    {"leaks", no_argument, NULL, OPTION_LEAKS},
    {"heap", required_argument, NULL, OPTION_HEAP},
    {"heap-size", required_argument, NULL, OPTION_HEAP_SIZE},
    {"stack-size", required_argument, NULL, OPTION_STACK_SIZE},
    {"frames", required_argument, NULL, OPTION_FRAMES},
    {"nonlocal", required_argument, NULL, OPTION_NONLOCAL},
    {"emit", required_argument, NULL, OPTION_EMIT},
    {"output", required_argument, NULL, OPTION_OUTPUT},
    {"trace", required_argument, NULL, OPTION_TRACE},
    {0},
};

static int read_size(const char *command, const char *option, uint64_t *bytes) {
    if (!parse_size(optarg, bytes)) {
        return usage_error(command, "%s needs a size such as 64M, not '%s'", option, optarg);
    }
    return REQUEST_READ;
}

static int read_only_value(const char *command, const char *option, const char *value) {
    if (strcmp(optarg, value) != 0) {
        return usage_error(command, "%s can be '%s', but not '%s'", option, value, optarg);
    }
    return REQUEST_READ;
}

static int read_heap(const char *command, pascal_options *options) {
    bool is_pages = strcmp(optarg, "pages") == 0;
    if (!is_pages && strata_heap_policy_named(optarg) == NULL) {
        return usage_error(command, "there is no heap called '%s'", optarg);
    }
    options->heap = is_pages ? NULL : optarg;
    return REQUEST_READ;
}

static int read_valued_option(int option, char **argv, pascal_request *request) {
    const char *command = argv[0];
    switch (option) {
    case OPTION_FILE:
        if (request->path != NULL) {
            return usage_error(command, "'%s' is a second file; a program's arguments follow '--'",
                               optarg);
        }
        request->path = optarg;
        return REQUEST_READ;
    case OPTION_HEAP:
        return read_heap(command, &request->options);
    case OPTION_HEAP_SIZE:
        return read_size(command, "--heap-size", &request->options.heap_size);
    case OPTION_STACK_SIZE:
        return read_size(command, "--stack-size", &request->options.stack_size);
    case OPTION_FRAMES:
        return read_only_value(command, "--frames", "native");
    case OPTION_NONLOCAL:
        return read_only_value(command, "--nonlocal", "link");
    case OPTION_EMIT:
        request->emits_c = true;
        return read_only_value(command, "--emit", "c");
    case OPTION_OUTPUT:
        request->output = optarg;
        return REQUEST_READ;
    case OPTION_TRACE:
        request->trace = optarg;
        request->options.trace = true;
        return REQUEST_READ;
    default:
        return option_error(command, option, argv);
    }
}

int read_pascal_request(int argc, char **argv, const char *usage, pascal_request *request) {
    *request = (pascal_request){.options.checks = true};
    int status = REQUEST_READ;
    for (int option = 0; status == REQUEST_READ &&
                         (option = getopt_long(argc, argv, "-:ho:", known_options, NULL)) != -1;) {
        if (option == OPTION_HELP) {
            printf("%s%s", usage, shared_help);
            status = EXIT_DONE;
        } else if (option == OPTION_VERSION) {
            puts("strata " STRATA_VERSION);
            status = EXIT_DONE;
        } else if (option >= OPTION_NO_CHECKS && option <= OPTION_LEAKS) {
            request->options.checks &= option != OPTION_NO_CHECKS;
            request->options.strict |= option == OPTION_STRICT;
            request->options.stats |= option == OPTION_STATS;
            request->options.leaks |= option == OPTION_LEAKS;
        } else {
            status = read_valued_option(option, argv, request);
        }
    }
    if (status == REQUEST_READ && request->path == NULL) {
        return usage_error(argv[0], "name a Pascal program");
    }
    request->arguments = argv + optind;
    return status;
}

/* `strata record`: runs a program with the recorder preloaded. */
#include "checker/protocol.h"
#include "cli/command.h"
#include "cli/embedded.h"
#include "cli/record/trace_capture.h"
#include "support/inputs.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

extern const embedded_file recorder_files[];

static const char help[] =
    "Usage: strata record [--depth=CALLS] -o TRACE -- COMMAND [ARGUMENT...]\n"
    "\n"
    "Runs COMMAND and writes its calls of malloc, free and their kin to TRACE, for\n"
    "'strata replay'. Its threads are recorded and its child processes are not. The exit\n"
    "status is COMMAND's.\n"
    "\n"
    "  -o, --output=TRACE  the file to write\n"
    "  --depth=CALLS       keep this much of each allocation's stack (16; from 0 to 64)\n"
    "  -h, --help          print this\n";

int record_command(int argc, char **argv) {
    static const struct option options[] = {
        {"output", required_argument, NULL, 'o'},
        {"depth", required_argument, NULL, 'd'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    trace_capture capture = {
        .recorder = recorder_files[0].start,
        .recorder_size = (size_t)(recorder_files[0].end - recorder_files[0].start),
    };
    for (int option = 0; (option = getopt_long(argc, argv, "+:o:h", options, NULL)) != -1;) {
        if (option == 'o') {
            capture.path = optarg;
        } else if (option == 'd') {
            char *end = NULL;
            if (strtoul(optarg, &end, 10) > MOST_DEPTH || end == optarg || *end != '\0') {
                return usage_error("record", "--depth needs a number from 0 to %d", MOST_DEPTH);
            }
            setenv(RECORDER_DEPTH_VARIABLE, optarg, 1);
        } else if (option == 'h') {
            fputs(help, stdout);
            return EXIT_DONE;
        } else {
            return option_error("record", option, argv);
        }
    }
    if (capture.path == NULL) {
        return usage_error("record", "name the trace to write with -o TRACE, before the command");
    }
    if (optind == argc) {
        return usage_error("record", "name a command to run");
    }
    capture.arguments = argv + optind;
    capture.executable = argv[optind];
    protect_arguments(capture.arguments + 1);
    protect_command(capture.executable);
    int status = refuse_replacing("record", "the trace would replace an input", capture.path);
    if (status != EXIT_DONE) {
        return status;
    }
    return spares_inputs_from_library_trace() ? trace_capture_run(&capture) : EXIT_REFUSED;
}

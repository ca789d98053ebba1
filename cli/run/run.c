/* `strata run`: compiles a Pascal program, or finds it in the cache, and becomes it. */
#include "cli/command.h"
#include "cli/record/trace_capture.h"
#include "cli/run/launch.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static const char usage[] =
    "Usage: strata run PROGRAM.pas [OPTIONS] [-- ARGUMENT...]\n"
    "\n"
    "Compiles and runs a program in ISO 7185, Turbo or Free Pascal. The ARGUMENTs name an ISO\n"
    "heading's files, other than input and output, or are Turbo's paramstr. Exits with 1 if the\n"
    "program is refused, and with 3 if it faults.\n"
    "\n"
    "  --trace=FILE       record each new and dispose, for 'strata replay'; --stats then\n"
    "                     adds the misses in a model of a cache and a TLB\n";

int run_command(int argc, char **argv) {
    pascal_request request;
    int status = read_pascal_request(argc, argv, usage, &request);
    if (status != REQUEST_READ) {
        return status;
    }
    if (request.output != NULL || request.emits_text) {
        return usage_error("run", "-o and --emit belong to 'strata build'");
    }
    launch program;
    if (!prepare_launch(&request, &program, NULL)) {
        return EXIT_REFUSED;
    }
    if (request.trace != NULL) {
        trace_capture capture = {.path = request.trace,
                                 .executable = program.executable,
                                 .arguments = program.arguments};
        status = refuse_replacing("run", "the trace would replace an input", request.trace);
        return status == EXIT_DONE ? trace_capture_run(&capture) : status;
    }
    execv(program.executable, program.arguments);
    return command_error("cannot run %s: %s", program.executable, strerror(errno));
}

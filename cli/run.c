/* `strata run`: compiles a Pascal program, or finds it in the cache, and becomes it. */
#include "cli/cache.h"
#include "cli/command.h"
#include "formats/trace_capture.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static const char usage[] =
    "Usage: strata run PROGRAM.pas [OPTIONS] [-- FILE...]\n"
    "\n"
    "Compiles and runs an ISO 7185 Pascal program. The files in its heading, other than input\n"
    "and output, are the FILEs in order. Exits with 1 if the program is refused, and with 3 if\n"
    "it faults.\n"
    "\n"
    "  --trace=FILE       record each new and dispose, for 'strata replay'; --stats then\n"
    "                     adds the misses in a model of a cache and a TLB\n";

int run_command(int argc, char **argv) {
    pascal_request request;
    int status = read_pascal_request(argc, argv, usage, &request);
    if (status != REQUEST_READ) {
        return status;
    }
    if (request.output != NULL || request.emits_c) {
        return usage_error("run", "-o and --emit belong to 'strata build'");
    }
    char executable[PATH_MAX];
    if (!cached_executable(&request, executable)) {
        return EXIT_REFUSED;
    }
    char **arguments = request.arguments - 1;
    arguments[0] = executable;
    if (request.trace != NULL) {
        return trace_capture_run(&(trace_capture){.path = request.trace, .arguments = arguments});
    }
    execv(executable, arguments);
    return command_error("cannot run %s: %s", executable, strerror(errno));
}

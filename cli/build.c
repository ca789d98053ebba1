/* `strata build`: writes a Pascal program as an executable, or as C. */
#include "cli/cache.h"
#include "cli/command.h"
#include "cli/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static const char usage[] =
    "Usage: strata build PROGRAM.pas [OPTIONS] [-o FILE] [--emit=c]\n"
    "\n"
    "Compiles a Pascal program to an executable that needs only the C library.\n"
    "\n"
    "  -o, --output=FILE  where to write it; the default is PROGRAM, in this folder\n"
    "  --emit=c           write the C instead, by default to standard output\n"
    "  --debug            keep lines and variables for gdb, and do not optimise\n";

static int deliver(const char *path, const char *bytes, size_t count, mode_t mode) {
    bool is_written = path != NULL ? replace_file(path, bytes, count, mode)
                                   : write_and_close(stdout, bytes, count);
    return is_written ? EXIT_DONE
                      : command_error("cannot write %s: %s",
                                      path != NULL ? path : "standard output", strerror(errno));
}

static int build_c(const pascal_request *request) {
    pascal_source source;
    if (!pascal_source_read(request->path, &source)) {
        return EXIT_REFUSED;
    }
    char *code = NULL;
    size_t length = 0;
    int status = translate(&source, &request->options, &code, &length)
                     ? deliver(request->output, code, length, 0666)
                     : EXIT_REFUSED;
    free(code);
    pascal_source_release(&source);
    return status;
}

static int build_executable(const pascal_request *request) {
    char cached[PATH_MAX];
    if (!cached_executable(request, cached)) {
        return EXIT_REFUSED;
    }
    struct stat status;
    int descriptor = open(cached, O_RDONLY);
    const char *bytes =
        fstat(descriptor, &status) != 0
            ? MAP_FAILED
            : mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (bytes == MAP_FAILED) {
        return command_error("cannot read %s: %s", cached, strerror(errno));
    }
    return deliver(request->output, bytes, (size_t)status.st_size, 0777);
}

int build_command(int argc, char **argv) {
    pascal_request request;
    int status = read_pascal_request(argc, argv, usage, &request);
    if (status != REQUEST_READ) {
        return status;
    }
    if (request.arguments[0] != NULL) {
        return usage_error("build", "a program's arguments are given when it runs");
    }
    if (request.trace != NULL) {
        return usage_error("build", "to trace a built program, run it with STRATA_TRACE=FILE");
    }
    char stem[PATH_MAX];
    if (request.output == NULL && !request.emits_c) {
        name_after(request.path, "", stem);
        request.output = stem;
    }
    if (request.output != NULL && is_same_file(request.output, request.path)) {
        return usage_error("build", "the output would replace the source; name another with -o");
    }
    return request.emits_c ? build_c(&request) : build_executable(&request);
}

/* `strata check`: runs a program with the checker preloaded, unless it could not load it. */
#include "cli/check/session.h"
#include "cli/command.h"
#include "support/inputs.h"
#include "support/paths.h"

#include <fcntl.h>
#include <gelf.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __aarch64__
enum { OWN_MACHINE = EM_AARCH64 };
#else
enum { OWN_MACHINE = EM_X86_64 };
#endif

static const char *obstacle_in_elf(Elf *program) {
    GElf_Ehdr header;
    size_t count = 0;
    if (gelf_getehdr(program, &header) == NULL || elf_getphdrnum(program, &count) != 0) {
        return NULL; /* a script, perhaps */
    }
    if (header.e_machine != OWN_MACHINE || header.e_ident[EI_CLASS] != ELFCLASS64) {
        return "it is for another kind of processor";
    }
    for (size_t index = 0; index < count; index++) {
        GElf_Phdr segment;
        if (gelf_getphdr(program, (int)index, &segment) != NULL && segment.p_type == PT_INTERP) {
            return NULL;
        }
    }
    return "it is statically linked, so its malloc cannot be replaced; link it dynamically";
}

/* Why the loader would not preload the checker, or NULL. */
static const char *obstacle_in(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
        return NULL;
    }
    if (status.st_mode & (S_ISUID | S_ISGID)) {
        return "it is set-user-ID or set-group-ID, so nothing can be loaded into it; check a copy";
    }
    elf_version(EV_CURRENT);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    Elf *program = elf_begin(file, ELF_C_READ, NULL);
    const char *obstacle = obstacle_in_elf(program);
    elf_end(program);
    close(file);
    return obstacle;
}

static int check(const check_options *options) {
    char path[PATH_MAX];
    const char *obstacle = find_command(options->command[0], path) ? obstacle_in(path) : NULL;
    if (obstacle != NULL) {
        return command_error("cannot check %s: %s", options->command[0], obstacle);
    }
    protect_arguments(options->command + 1);
    protect_command(options->command[0]);
    int status =
        options->output == NULL
            ? EXIT_DONE
            : refuse_replacing("check", "the report would replace an input", options->output);
    if (status != EXIT_DONE) {
        return status;
    }
    return spares_inputs_from_library_trace() ? run_checked(options) : EXIT_REFUSED;
}

int check_command(int argc, char **argv) {
    check_options options;
    int status = read_check_options(argc, argv, &options);
    if (status == EXIT_DONE && options.command != NULL) {
        status = check(&options);
    }
    free_suppressions(options.suppressions);
    return status;
}

/* libFuzzer's way into the command. STRATA_FUZZ_TARGET names the parser, and each input is given to
 * it as a file. Where a command starts no process, the whole of it runs. */
#include "formats/heap_logs/heap_calls.h"
#include "tests/fuzz/firmware.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The command's own main. */
int strata_main(int argc, char **argv);

enum { MOST_WORDS = 10, MOST_LINES = 4 };

/* An input's length chooses among its target's command lines. */
static const struct target {
    const char *name, *file;
    const char *lines[MOST_LINES];
} targets[] = {
    {"logs", "input.log", {NULL}},
    {"exercise", "input.heap", {"replay", "replay --format=json --heap=all"}},
    {"calls", "input.calls", {"layout", "layout --recursion-depth=3 --format=json"}},
    {"ci", "input.ci", {"layout", "layout --recursion-depth=3 --format=dot"}},
    {"elf", "input.elf", {"layout", "layout --match-types --recursion-depth=3 --format=json"}},
    {"thumb", "input.elf", {"layout"}},
    {"riscv", "input.elf", {"layout"}},
    {"fortran", "input.f", {"layout", "layout --format=json --abi=i386"}},
    {"pascal",
     "input.pas",
     {"build --emit=c -ooutput.c",
      "build --emit=c -ooutput.c --frames=heap --heap=refcount --blocks=separate",
      "build --emit=c -ooutput.c --scope=dynamic --pass=name --nonlocal=display", "layout"}},
};

static const struct target *chosen_target(void) {
    const char *name = getenv("STRATA_FUZZ_TARGET");
    for (size_t i = 0; name != NULL && i < sizeof targets / sizeof *targets; i++) {
        if (strcmp(name, targets[i].name) == 0) {
            return &targets[i];
        }
    }
    abort();
}

static bool accept_call(void *context, const heap_call *call, const input *from) {
    (void)context, (void)call, (void)from;
    return true;
}

static void run_command_line(const char *line, const char *file) {
    char text[200];
    char *words[MOST_WORDS + 1] = {NULL};
    int count = 0;
    snprintf(text, sizeof text, "strata %s %s", line, file);
    for (char *word = strtok(text, " "); word != NULL; word = strtok(NULL, " ")) {
        words[count++] = word;
    }
    optind = 0;
    int status = strata_main(count, words);
    if (status < 0 || status > 2) {
        abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    const struct target *target = chosen_target();
    FILE *file = fopen(target->file, "w");
    bool is_thumb = strcmp(target->name, "thumb") == 0;
    bool is_code = is_thumb || strcmp(target->name, "riscv") == 0;
    if (file == NULL ||
        !(is_code ? write_as_firmware(file, bytes, size, is_thumb)
                  : fwrite(bytes, 1, size, file) == size) ||
        fclose(file) != 0) {
        abort();
    }
    size_t lines = 0;
    while (lines < MOST_LINES && target->lines[lines] != NULL) {
        lines++;
    }
    if (lines == 0) {
        heap_calls_read(target->file, accept_call, NULL, &(heap_calls_summary){0});
    } else {
        run_command_line(target->lines[size % lines], target->file);
    }
    return 0;
}

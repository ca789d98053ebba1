/* A small Lisp on strata's collectors and activations. README.md describes it. */
#include "code.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { EXIT_USAGE = 2 };

typedef struct {
    FILE *input;
    size_t line;
    bool is_dialogue; /* print each value, and go on after an error */
    bool is_reading;
    bool is_over;
    bool has_failed;
} session;

static void run_next_form(void *argument) {
    session *self = argument;
    self->is_reading = true;
    node *form = read_form(self->input, &self->line);
    self->is_reading = false;
    if (form == NULL) {
        self->is_over = true;
        if (ferror(self->input)) {
            fail("cannot read: %s", strerror(errno));
        }
        return;
    }
    value result = NULL;
    strata_gc_frame roots;
    strata_gc_push(control.mutator, &roots, &result, 1);
    run(resolve(form), &result);
    if (self->is_dialogue && result != UNSPECIFIED) {
        print_value(result);
        putchar('\n');
    }
    strata_gc_pop(control.mutator, &roots);
}

static void skip_rest_of_line(session *self) {
    for (int character = 0; character != '\n' && character != EOF;) {
        character = getc(self->input);
    }
    self->line++;
}

static void prepare(void *argument) {
    (void)argument;
    define_primitives();
}

static void run_session(void *argument) {
    session *self = argument;
    self->is_over = self->has_failed = !attempt(prepare, NULL);
    while (!self->is_over) {
        if (self->is_dialogue && isatty(STDIN_FILENO)) {
            fflush(stdout);
            fputs("> ", stderr);
        }
        if (!attempt(run_next_form, self)) {
            self->has_failed = true;
            self->is_over |= !self->is_dialogue;
            if (self->is_reading && !self->is_over) {
                skip_rest_of_line(self);
            }
        }
    }
}

static void print_statistics(void) {
    strata_gc_statistics statistics;
    strata_gc_get_statistics(control.mutator, &statistics, sizeof statistics);
    fprintf(stderr,
            "allocated bytes: %" PRIu64 "\npeak footprint: %zu\ncollections: %" PRIu64
            "\nminor collections: %" PRIu64 "\n",
            statistics.allocated_bytes, statistics.peak_footprint, statistics.collections,
            statistics.minor_collections);
}

static _Noreturn void exit_with_usage(FILE *output, int status) {
    fputs("usage: lisp [--heap=NAME] [--heap-size=SIZE] [--stress] [--stats] [FILE]\nheaps:",
          output);
    for (strata_gc_collector each = 0; strata_gc_collector_name(each) != NULL; each++) {
        fprintf(output, " %s", strata_gc_collector_name(each));
    }
    fputc('\n', output);
    exit(status);
}

/* Such as 64M; 0 if it is not a size. */
static size_t size_from(const char *text) {
    static const char units[] = "KMG";
    char *end = NULL;
    size_t size = strtoul(text, &end, 10);
    const char *unit = *end == '\0' ? NULL : strchr(units, toupper((unsigned char)*end));
    int shift = unit == NULL ? 0 : 10 * (int)(unit - units + 1);
    bool is_size = isdigit((unsigned char)*text) && end[unit != NULL] == '\0';
    return is_size && size <= SIZE_MAX >> shift ? size << shift : 0;
}

static void read_options(int count, char **words, strata_gc_options *heap, bool *wants_statistics) {
    static const struct option options[] = {
        {"heap", required_argument, NULL, 'c'}, {"heap-size", required_argument, NULL, 'l'},
        {"stress", no_argument, NULL, 'x'},     {"stats", no_argument, NULL, 's'},
        {"help", no_argument, NULL, 'h'},       {0},
    };
    for (int option; (option = getopt_long(count, words, "h", options, NULL)) != -1;) {
        heap->stress |= option == 'x';
        *wants_statistics |= option == 's';
        if (option == 'l') {
            heap->limit = size_from(optarg);
        }
        if ((option == 'l' && heap->limit == 0) ||
            (option == 'c' && !strata_gc_collector_named(optarg, &heap->collector))) {
            fprintf(stderr, "lisp: '%s' is not a %s\n", optarg, option == 'l' ? "size" : "heap");
            exit_with_usage(stderr, EXIT_USAGE);
        }
        if (option == 'h') {
            exit_with_usage(stdout, EXIT_SUCCESS);
        }
        if (option == '?') {
            exit_with_usage(stderr, EXIT_USAGE);
        }
    }
    if (count - optind > 1) {
        exit_with_usage(stderr, EXIT_USAGE);
    }
}

int main(int count, char **words) {
    strata_gc_options heap = {0};
    bool wants_statistics = false;
    read_options(count, words, &heap, &wants_statistics);

    session self = {.is_dialogue = optind == count};
    current_file = self.is_dialogue ? "input" : words[optind];
    self.input = self.is_dialogue ? stdin : fopen(current_file, "r");
    if (self.input == NULL) {
        fprintf(stderr, "lisp: cannot open %s: %s\n", current_file, strerror(errno));
        return EXIT_FAILURE;
    }
    if (!start_machine(heap) || !run_on_large_stack(run_session, &self)) {
        fputs("lisp: not enough memory to start\n", stderr);
        return EXIT_FAILURE;
    }
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fputs("lisp: cannot write the output\n", stderr);
        self.has_failed = true;
    }
    if (wants_statistics) {
        print_statistics();
    }
    end_machine();
    fclose(self.input);
    return self.has_failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

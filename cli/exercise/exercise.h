/* `strata replay` and `strata view` of a .heap file. */
#ifndef CLI_EXERCISE_EXERCISE_H
#define CLI_EXERCISE_EXERCISE_H

#include <stdbool.h>

/* Whether a subcommand's arguments name one. */
bool names_exercise(int argc, char **argv);

/* Runs in place of the subcommand argv[0], and returns the exit code. */
int exercise_command(int argc, char **argv);

#endif

/* Files built into the command, so that it works from wherever it is copied. */
#ifndef CLI_EMBEDDED_H
#define CLI_EMBEDDED_H

/* strata_embed() in embed.cmake makes arrays of these, which end with a null name. */
typedef struct embedded_file {
    const char *name;
    const char *start;
    const char *end;
} embedded_file;

#endif

/* Reads a source file and brings it to the one form that the passes see. */
#include "pascal/base/compilation.h"
#include "pascal/base/limits.h"
#include "support/inputs.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static bool starts_with(const pascal_source *source, const char *mark) {
    return strncmp(source->text, mark, strlen(mark)) == 0;
}

static void normalise(pascal_source *source) {
    char *text = source->text;
    uint32_t kept = 0;
    source->had_byte_order_mark = starts_with(source, "\xEF\xBB\xBF");
    for (uint32_t at = source->had_byte_order_mark ? 3 : 0; at < source->length; at++) {
        if (text[at] != '\r') {
            text[kept++] = text[at];
        } else if (text[at + 1] != '\n') {
            text[kept++] = '\n';
        }
    }
    text[kept] = '\0';
    source->length = kept;
}

const char *read_source_text(const char *path, pascal_source *source) {
    /* A buffer for the largest file costs only the pages that this one fills. */
    *source = (pascal_source){.path = path, .text = malloc(LIMIT_SOURCE_BYTES + 2)};
    FILE *file = source->text != NULL ? fopen(path, "rb") : NULL;
    if (file == NULL) {
        return strerror(errno);
    }
    protect_open_file(fileno(file), path);
    source->length = (uint32_t)fread(source->text, 1, LIMIT_SOURCE_BYTES + 1, file);
    source->text[source->length] = '\0';
    int failure = ferror(file) ? errno : 0;
    fclose(file);
    if (failure != 0) {
        return strerror(failure);
    }
    if (source->length > LIMIT_SOURCE_BYTES) {
        return "the file is larger than the limit of 32 MiB";
    }
    if (starts_with(source, "\xFF\xFE") || starts_with(source, "\xFE\xFF")) {
        return "the file is saved as UTF-16; save it as UTF-8";
    }
    normalise(source);
    return NULL;
}

bool pascal_source_read(const char *path, pascal_source *source) {
    const char *failure = read_source_text(path, source);
    if (failure != NULL) {
        fprintf(stderr, "%s: error: %s\n", path, failure);
        pascal_source_release(source);
    }
    return failure == NULL;
}

void pascal_source_release(pascal_source *source) {
    free(source->text);
    source->text = NULL;
}

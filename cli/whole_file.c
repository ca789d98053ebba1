#include "cli/whole_file.h"

#include "cli/output_file.h"
#include "formats/text_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static bool fail_for(const char *path) {
    return fail_at((text_place){path, 0}, "%s", strerror(errno));
}

bool write_whole_file(const char *path, const char *const *inputs, size_t input_count,
                      content_writer *write, const void *content) {
    for (size_t index = 0; index < input_count; index++) {
        if (is_same_file(path, inputs[index])) {
            return fail_at((text_place){path, 0}, "the output would replace an input");
        }
    }
    char *bytes = NULL;
    size_t count = 0;
    FILE *out = open_memstream(&bytes, &count);
    if (out == NULL) {
        return fail_for(path);
    }
    bool is_made = write(content, out);
    bool has_failed = ferror(out) != 0;
    has_failed |= fclose(out) != 0;
    bool is_written =
        is_made && ((!has_failed && replace_file(path, bytes, count, 0666)) || fail_for(path));
    free(bytes);
    return is_written;
}

bool write_standard_output(content_writer *write, const void *content) {
    return write(content, stdout) &&
           ((fflush(stdout) == 0 && !ferror(stdout)) || fail_for("standard output"));
}

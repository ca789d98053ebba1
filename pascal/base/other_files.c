/* Units and included files. Each is added to the end of the one text, so that an offset is enough
 * to name any place. */
#include "pascal/base/compilation.h"
#include "pascal/base/encoding.h"
#include "pascal/base/limits.h"
#include "pascal/runtime/control/excerpt.h"

#include <dirent.h>
#include <stb/stb_ds.h>
#include <string.h>
#include <strings.h>

/* Ends the file before, for the scanner and for whatever counts lines. */
static const char separator[2] = {'\0', '\n'};

static bool add_text(compilation *job, const char *path, const char *text, size_t length,
                     span *added) {
    pascal_source *source = &job->text;
    if (source->length + sizeof separator + length > LIMIT_SOURCE_BYTES) {
        report(job, *added, "the program and its other files pass the limit of 32 MiB");
        return false;
    }
    char *start = mempcpy(source->text + source->length, separator, sizeof separator);
    *(char *)mempcpy(start, text, length) = '\0';
    added->start = (uint32_t)(start - source->text);
    added->end = source->length = added->start + (uint32_t)length;
    arrput(job->files, ((pas_source_file){path, added->start, false}));
    return true;
}

bool add_library_file(compilation *job, const char *name, span *added) {
    const char *text = library_unit(name);
    const char *path = arena_format(&job->memory, "<%s>", name);
    if (!add_text(job, path, text, strlen(text), added)) {
        return false;
    }
    arrlast(job->files).is_library = true;
    return true;
}

bool add_file(compilation *job, const char *path, span *added) {
    pascal_source other;
    uint32_t asking = added->start;
    const char *failure = read_source_text(path, &other);
    if (failure != NULL) {
        report(job, *added, "cannot read %s: %s", path, failure);
    }
    bool is_added = failure == NULL && add_text(job, path, other.text, other.length, added);
    if (is_added) {
        add_file_encoding(job, *added, other.had_byte_order_mark, asking);
    }
    pascal_source_release(&other);
    return is_added;
}

const char *find_file(compilation *job, span asking, const char *name) {
    job->has_looked_for_files = true;
    const char *beside = name[0] == '/' ? "" : pas_file_at(whole_source(job), asking.start).path;
    const char *slash = strrchr(beside, '/');
    char *path = arena_format(&job->memory, "%.*s%s", slash != NULL ? (int)(slash + 1 - beside) : 0,
                              beside, name);
    for (char *each = strchr(path, '\\'); each != NULL; each = strchr(each, '\\')) {
        *each = '/';
    }
    char *file = strrchr(path, '/') != NULL ? strrchr(path, '/') + 1 : path;
    DIR *folder = opendir(arena_format(&job->memory, "%.*s.", (int)(file - path), path));
    const char *found = NULL;
    for (struct dirent *entry = NULL; folder != NULL && (entry = readdir(folder)) != NULL;) {
        bool is_exact = strcmp(entry->d_name, file) == 0;
        if (is_exact || (found == NULL && strcasecmp(entry->d_name, file) == 0)) {
            found = arena_format(&job->memory, "%.*s%s", (int)(file - path), path, entry->d_name);
        }
    }
    if (folder != NULL) {
        closedir(folder);
    }
    return found;
}

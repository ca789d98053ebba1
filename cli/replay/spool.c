#include "cli/replay/spool.h"

#include "cli/command.h"
#include "cli/replay/isolate.h"
#include "cli/replay/progress.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *temporary_folder(void) {
    const char *folder = getenv("TMPDIR");
    return folder != NULL && *folder != '\0' ? folder : "/tmp";
}

static bool cannot_spool(void) {
    progress_clear();
    command_error("cannot use a temporary file in %s: %s", temporary_folder(), strerror(errno));
    return false;
}

static FILE *nameless_file(void) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/strata-replay-XXXXXX", temporary_folder());
    int descriptor = mkstemp(path);
    return descriptor < 0 || unlink(path) != 0 ? NULL : fdopen(descriptor, "w+");
}

typedef struct spool_writer {
    const spool *trace;
    const heap_calls_summary *summary;
} spool_writer;

static bool write_call(void *context, const heap_call *call, const input *from) {
    const spool_writer *writer = context;
    if (writer->summary->calls % SPOOL_BATCH == 0) {
        progress_show("reading", "the trace", input_progress(from));
    }
    if (fwrite_unlocked(call, sizeof *call, 1, writer->trace->calls) != 1 ||
        (writer->summary->has_lines &&
         fwrite_unlocked(&from->line, sizeof from->line, 1, writer->trace->lines) != 1)) {
        return cannot_spool();
    }
    return true;
}

static bool decode(const void *task, void *summary) {
    static char buffer[SPOOL_BATCH * sizeof(heap_call)];
    const spool *trace = task;
    spool_writer writer = {trace, summary};
    setvbuf(trace->calls, buffer, _IOFBF, sizeof buffer);
    if (!heap_calls_read(trace->path, write_call, &writer, summary)) {
        return false;
    }
    return (fflush(trace->calls) == 0 && fflush(trace->lines) == 0) || cannot_spool();
}

bool spool_open(spool *trace, const char *path) {
    *trace = (spool){.path = path, .calls = nameless_file(), .lines = nameless_file()};
    if (trace->calls == NULL || trace->lines == NULL) {
        return cannot_spool();
    }
    return isolate(path, decode, trace, &trace->summary, sizeof trace->summary);
}

void spool_close(spool *trace) {
    if (trace->calls != NULL) {
        fclose(trace->calls);
    }
    if (trace->lines != NULL) {
        fclose(trace->lines);
    }
}

/* No pass can go on without its calls. */
static void read_items(FILE *file, uint64_t first, size_t count, size_t size, void *items) {
    if (pread(fileno(file), items, count * size, (off_t)(first * size)) !=
        (ssize_t)(count * size)) {
        cannot_spool();
        _exit(EXIT_REFUSED);
    }
}

size_t spool_read(const spool *trace, uint64_t first, uint64_t end, heap_call *batch) {
    size_t count = end - first < SPOOL_BATCH ? (size_t)(end - first) : SPOOL_BATCH;
    read_items(trace->calls, first, count, sizeof *batch, batch);
    return count;
}

uint64_t spool_line_of(const spool *trace, uint64_t call) {
    uint64_t line = 0;
    if (trace->summary.has_lines) {
        read_items(trace->lines, call, 1, sizeof line, &line);
    }
    return line;
}

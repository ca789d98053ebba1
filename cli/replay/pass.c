#include "cli/replay/pass.h"

#include "cli/command.h"
#include "cli/replay/progress.h"

#include <sys/mman.h>
#include <unistd.h>

static size_t table_bytes(const spool *trace) {
    return (trace->summary.slots + 1) * sizeof(uint64_t);
}

void *slot_table_create(const spool *trace) {
    void *table = mmap(NULL, table_bytes(trace), PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    if (table == MAP_FAILED) {
        _exit(command_error("there is not enough memory to replay %s", trace->path));
    }
    return table;
}

void slot_table_destroy(const spool *trace, void *table) {
    munmap(table, table_bytes(trace));
}

bool pass_begin(replay_pass *pass, const replay_subject *subject, const char *activity,
                uint64_t end) {
    *pass = (replay_pass){.subject = subject, .activity = activity, .end = end};
    pass->blocks = slot_table_create(subject->trace);
    pass->heap = subject->allocator->open(subject->name, subject->limit);
    if (pass->heap == NULL) {
        slot_table_destroy(subject->trace, pass->blocks);
    }
    return pass->heap != NULL;
}

bool pass_next_batch(replay_pass *pass) {
    const replay_subject *subject = pass->subject;
    pass->first += pass->count;
    if (pass->first == pass->end) {
        return false;
    }
    if (subject->allocator->tidy != NULL) {
        subject->allocator->tidy(pass->heap, pass->blocks, subject->trace->summary.slots);
    }
    progress_show(pass->activity, subject->name, (double)pass->first / (double)pass->end);
    pass->count = spool_read(subject->trace, pass->first, pass->end, pass->batch);
    return true;
}

bool pass_perform(replay_pass *pass, size_t from, size_t to) {
    const allocator *with = pass->subject->allocator;
    void *heap = pass->heap;
    void **blocks = pass->blocks;
    for (const heap_call *call = pass->batch + from; call < pass->batch + to; call++) {
        if (!perform_call(with, heap, blocks, call)) {
            return false;
        }
    }
    return true;
}

void pass_finish(replay_pass *pass) {
    const replay_subject *subject = pass->subject;
    if (subject->allocator->close != NULL) {
        subject->allocator->close(pass->heap, pass->blocks, subject->trace->summary.slots);
    }
    slot_table_destroy(subject->trace, pass->blocks);
}

/* The memory of 100,000 suspended tasks, and what is left once they have ended. */
#include "bench.h"

#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TASKS = 100000, DEPTH = 5, RECORD_BYTES = 96, TARGET_MIB = 1024 };

static strata_control control;
static void *slots[TASKS];

static long status_mib(const char *field) {
    FILE *status = fopen("/proc/self/status", "r");
    require(status != NULL, "reading the process's status");
    long kib = -1;
    for (char line[256]; fgets(line, sizeof line, status) != NULL;) {
        if (strncmp(line, field, strlen(field)) == 0) {
            kib = strtol(line + strlen(field), NULL, 10);
        }
    }
    fclose(status);
    require(kib >= 0, field);
    return kib / 1024;
}

static int count_mappings(void) {
    FILE *maps = fopen("/proc/self/maps", "r");
    require(maps != NULL, "reading the process's mappings");
    int lines = 0;
    for (int character; (character = getc(maps)) != EOF;) {
        lines += character == '\n';
    }
    fclose(maps);
    return lines;
}

static __attribute__((noinline)) void suspend_at(int depth) {
    void *record = strata_frame_reserve(&control, RECORD_BYTES);
    if (record == NULL) {
        fail("a record");
    }
    memset(record, depth, RECORD_BYTES);
    if (depth > 1) {
        suspend_at(depth - 1);
    } else {
        strata_task_suspend(&control);
    }
    strata_frame_release(&control, record);
}

/* It touches the far end of its machine stack too, as a Pascal task does. */
static void body(void *argument) {
    (void)argument;
    memset(strata_task_stack_end(control.task), 1, 16);
    suspend_at(DEPTH);
}

/* Collected tasks are dropped, and the others destroyed. */
static void end_tasks(void) {
    if (control.mutator != NULL) {
        strata_gc_clear(control.mutator, NULL, slots, NULL, TASKS);
        strata_gc_collect(control.mutator);
        return;
    }
    for (int i = 0; i < TASKS; i++) {
        strata_task_destroy(&control, slots[i]);
    }
}

static void measure(unsigned heap) {
    start(&control, heap, slots, TASKS);
    double began = seconds();
    for (int i = 0; i < TASKS; i++) {
        slots[i] = strata_task_new(&control, &slots[i], body, NULL, NULL);
        require(slots[i] != NULL && strata_task_resume(&control, slots[i]), "starting a task");
    }
    double elapsed = seconds() - began;
    long resident = status_mib("VmRSS:"), tables = status_mib("VmPTE:");
    int mappings = count_mappings();
    end_tasks();
    printf("%-14s %8ld %11ld %8d %7.2f %14ld  %s\n", heap_name(heap), resident, tables, mappings,
           elapsed, status_mib("VmRSS:"), resident <= TARGET_MIB ? "met" : "MISSED");
}

int main(void) {
    printf("%d suspended tasks, in MiB. The target is %d resident.\n", TASKS, TARGET_MIB);
    printf("%-14s %8s %11s %8s %7s %14s\n", "heap", "resident", "page tables", "mappings",
           "seconds", "resident after");
    for (unsigned heap = 0; heap_name(heap) != NULL; heap++) {
        fflush(stdout);
        if (fork() == 0) {
            measure(heap);
            return 0;
        }
        int status = 0;
        require(wait(&status) > 0 && status == 0, heap_name(heap));
    }
    return 0;
}

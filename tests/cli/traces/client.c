/* A program linked with the library, for STRATA_TRACE. Its argument says what it does. */
#include <signal.h>
#include <strata/heap.h>
#include <strata/malloc.h>
#include <strata/trace.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char memory[1 << 16];

static void use_allocators(void) {
    strata_heap *heap = strata_heap_create(strata_heap_lea(), memory, sizeof memory, NULL);
    void *general = strata_malloc(200);
    void *plain = strata_heap_allocate(heap, 10);
    void *aligned = strata_heap_allocate_aligned(heap, 100, 64);
    strata_heap_release(heap, strata_heap_reallocate(heap, plain, 5000));
    strata_heap_release(heap, aligned);
    strata_free(general);
}

static void report_own_blocks(void) {
    if (strata_trace_take_over()) {
        use_allocators();
        strata_trace_allocate(memory, 10, 0);
        strata_trace_resize(memory, memory + 16, 20);
        strata_trace_release(memory + 16);
    }
}

/* Writes enough to move the file's window several times. */
static void die_after_a_child(const char *program) {
    for (int round = 0; round < 200000; round++) {
        strata_free(strata_malloc(24));
    }
    if (fork() == 0) {
        use_allocators();
        execl(program, program, "allocators", (char *)NULL);
        _exit(1);
    }
    wait(NULL);
    raise(SIGKILL);
}

int main(int argc, char **argv) {
    const char *mode = argv[argc - 1];
    if (strcmp(mode, "own") == 0) {
        report_own_blocks();
    } else if (strcmp(mode, "kill") == 0) {
        die_after_a_child(argv[0]);
    } else if (strcmp(mode, "misuse") == 0) {
        strata_heap *heap = strata_heap_create(strata_heap_tlsf(), memory, sizeof memory, NULL);
        void *block = strata_heap_allocate(heap, 10);
        strata_heap_release(heap, block);
        strata_heap_release(heap, block);
    } else {
        use_allocators();
    }
    return 0;
}

/* A program that knows nothing of strata, for the recorder. Its argument says what it does. */
#include <malloc.h>
#include <mcheck.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 4, ROUNDS = 100000, SHARED = 16, MARK = 1000000, NOISY_ROUNDS = 1000000 };

static void *_Atomic shared[SHARED];

static void every_call(void) {
    void *blocks[7] = {
        realloc(malloc(10), 900), reallocarray(realloc(NULL, 10), 30, 30),
        calloc(3, 100),           aligned_alloc(64, 64),
        memalign(256, 128),       valloc(50),
    };
    if (posix_memalign(&blocks[6], 32, 70) != 0) {
        abort();
    }
    for (size_t index = 0; index < 7; index++) {
        free(blocks[index]);
    }
    free(NULL);
}

/* Each thread releases blocks that others allocated. */
static void *swap_blocks(void *unused) {
    for (size_t round = 0; round < ROUNDS; round++) {
        free(atomic_exchange(&shared[round % SHARED], realloc(malloc(1100), 1200 + round % 900)));
    }
    return unused;
}

static void run_threads(void) {
    pthread_t threads[THREADS];
    for (size_t index = 0; index < THREADS; index++) {
        pthread_create(&threads[index], NULL, swap_blocks, NULL);
    }
    for (size_t index = 0; index < THREADS; index++) {
        pthread_join(threads[index], NULL);
    }
}

/* Events of every length that hardly compress, for several laps of the recorder's ring. */
static void make_noise(void) {
    uint64_t dice = 1;
    for (size_t round = 0; round < NOISY_ROUNDS; round++) {
        dice = dice * 6364136223846793005U + 1442695040888963407U;
        free(atomic_exchange(&shared[dice >> 60], malloc(1 + (dice >> 40) % 1000)));
    }
}

static int run_child(const char *program) {
    int status = 0;
    void *block = malloc(10);
    if (fork() == 0) {
        shared[0] = malloc(MARK);
        execl(program, program, "mark", (char *)NULL);
        _exit(1);
    }
    wait(&status);
    free(block);
    return status != 0;
}

int main(int argc, char **argv) {
    const char *mode = argv[argc - 1];
    char byte = 0;
    if (strcmp(mode, "mtrace") == 0) {
        mtrace();
        every_call();
        muntrace();
    } else if (strcmp(mode, "calls") == 0) {
        every_call();
    } else if (strcmp(mode, "threads") == 0) {
        run_threads();
    } else if (strcmp(mode, "noise") == 0) {
        make_noise();
    } else if (strcmp(mode, "children") == 0) {
        return run_child(argv[0]);
    } else {
        shared[0] = malloc(MARK);
    }
    if (strcmp(mode, "kill") == 0) {
        raise(SIGKILL);
    }
    return strcmp(mode, "wait") == 0 && write(1, &byte, 1) == 1 && read(0, &byte, 1) != 0;
}

/* A program with known allocation sites, built without frame pointers. Its argument says what to
 * do. NOLINTBEGIN(clang-analyzer-unix.Malloc) */
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <strata/malloc.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define SITE static __attribute__((noinline))

static void *volatile sink;
static int rounds = 1000;

static void require(bool holds) {
    if (!holds) {
        abort();
    }
}

SITE void keep_small(void) {
    sink = malloc(40);
}

SITE void drop_small(void) {
    free(sink = malloc(40));
}

SITE void keep_zeroed(void) {
    char *block = sink = calloc(3, 500);
    require(block[0] == 0 && memcmp(block, block + 1, 1499) == 0);
}

SITE void keep_aligned(void) {
    void *block = NULL;
    require(posix_memalign(&block, 256, 100) == 0 && (size_t)block % 256 == 0);
}

SITE void keep_grown(void) {
    char *block = strdup("kept");
    for (size_t size = 10; size <= 300; size += 10) {
        block = realloc(block, size);
    }
    require(strcmp(block, "kept") == 0);
}

SITE void keep_large(void) {
    free(sink = malloc(100000));
    sink = realloc(malloc(100000), 3000000);
}

SITE void drop_dirty(void) {
    free(memset(sink = malloc(1500), 1, 1500));
}

/* A frame whose size varies is found through the frame pointer. */
SITE void with_variable_frame(int round) {
    volatile char bytes[16 * (1 + round % 50)];
    bytes[0] = 0;
    keep_aligned();
    bytes[1] = bytes[0];
}

SITE void *run_sites(void *unused) {
    for (int round = 0; round < rounds; round++) {
        drop_small();
        keep_small();
        drop_dirty();
        keep_zeroed();
        with_variable_frame(round);
        keep_grown();
    }
    keep_large();
    sink = unused;
    return NULL;
}

static void run_in_threads_and_fork(void) {
    pthread_t threads[4];
    for (int i = 0; i < 4; i++) {
        require(pthread_create(&threads[i], NULL, run_sites, NULL) == 0);
    }
    pid_t child = fork();
    if (child == 0) {
        run_sites(NULL);
        exit(0);
    }
    int status = 1;
    require(waitpid(child, &status, 0) == child && status == 0);
    for (int i = 0; i < 4; i++) {
        pthread_join(threads[i], NULL);
    }
}

int main(int count, char **arguments) {
    const char *mode = arguments[1];
    rounds = count > 2 ? atoi(arguments[2]) : rounds;
    if (strcmp(mode, "threads") == 0) {
        run_in_threads_and_fork();
        return 0;
    }
    run_sites(NULL);
    if (strcmp(mode, "steps") == 0) {
        require(chdir("/") == 0 && strata_malloc_write_profile());
        run_sites(NULL);
        raise(SIGUSR2);
        run_sites(NULL);
    } else if (strcmp(mode, "off") == 0) {
        require(!strata_malloc_write_profile() && errno == EINVAL);
    }
    return 0;
}

/* NOLINTEND(clang-analyzer-unix.Malloc) */

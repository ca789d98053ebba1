#include "subject.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

static char *make(size_t size) {
    return hidden(malloc(size)); /* @make */
}

static char *freed(size_t size) {
    char *block = make(size);
    free(hidden(block)); /* @freed */
    return hidden(block);
}

static void read_freed(void) {
    printf("%d\n", freed(32)[8]); /* @read_freed */
}

static void write_freed(void) {
    freed(32)[8] = 1; /* @write_freed */
}

static void write_freed_and_reuse(void) {
    write_freed();
    for (int round = 0; round < 200000; round++) {
        free(make(32));
    }
}

static void write_freed_large(void) {
    freed(100000)[8] = 1;
}

static void read_past(void) {
    printf("%d\n", make(32)[32]); /* @read_past */
}

static void write_past_large(void) {
    make(1 << 20)[1 << 20] = 1; /* @write_past_large */
}

static void write_padding(void) {
    char *block = make(10);
    block[10] = 0;
    free(hidden(block)); /* @write_padding */
    hidden(NULL);
}

static char *kept[3];

static void write_padding_and_keep(void) {
    kept[0] = make(10);
    hidden(kept[0])[10] = 0;
    hidden(kept);
}

static void write_before(void) {
    kept[0] = hidden(calloc(1, 40));
    kept[1] = make(40);
    hidden(kept[1])[-1] = 0;
    hidden(kept);
}

static void write_over_neighbours(void) {
    kept[0] = make(24);
    kept[1] = hidden(calloc(1, 24));
    memset(hidden(kept[0]), 'x', 120);
    hidden(kept);
}

static void free_twice(void) {
    for (int round = 0; round < 1000; round++) {
        free(freed(32)); /* @free_twice */
    }
    puts("goes on");
}

static void free_inside(void) {
    kept[0] = make(32);
    free(hidden(kept[0] + 4)); /* @free_inside */
    hidden(kept);
}

static void free_local(void) {
    char local[8];
    free(hidden(local)); /* @free_local */
    hidden(local);
}

static void use_after_realloc(void) {
    char *old = make(16);
    kept[0] = hidden(realloc(hidden(old), 17)); /* @realloc */
    hidden(old)[0] = 1;                         /* @use_after_realloc */
}

static void read_freed_late(void) {
    for (int round = 0; round < 100000; round++) {
        free(hidden(malloc(32)));
    }
    read_freed();
}

static void *with_signals_held(void *unused) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    read_freed();
    return unused;
}

static void read_freed_in_thread(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, with_signals_held, NULL);
    pthread_join(thread, NULL);
}

static sigjmp_buf recovery;

static void recover(int number) {
    siglongjmp(recovery, number);
}

/* The program's handler gets its own faults, even in a block, and not the checker's. */
static void read_freed_with_handler(void) {
    REQUIRE(signal(SIGSEGV, recover) == SIG_DFL && signal(SIGSEGV, recover) == recover);
    size_t page = (size_t)getpagesize();
    kept[0] = hidden(aligned_alloc(page, page));
    mprotect(kept[0], page, PROT_NONE);
    if (sigsetjmp(recovery, 1) == 0) {
        hidden(kept[0])[0] = 1;
    }
    if (sigsetjmp(recovery, 1) == 0) {
        hidden(NULL)[0] = 1;
    }
    puts("recovered");
    fflush(stdout);
    read_freed();
}

static void write_null(void) {
    hidden(NULL)[0] = 1; /* @write_null */
}

static void write_constant(void) {
    hidden("constant")[0] = 1; /* @write_constant */
}

static void write_wild(void) {
    hidden((void *)(uintptr_t)0x414141414141)[0] = 1; /* @write_wild */
}

PLAY(SCENE(read_freed), SCENE(write_freed), SCENE(write_freed_and_reuse), SCENE(write_freed_large),
     SCENE(read_past), SCENE(write_past_large), SCENE(write_padding), SCENE(write_padding_and_keep),
     SCENE(write_before), SCENE(write_over_neighbours), SCENE(free_twice), SCENE(free_inside),
     SCENE(free_local), SCENE(use_after_realloc), SCENE(read_freed_late),
     SCENE(read_freed_in_thread), SCENE(read_freed_with_handler), SCENE(write_null),
     SCENE(write_constant), SCENE(write_wild))

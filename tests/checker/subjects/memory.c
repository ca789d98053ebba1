#include "subject.h"

#include <alloca.h>
#include <errno.h>
#include <locale.h>
#include <malloc.h>
#include <pthread.h>
#include <pwd.h>
#include <stdint.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

typedef struct item {
    struct item *next;
    char *text;
} item;

struct {
    int count;
    item *newest;
    struct {
        int key;
        void *value;
    } table[3][5];
} registry;

static __attribute__((noinline)) item *make_list(int length) {
    item *list = NULL;
    for (int index = 0; index < length; index++) {
        item *added = malloc(sizeof *added); /* @item */
        *added = (item){list, malloc(100)};  /* @text */
        list = added;
    }
    return list;
}

static void lose_list(void) {
    hidden(make_list(10));
}

static void lose_cycle(void) {
    item *list = make_list(2);
    list->next->next = list;
    hidden(list);
}

static inline __attribute__((always_inline)) void lose_inline(void) {
    hidden(malloc(7)); /* @inline */
}

static __attribute__((noinline)) void lose_below(int depth) {
    hidden(alloca((size_t)depth * 40 + 1));
    if (depth == 0) {
        lose_inline(); /* @inlined_call */
    } else if (depth % 2 == 0) {
        lose_below(depth - 1); /* @even */
    } else {
        lose_below(depth - 1); /* @odd */
        hidden(NULL);
    }
    hidden(NULL);
}

static void lose_at_depths(void) {
    for (int round = 0; round < 15; round++) {
        lose_below(round % 5);
    }
}

static void hold_in_globals(void) {
    registry.newest = make_list(20000);
    registry.table[2][3].value = hidden(malloc(5000)) + 100; /* @value */
}

static void hold_in_frame(void) {
    struct {
        long count;
        void *buffer;
    } local = {1, malloc(300)};
    hidden(&local);
    exit(0); /* @hold_in_frame */
}

static _Thread_local void *own;
static pthread_barrier_t ready;

static void *hold_for_ever(void *unused) {
    own = malloc(200);
    hidden(&own);
    char *mine = malloc(400);
    pthread_barrier_wait(&ready);
    while (hidden(mine) != NULL) {
        pause();
    }
    return unused;
}

static void hold_elsewhere(void) {
    void **mapped = mmap(NULL, 1 << 30, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    mapped[12345678] = malloc(100);
    pthread_t thread;
    pthread_barrier_init(&ready, NULL, 2);
    pthread_create(&thread, NULL, hold_for_ever, NULL);
    pthread_barrier_wait(&ready);
}

static void *lose_and_end(void *unused) {
    char *volatile local[64];
    local[0] = malloc(50); /* @thread */
    hidden((void *)local);
    return unused;
}

static void lose_in_thread(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, lose_and_end, NULL);
    pthread_join(thread, NULL);
}

static void use_the_library(void) {
    setlocale(LC_ALL, "C.UTF-8");
    setenv("ONE", "two", 1);
    hidden(getpwuid(0));
    hidden(localtime(&(time_t){0}));
    printf("%s\n", strerror(12345));
}

/* Prints a random graph, in which each block comes from the site of its size. */
static void hold_random_graph(void) {
    enum { NODES = 60, EDGES = 2, ROOTS = 3 };
    static void **roots[ROOTS];
    void ***nodes = calloc(NODES, sizeof *nodes);
    srand((unsigned)strtol(hidden(getenv("SEED")), NULL, 10));
    for (int index = 0; index < NODES; index++) {
        int site = rand() % 4;
        /* clang-format off */
        nodes[index] = site == 0 ? calloc(1, 16) /* @site0 */
                     : site == 1 ? (void **)hidden(memset(malloc(24), 0, 24)) /* @site1 */
                     : site == 2 ? reallocarray(NULL, 2, 8) /* @site2 */
                     : aligned_alloc(16, 16); /* @site3 */
        /* clang-format on */
        printf("node %d %d\n", index, site);
    }
    for (int index = 0; index < NODES * EDGES; index++) {
        int to = rand() % 5 == 0 ? index / EDGES : rand() % NODES;
        nodes[index / EDGES][index % EDGES] = nodes[to];
        printf("edge %d %d\n", index / EDGES, to);
    }
    for (int index = 0; index < ROOTS; index++) {
        roots[index] = nodes[index];
        printf("edge -1 %d\n", index);
    }
    hidden(roots);
    free(nodes);
}

static void *churn(void *seed) {
    enum { SLOTS = 200 };
    static _Atomic(unsigned char *) shared[SLOTS];
    unsigned state = (unsigned)(uintptr_t)seed;
    for (int round = 0; round < 20000; round++) {
        size_t size = 1 + (size_t)rand_r(&state) % ((size_t)4 << rand_r(&state) % 16);
        size_t alignment = (size_t)16 << rand_r(&state) % 14;
        int way = rand_r(&state) % 8;
        unsigned char *block = way == 0   ? calloc(1, size)
                               : way == 1 ? memalign(alignment, size)
                                          : malloc(size);
        REQUIRE(way != 0 || (block[0] == 0 && memcmp(block, block + 1, size - 1) == 0));
        REQUIRE((uintptr_t)block % (way == 1 ? alignment : 16) == 0);
        memset(block, (int)size, size);
        if (way == 2) {
            size_t resized = size + (size_t)rand_r(&state) % size - size / 2;
            block = realloc(block, resized);
            REQUIRE(block[(size < resized ? size : resized) - 1] == (unsigned char)size);
            size = resized;
            memset(block, (int)size, size);
        }
        REQUIRE(malloc_usable_size(block) == size);
        block = __atomic_exchange_n((unsigned char **)&shared[rand_r(&state) % SLOTS], block,
                                    __ATOMIC_SEQ_CST);
        size = malloc_usable_size(block);
        REQUIRE(block == NULL || (block[0] == (unsigned char)size && block[size - 1] == block[0]));
        free(block);
    }
    return NULL;
}

static void churn_in_threads(void) {
    pthread_t threads[3];
    for (uintptr_t index = 0; index < 3; index++) {
        pthread_create(&threads[index], NULL, churn, (void *)index);
    }
    for (int index = 0; index < 3; index++) {
        pthread_join(threads[index], NULL);
    }
    size_t huge = (size_t)hidden((void *)SIZE_MAX);
    REQUIRE(malloc(huge) == NULL && errno == ENOMEM && calloc(huge / 2, 4) == NULL);
    REQUIRE(malloc(huge >> 18) == NULL && memalign(64, huge - 8) == NULL);
}

PLAY(SCENE(lose_list), SCENE(lose_cycle), SCENE(lose_at_depths), SCENE(hold_in_globals),
     SCENE(hold_in_frame), SCENE(hold_elsewhere), SCENE(lose_in_thread), SCENE(use_the_library),
     SCENE(hold_random_graph), SCENE(churn_in_threads))

/* Uses one allocator, rightly or with one fault: client ALLOCATOR none|overrun|stale|leak SIZE. */
#include <pthread.h>
#include <stdlib.h>
#include <strata/frame.h>
#include <strata/heap.h>
#include <strata/malloc.h>
#include <strata/pages.h>
#include <string.h>

enum { BLOCKS = 200, MOST_BYTES = 3000, TASKS = 40, RING_BLOCKS = 5 };

static char buffer[8 << 20];
static strata_heap *heap;
static strata_pages *pages;
static strata_pool *pool;
static strata_stack *stack;
static strata_control control;

static void require(bool holds) {
    if (!holds) {
        exit(2);
    }
}

static void start(const char *name, size_t size) {
    if (strcmp(name, "pages") == 0) {
        pages = strata_pages_create(0);
    } else if (strcmp(name, "pool") == 0) {
        pool = strata_pool_create(size, buffer, sizeof buffer, NULL);
    } else if (strcmp(name, "stack") == 0) {
        stack = strata_stack_create(buffer, sizeof buffer, NULL);
    } else {
        heap = strata_heap_create(strata_heap_policy_named(name), buffer, sizeof buffer, NULL);
    }
}

static void *take(size_t size) {
    return heap != NULL    ? strata_heap_allocate(heap, size)
           : pages != NULL ? strata_pages_allocate(pages, size)
           : pool != NULL  ? strata_pool_allocate(pool)
           : stack != NULL ? strata_stack_allocate(stack, size, 8)
                           : strata_calloc(1, size);
}

static void give(void *block) {
    if (heap != NULL) {
        strata_heap_release(heap, block);
    } else if (pages != NULL) {
        strata_pages_release(pages, block);
    } else if (pool != NULL) {
        strata_pool_release(pool, block);
    } else if (stack != NULL) {
        strata_stack_release(stack, block);
    } else {
        strata_free(block);
    }
}

static void *give_elsewhere(void *blocks) {
    for (int i = 0; i < BLOCKS; i++) {
        give(((void **)blocks)[i]);
    }
    return NULL;
}

static char *resized(char *block, size_t size) {
    return heap != NULL ? strata_heap_reallocate(heap, block, size) : strata_realloc(block, size);
}

static void churn(void) {
    static void *blocks[BLOCKS];
    for (size_t i = 0; i < 5 * (size_t)BLOCKS; i++) {
        size_t size = 1 + i * 7919 % MOST_BYTES;
        char *block = blocks[i * i % BLOCKS];
        if (block != NULL && i % 3 == 0) {
            block = resized(block, size);
            require(block[0] == 1);
        } else {
            give(block);
            block = take(size);
        }
        blocks[i * i % BLOCKS] = memset(block, 1, size);
    }
    char *block = take(1);
    memset(block, 1,
           heap != NULL ? strata_heap_usable_size(heap, block) : strata_malloc_usable_size(block));
    pthread_t thread;
    require(pthread_create(&thread, NULL, give_elsewhere, blocks) == 0);
    pthread_join(thread, NULL);
    require(heap == NULL || strata_heap_verify(heap));
}

static void use_blocks(const char *fault, size_t size) {
    for (int round = 0; round < 3; round++) {
        char *first = memset(take(size), 1, size);
        char *second = memset(take(size), 2, size);
        require(first[size - 1] + second[0] == 3);
        give(second);
        give(first);
    }
    volatile char *block = take(size);
    block[strcmp(fault, "overrun") == 0 ? size : size - 1] = 1;
    give((char *)block);
    if (strcmp(fault, "stale") == 0) {
        block[0] = 1;
    }
    if (pool == NULL && stack == NULL && pages == NULL) {
        churn();
    }
    strata_pages_destroy(pages);
}

/* Each block of a ring is pointed to, by the one before. */
static void lose_ring(size_t size) {
    void **first = take(size);
    void **last = first;
    for (int i = 1; i < RING_BLOCKS; i++) {
        last = *last = take(size);
    }
    *last = first;
}

static volatile char *escaped;

static void run_task(void *index) {
    volatile char local[24] = {0};
    escaped = local;
    strata_task_suspend(&control);
    local[*(size_t *)index] = 1;
}

static void use_tasks(const char *fault) {
    size_t index = strcmp(fault, "overrun") == 0 ? 24 : 23;
    require(strata_control_start(&control, &(strata_control_options){0}));
    for (int round = 0; round < 2; round++) {
        strata_task *tasks[TASKS];
        for (int i = 0; i < TASKS; i++) {
            tasks[i] = strata_task_new(&control, NULL, run_task, &index, NULL);
            strata_task_resume(&control, tasks[i]);
        }
        require(escaped[0] == 0);
        for (int i = 0; i < TASKS; i++) {
            strata_task_resume(&control, tasks[i]);
            strata_task_destroy(&control, tasks[i]);
        }
    }
    if (strcmp(fault, "stale") == 0) {
        escaped[0] = 1;
    }
    strata_control_end(&control);
}

int main(int argc, char **argv) {
    require(argc == 4);
    size_t size = strtoul(argv[3], NULL, 10);
    if (strcmp(argv[1], "task") == 0) {
        use_tasks(argv[2]);
    } else if (strcmp(argv[2], "leak") == 0) {
        lose_ring(size);
    } else {
        start(argv[1], size);
        use_blocks(argv[2], size);
    }
    return 0;
}

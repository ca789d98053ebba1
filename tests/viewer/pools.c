/* A client of the library that uses a pool and a stack allocator. */
#include <strata/heap.h>

static _Alignas(16) char pool_memory[1024], stack_memory[1024];

int main(void) {
    strata_pool *pool = strata_pool_create(32, pool_memory, sizeof pool_memory, NULL);
    strata_stack *stack = strata_stack_create(stack_memory, sizeof stack_memory, NULL);
    strata_pool_allocate(pool);
    void *second = strata_pool_allocate(pool);
    strata_pool_allocate(pool);
    strata_pool_release(pool, second);

    strata_stack_allocate(stack, 16, 16);
    void *mark = strata_stack_mark(stack);
    strata_stack_allocate(stack, 16, 16);
    strata_stack_allocate(stack, 32, 16);
    strata_stack_release(stack, mark);
    return 0;
}

/* A static program, in which the C library's own calls must allocate from strata too. */
#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <strata/malloc.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void *copy_text(void *text) {
    return strdup(text);
}

/* strata_malloc_usable_size stops the program if the block is another allocator's. */
static bool works(void) {
    pthread_t thread;
    void *copy = NULL;
    char *printed = NULL;
    if (pthread_create(&thread, NULL, copy_text, "a copy") != 0 ||
        pthread_join(thread, &copy) != 0 || asprintf(&printed, "%0300d", 1) != 300) {
        return false;
    }
    void *aligned = aligned_alloc(4096, 4096);
    bool is_ours = strata_malloc_usable_size(copy) == 16 &&
                   strata_malloc_usable_size(printed) == malloc_usable_size(printed) &&
                   strata_malloc_usable_size(aligned) == 4096;
    free(copy);
    free(printed);
    free(aligned);
#ifdef __GLIBC__
    malloc_trim(0);
    return is_ours && mallinfo2().arena > 0 && malloc_info(0, stdout) == 0;
#else
    return is_ours;
#endif
}

int main(void) {
    if (!works() || fflush(stdout) != 0) {
        return 1;
    }
    pid_t child = fork();
    if (child == 0) {
        _exit(EMULATED || works() ? 0 : 1);
    }
    int status = 1;
    return waitpid(child, &status, 0) == child && status == 0 ? 0 : 1;
}

/* A Cortex-M program that allocates through newlib and logs its calls. It runs under qemu-arm, and
 * talks to it by Linux system calls. */
#include <errno.h>
#include <malloc.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LINUX_EXIT = 1, LINUX_WRITE = 4 };

long call_linux(long first, const void *second, long third, long number);
__asm__(".thumb_func\ncall_linux: push {r7, lr}; mov r7, r3; svc 0; pop {r7, pc}");

void heap_log(const char *format, ...) {
    char line[80];
    va_list arguments;
    va_start(arguments, format);
    call_linux(1, line, vsnprintf(line, sizeof line, format, arguments), LINUX_WRITE);
    va_end(arguments);
}

static int count_faults(void) {
    char *text = strdup("kept"); /* allocates inside the library, through _malloc_r */
    void *aligned = memalign(256, 10);
    int *zeros = calloc(100, sizeof *zeros);
    char *longer = realloc(text, 3000);
    void *too_large = malloc(1 << 20);
    int faults = longer == NULL || strcmp(longer, "kept") != 0;
    faults += (uintptr_t)aligned % 256 != 0 || malloc_usable_size(aligned) < 10;
    faults += zeros == NULL || zeros[99] != 0;
    faults += too_large != NULL || errno != ENOMEM;
    struct mallinfo held = mallinfo();
    faults +=
        held.uordblks < 3410 || held.uordblks > 3500 || held.fordblks + held.uordblks != held.arena;
    faults += malloc_trim(0) != 0;
    heap_log("a console line\n");
    free(longer != NULL ? longer : text);
    free(aligned);
    free(zeros);
    free(too_large);
    return faults + (mallinfo().uordblks != 0);
}

void _start(void) {
    call_linux(count_faults(), NULL, 0, LINUX_EXIT);
}

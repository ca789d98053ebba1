#include "lib/os/dump_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define UNFINISHED ".part"

enum { DIGITS_BYTES = 21 };

/* What follows the prefix: two numbers with their dots, the suffix and UNFINISHED. */
enum { TAIL_BYTES = 2 * DIGITS_BYTES + 8 + sizeof UNFINISHED };

/* Returns where in `digits` the number starts. */
static const char *spell(char digits[DIGITS_BYTES], uint64_t number, unsigned base) {
    char *first = digits + DIGITS_BYTES - 1;
    *first = '\0';
    do {
        *--first = "0123456789abcdef"[number % base];
        number /= base;
    } while (number > 0);
    return first;
}

bool strata_os_dump_prefix(char absolute[DUMP_PATH_BYTES], const char *prefix) {
    char *end = absolute;
    if (prefix[0] != '/') {
        if (getcwd(absolute, DUMP_PATH_BYTES - 1) == NULL) {
            return false;
        }
        end = stpcpy(absolute + strlen(absolute), "/");
    }
    if ((size_t)(end - absolute) + strlen(prefix) + TAIL_BYTES > DUMP_PATH_BYTES) {
        return false;
    }
    stpcpy(end, prefix);
    char *name = strrchr(absolute, '/') + 1;
    char first_letter = *name;
    *name = '\0';
    bool has_folder = access(absolute, F_OK) == 0;
    *name = first_letter;
    return has_folder;
}

/* Numbers start again in a forked child. After exec they pass over the files that exist. */
static uint32_t next_number(uint32_t process) {
    static _Atomic uint64_t last; /* a process's id, and its count of files */
    uint64_t seen = last;
    uint64_t next = 0;
    do {
        next = seen >> 32 == process ? seen + 1 : (uint64_t)process << 32;
    } while (!atomic_compare_exchange_weak(&last, &seen, next));
    return (uint32_t)next;
}

bool strata_os_dump_open(dump_file *file, const char *prefix, const char *suffix) {
    uint32_t process = (uint32_t)getpid();
    char digits[DIGITS_BYTES];
    char *stem = stpcpy(stpcpy(file->path, prefix), ".");
    stem = stpcpy(stpcpy(stem, spell(digits, process, 10)), ".");
    for (;;) {
        char *end = stpcpy(stpcpy(stem, spell(digits, next_number(process), 10)), suffix);
        if (access(file->path, F_OK) == 0) {
            continue;
        }
        stpcpy(end, UNFINISHED);
        file->descriptor = open(file->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file->descriptor >= 0 || errno != EEXIST) {
            file->error = 0;
            file->buffered = 0;
            return file->descriptor >= 0;
        }
    }
}

static void flush(dump_file *file) {
    for (size_t done = 0; done < file->buffered && file->error == 0;) {
        ssize_t written = write(file->descriptor, file->buffer + done, file->buffered - done);
        if (written > 0) {
            done += (size_t)written;
        } else if (written == 0 || errno != EINTR) {
            file->error = written == 0 ? EIO : errno;
        }
    }
    file->buffered = 0;
}

void strata_os_dump_text(dump_file *file, const char *text) {
    for (; *text != '\0'; text++) {
        if (file->buffered == DUMP_BUFFER_BYTES) {
            flush(file);
        }
        file->buffer[file->buffered++] = *text;
    }
}

void strata_os_dump_number(dump_file *file, uint64_t number, unsigned base) {
    char digits[DIGITS_BYTES];
    strata_os_dump_text(file, spell(digits, number, base));
}

void strata_os_dump_mappings(dump_file *file) {
    int maps = open("/proc/self/maps", O_RDONLY | O_CLOEXEC);
    if (maps < 0) {
        return;
    }
    do {
        flush(file);
        ssize_t length = read(maps, file->buffer, DUMP_BUFFER_BYTES);
        file->buffered = length > 0 ? (size_t)length : 0;
    } while (file->buffered > 0);
    close(maps);
}

bool strata_os_dump_close(dump_file *file) {
    _Static_assert(DUMP_BUFFER_BYTES >= DUMP_PATH_BYTES, "the buffer holds the finished name");
    flush(file);
    char *finished = file->buffer;
    *(stpcpy(finished, file->path) - strlen(UNFINISHED)) = '\0';
    if (close(file->descriptor) != 0 && file->error == 0) {
        file->error = errno;
    }
    if (file->error == 0 && rename(file->path, finished) != 0) {
        file->error = errno;
    }
    if (file->error != 0) {
        unlink(file->path);
        errno = file->error;
    }
    return file->error == 0;
}

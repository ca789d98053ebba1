/* sysutils' files by handle, which are the system's descriptors, with no buffer. */
#include "pascal/runtime/state.h"
#include "pascal/runtime/system/folder.h"
#include "pascal/runtime/system/process.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* The low bits of a mode are O_RDONLY, O_WRONLY or O_RDWR, and the next say who else may open it.
 */
enum { SHARING = 0xF0, SHARED_FOR_READING = 0x20, SHARED_FULLY = 0x40 };

/* Returns false, with errno set, if it is a folder or another has it locked. */
static bool claim(int handle, int64_t sharing) {
    struct stat status;
    if (fstat(handle, &status) == 0 && S_ISDIR(status.st_mode)) {
        errno = EISDIR;
        return false;
    }
    int lock = sharing == SHARED_FOR_READING || sharing == SHARED_FULLY ? LOCK_SH : LOCK_EX;
    return flock(handle, lock | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

static int open_path(pas_text path, int flags) {
    const char *name = pas_terminated(path);
    return flags == O_RDONLY || pas_may_change(name) ? open(name, flags | O_CLOEXEC, 0666) : -1;
}

int64_t pas_open_handle(pas_at at, pas_text path, int64_t mode) {
    (void)at;
    pas_flush_files();
    int handle = open_path(path, (int)(mode & O_ACCMODE));
    if (handle >= 0 && !claim(handle, mode & SHARING)) {
        pas_noting_error(-1);
        close(handle);
        return -1;
    }
    return pas_noting_error(handle);
}

int64_t pas_create_handle(pas_at at, pas_text path) {
    (void)at;
    return pas_noting_error(open_path(path, O_RDWR | O_CREAT | O_TRUNC));
}

int64_t pas_read_handle(pas_at at, int64_t handle, pas_span target, int64_t count) {
    pas_check_span(at, target, count);
    size_t wanted = (size_t)pas_clamp(count, INT32_MAX);
    return pas_noting_error(TEMP_FAILURE_RETRY(read((int)handle, (void *)target.at, wanted)));
}

int64_t pas_write_handle(pas_at at, int64_t handle, pas_span source, int64_t count) {
    pas_check_span(at, source, count);
    size_t wanted = (size_t)pas_clamp(count, INT32_MAX);
    return pas_noting_error(TEMP_FAILURE_RETRY(write((int)handle, source.at, wanted)));
}

int64_t pas_seek_handle(pas_at at, int64_t handle, int64_t offset, int64_t origin) {
    (void)at;
    return pas_noting_error(lseek((int)handle, offset, (int)origin));
}

bool pas_truncate_handle(pas_at at, int64_t handle, int64_t bytes) {
    (void)at;
    return pas_noting_error(ftruncate((int)handle, bytes)) == 0;
}

int64_t pas_handle_time(pas_at at, int64_t handle) {
    (void)at;
    struct stat status;
    return pas_noting_error(fstat((int)handle, &status)) == 0 ? status.st_mtime : -1;
}

/* `fileclose` has no result, so a fault is the only way to tell of lost data. Programs do close the
 * -1 of a failed `fileopen`, which loses nothing. */
void pas_close_handle(pas_at at, int64_t handle) {
    if (pas_noting_error(close((int)handle)) < 0 && errno != EBADF) {
        pas_fault(at, "cannot close the file with the handle %d: %s", (int)handle, strerror(errno));
    }
}

/* The attributes and the time of a file, for the unit dos. Its `packtime` describes a packed time.
 */
#include "pascal/runtime/io/stream.h"
#include "pascal/runtime/state.h"
#include "pascal/runtime/system/folder.h"

#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <utime.h>

enum { READ_ONLY = 1, HIDDEN = 2, VOLUME_ID = 8, DIRECTORY = 16 };
enum { PATH_NOT_FOUND = 3, ACCESS_DENIED = 5, INVALID_HANDLE = 6 };
/* 1980, counted as `struct tm` does. */
enum { FIRST_YEAR = 80 };

int16_t pas_doserror;

/* What waits in a buffer would change the time later. */
static const char *path_of(const pas_file *file) {
    pas_flush_files();
    const pas_stream *stream = (const pas_stream *)*file;
    return stream != NULL && stream->path != NULL ? stream->path : "";
}

int64_t pas_packed_time(pas_at at, int64_t seconds) {
    (void)at;
    struct tm split = {0};
    localtime_r(&(time_t){seconds}, &split);
    int64_t day =
        ((int64_t)(split.tm_year - FIRST_YEAR) * 16 + split.tm_mon + 1) * 32 + split.tm_mday;
    return (int32_t)(((day * 32 + split.tm_hour) * 64 + split.tm_min) * 32 + split.tm_sec / 2);
}

void pas_getfattr(pas_at at, pas_file *file, int64_t element_bytes, uint16_t *attributes) {
    (void)at, (void)element_bytes;
    const char *path = path_of(file);
    struct stat status;
    *attributes = 0;
    pas_doserror = stat(path, &status) == 0 ? 0 : PATH_NOT_FOUND;
    if (pas_doserror == 0) {
        *attributes = (uint16_t)((S_ISDIR(status.st_mode) ? DIRECTORY : 0) |
                                 (access(path, W_OK) != 0 ? READ_ONLY : 0) |
                                 (*basename(path) == '.' ? HIDDEN : 0));
    }
}

/* Of the attributes, Unix has only READ_ONLY. */
void pas_setfattr(pas_at at, pas_file *file, int64_t element_bytes, int64_t attributes) {
    (void)at, (void)element_bytes;
    const char *path = path_of(file);
    struct stat status;
    if ((attributes & VOLUME_ID) != 0 || stat(path, &status) != 0) {
        pas_doserror = (attributes & VOLUME_ID) != 0 ? ACCESS_DENIED : PATH_NOT_FOUND;
        return;
    }
    mode_t mode = (attributes & READ_ONLY) != 0
                      ? status.st_mode & ~(mode_t)(S_IWUSR | S_IWGRP | S_IWOTH)
                      : status.st_mode | S_IWUSR;
    pas_doserror = chmod(path, mode & ALLPERMS) == 0 ? 0 : ACCESS_DENIED;
}

void pas_getftime(pas_at at, pas_file *file, int64_t element_bytes, int32_t *packed) {
    (void)element_bytes;
    struct stat status;
    pas_doserror = stat(path_of(file), &status) == 0 ? 0 : INVALID_HANDLE;
    *packed = pas_doserror == 0 ? (int32_t)pas_packed_time(at, status.st_mtime) : 0;
}

void pas_setftime(pas_at at, pas_file *file, int64_t element_bytes, int64_t packed) {
    (void)at, (void)element_bytes;
    struct tm split = {.tm_year = (int)(packed >> 25 & 127) + FIRST_YEAR,
                       .tm_mon = (int)(packed >> 21 & 15) - 1,
                       .tm_mday = (int)(packed >> 16 & 31),
                       .tm_hour = (int)(packed >> 11 & 31),
                       .tm_min = (int)(packed >> 5 & 63),
                       .tm_sec = (int)(packed & 31) * 2,
                       .tm_isdst = -1};
    struct utimbuf times = {time(NULL), mktime(&split)};
    pas_doserror = utime(path_of(file), &times) == 0 ? 0 : PATH_NOT_FOUND;
}

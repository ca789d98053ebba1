#include "pascal/runtime/system/folder.h"

#include "pascal/runtime/state.h"
#include "pascal/runtime/system/process.h"
#include "pascal/runtime/values/scratch.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>
#include <utime.h>

static int last_error;

int64_t pas_noting_error(int64_t result) {
    last_error = result < 0 ? errno : last_error;
    return result;
}

int64_t pas_last_os_error(pas_at at) {
    (void)at;
    return last_error;
}

static pas_text text_of(const char *words) {
    return pas_text_at(words, (int64_t)strlen(words));
}

pas_text pas_os_error_text(pas_at at, int64_t code) {
    (void)at;
    return text_of(strerror((int)code));
}

const char *pas_terminated(pas_text path) {
    pas_scratch_start();
    pas_scratch_add(path);
    return pas_scratch_text().at;
}

int64_t pas_path_fact(pas_at at, pas_text path, int64_t fact, bool follows_link) {
    (void)at;
    pas_flush_files();
    struct stat status;
    if (pas_noting_error((follows_link ? stat : lstat)(pas_terminated(path), &status)) < 0) {
        return -1;
    }
    const int64_t facts[] = {status.st_mode, status.st_size, status.st_mtime};
    return facts[fact];
}

bool pas_is_writable(pas_at at, pas_text path) {
    (void)at;
    return pas_noting_error(access(pas_terminated(path), W_OK)) == 0;
}

bool pas_set_path_time(pas_at at, pas_text path, int64_t seconds) {
    (void)at;
    pas_flush_files();
    return pas_noting_error(utime(pas_terminated(path), &(struct utimbuf){seconds, seconds})) == 0;
}

bool pas_remove_path(pas_at at, pas_text path) {
    (void)at;
    const char *name = pas_terminated(path);
    return pas_noting_error(pas_may_change(name) ? unlink(name) : -1) == 0;
}

bool pas_rename_path(pas_at at, pas_text from, pas_text to) {
    (void)at;
    pas_terminated(from);
    pas_scratch_repeat('\0', 1);
    pas_scratch_add(to);
    const char *both = pas_scratch_text().at;
    const char *target = both + from.length + 1;
    return pas_noting_error(pas_may_change(target) ? rename(both, target) : -1) == 0;
}

bool pas_create_folder(pas_at at, pas_text path) {
    (void)at;
    return pas_noting_error(mkdir(pas_terminated(path), 0777)) == 0;
}

bool pas_remove_folder(pas_at at, pas_text path) {
    (void)at;
    return pas_noting_error(rmdir(pas_terminated(path))) == 0;
}

bool pas_enter_folder(pas_at at, pas_text path) {
    (void)at;
    pas_program_path();
    return pas_noting_error(chdir(pas_terminated(path))) == 0;
}

/* As fnmatch takes it. The caller frees it. */
static char *escaped(pas_at at, pas_text pattern) {
    pas_scratch_start();
    for (int64_t i = 0; i < pattern.length; i++) {
        pas_scratch_repeat('\\', pattern.at[i] == '[' || pattern.at[i] == '\\');
        pas_scratch_repeat(pattern.at[i], 1);
    }
    char *copy = strdup(pas_scratch_text().at);
    if (copy == NULL) {
        pas_fault(at, "out of memory for a search");
    }
    return copy;
}

pas_text pas_matching_names(pas_at at, pas_text folder, pas_text pattern) {
    char *wanted = escaped(at, pattern);
    DIR *listing = opendir(pas_terminated(folder));
    pas_noting_error(listing != NULL ? 0 : -1);
    pas_scratch_start();
    for (struct dirent *entry = NULL; listing != NULL && (entry = readdir(listing)) != NULL;) {
        if (fnmatch(wanted, entry->d_name, 0) == 0) {
            pas_scratch_add_words(entry->d_name);
            pas_scratch_add_words("/");
        }
    }
    free(wanted);
    if (listing != NULL) {
        closedir(listing);
    }
    return pas_scratch_text();
}

int64_t pas_disk_bytes(pas_at at, bool counts_used) {
    (void)at;
    struct statvfs disk;
    if (pas_noting_error(statvfs(".", &disk)) < 0) {
        return -1;
    }
    return (int64_t)((counts_used ? disk.f_blocks : disk.f_bavail) * disk.f_frsize);
}

/* What Turbo Pascal programs ask about paths, without opening them. */
#include "pascal/runtime/scratch.h"
#include "pascal/runtime/system.h"

#include <dirent.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *terminated(pas_text path) {
    pas_scratch_start();
    pas_scratch_add(path);
    return pas_scratch_text().at;
}

bool pas_path_is(pas_at at, pas_text path, bool is_folder) {
    (void)at;
    struct stat status;
    return stat(terminated(path), &status) == 0 && (S_ISDIR(status.st_mode) != 0) == is_folder;
}

int64_t pas_path_bytes(pas_at at, pas_text path) {
    (void)at;
    struct stat status;
    return stat(terminated(path), &status) == 0 ? status.st_size : -1;
}

bool pas_is_writable(pas_at at, pas_text path) {
    (void)at;
    return access(terminated(path), W_OK) == 0;
}

bool pas_remove_path(pas_at at, pas_text path) {
    (void)at;
    return unlink(terminated(path)) == 0;
}

pas_text pas_matching_names(pas_at at, pas_text folder, pas_text pattern) {
    (void)at;
    DIR *listing = opendir(terminated(folder));
    char *wanted = strdup(terminated(pattern));
    pas_scratch_start();
    for (struct dirent *entry; listing != NULL && wanted != NULL && (entry = readdir(listing));) {
        if (fnmatch(wanted, entry->d_name, FNM_NOESCAPE) == 0) {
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

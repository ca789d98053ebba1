/* Turbo Pascal's mkdir, rmdir, chdir and getdir. An empty name does nothing. */
#include "pascal/runtime/io/named_file.h"
#include "pascal/runtime/system/system.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Null where there is nothing to do. */
static const char *folder_path(pas_at at, pas_text name) {
    return pas_is_skipped(at, PAS_LOOKS) || name.length == 0 ? NULL : pas_path_of(name);
}

void pas_mkdir(pas_at at, pas_text name) {
    const char *path = folder_path(at, name);
    if (path != NULL && mkdir(path, 0777) != 0) {
        pas_system_failed(at, "make the folder", path);
    }
}

void pas_rmdir(pas_at at, pas_text name) {
    const char *path = folder_path(at, name);
    if (path != NULL && strcmp(path, ".") == 0) {
        pas_file_failed(at, PAS_IS_CURRENT_FOLDER, "cannot remove the current folder");
    } else if (path != NULL && rmdir(path) != 0) {
        pas_system_failed(at, "remove the folder", path);
    }
}

void pas_chdir(pas_at at, pas_text name) {
    pas_program_path();
    const char *path = folder_path(at, name);
    if (path != NULL && chdir(path) != 0) {
        pas_file_failed(at, errno == ENOENT ? PAS_NO_SUCH_PATH : pas_code_of_errno(errno),
                        "cannot enter the folder '%s': %s", path, strerror(errno));
    }
}

pas_text pas_working_folder(pas_at at) {
    static char path[PATH_MAX];
    if (getcwd(path, sizeof path) == NULL) {
        pas_system_failed(at, "find the path of", ".");
        return (pas_text){"", 0};
    }
    return pas_text_at(path, (int64_t)strlen(path));
}

#include "cli/build/cache_entry.h"

#include "cli/command.h"
#include "support/paths.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

typedef XXH128_hash_t seal;

typedef struct mapped_file {
    char *bytes;
    size_t size;
} mapped_file;

static bool map_executable(const char *path, mapped_file *file) {
    struct stat status;
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    *file = (mapped_file){MAP_FAILED, 0};
    if (descriptor < 0) {
        return false;
    }
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)) {
        file->size = (size_t)status.st_size;
        file->bytes = mmap(NULL, file->size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    }
    close(descriptor);
    return file->bytes != MAP_FAILED;
}

static seal seal_of(const char *bytes, size_t size, const char *entry) {
    const char *name = basename(entry);
    return XXH3_128bits_withSeed(bytes, size, XXH3_64bits(name, strlen(name)));
}

static bool is_sealed(mapped_file file, const char *entry) {
    if (file.size <= sizeof(seal)) {
        return false;
    }
    seal expected = seal_of(file.bytes, file.size - sizeof(seal), entry);
    return memcmp(file.bytes + file.size - sizeof(seal), &expected, sizeof(seal)) == 0;
}

bool entry_install(const char *executable, const char *entry) {
    mapped_file file;
    if (!map_executable(executable, &file)) {
        return false;
    }
    seal made = seal_of(file.bytes, file.size, entry);
    munmap(file.bytes, file.size);
    FILE *out = fopen(executable, "ae");
    if (out == NULL) {
        return false;
    }
    bool is_written = fwrite(&made, sizeof made, 1, out) == 1;
    if (fclose(out) != 0 || !is_written) {
        return false;
    }
    struct stat status;
    if (lstat(entry, &status) == 0 && S_ISDIR(status.st_mode)) {
        remove_tree(entry); /* the one kind of damage that a rename does not replace */
    }
    return rename(executable, entry) == 0;
}

bool entry_is_sound(const char *entry) {
    struct stat status;
    mapped_file file;
    if (stat(entry, &status) != 0 || !(status.st_mode & S_IXUSR) || !map_executable(entry, &file)) {
        return false;
    }
    bool is_sound = is_sealed(file, entry);
    munmap(file.bytes, file.size);
    return is_sound;
}

bool entry_copy(const void *entry, FILE *out) {
    mapped_file file;
    bool is_mapped = map_executable(entry, &file);
    bool is_sound = is_mapped && is_sealed(file, entry);
    if (is_sound) {
        fwrite(file.bytes, 1, file.size - sizeof(seal), out);
    } else {
        command_error("%s changed while it was in use; try again", (const char *)entry);
    }
    if (is_mapped) {
        munmap(file.bytes, file.size);
    }
    return is_sound;
}

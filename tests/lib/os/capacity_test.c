/* Containers' limits, read from folders that are laid out as /proc and /sys are. */
#include "lib/os/capacity.h"
#include "tests/unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PATH_BYTES = 200 };

typedef struct {
    const char *path;
    const char *text;
} file;

static void create(const char *root, file wanted) {
    char path[PATH_BYTES];
    snprintf(path, sizeof path, "%s/%s", root, wanted.path);
    for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/')) != NULL;) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    FILE *output = fopen(path, "w");
    assert_true(output != NULL && fputs(wanted.text, output) >= 0 && fclose(output) == 0);
}

/* Also removes the folders that it leaves empty. */
static void erase(const char *root, file unwanted) {
    char path[PATH_BYTES];
    snprintf(path, sizeof path, "%s/%s", root, unwanted.path);
    while (strlen(path) >= strlen(root) && remove(path) == 0) {
        *strrchr(path, '/') = '\0';
    }
}

static size_t limit_among(const file *files) {
    char root[] = "/tmp/strata-capacity-XXXXXX";
    assert_non_null(mkdtemp(root));
    for (const file *each = files; each->path != NULL; each++) {
        create(root, *each);
    }
    size_t limit = strata_os_container_limit(root);
    for (const file *each = files; each->path != NULL; each++) {
        erase(root, *each);
    }
    return limit;
}

#define LIMIT_AMONG(...) limit_among((const file[]){__VA_ARGS__, {NULL, NULL}})

static void the_lowest_limit_on_the_way_up_counts(void **state) {
    (void)state;
    assert_int_equal(LIMIT_AMONG({"proc/self/cgroup", "0::/pods/one/task\n"},
                                 {"sys/fs/cgroup/pods/one/task/memory.max", "max\n"},
                                 {"sys/fs/cgroup/pods/one/memory.max", "3000000\n"},
                                 {"sys/fs/cgroup/pods/memory.max", "9000000\n"},
                                 {"sys/fs/cgroup/pods/on/memory.max", "1000\n"}),
                     3000000);
}

static void version_one_is_read_too(void **state) {
    (void)state;
    assert_int_equal(LIMIT_AMONG({"proc/self/cgroup", "10:cpu:/other\n4:memory:/job\n0::/\n"},
                                 {"sys/fs/cgroup/memory/job/memory.limit_in_bytes", "5000000\n"}),
                     5000000);
}

static void a_container_sees_its_group_at_the_top(void **state) {
    (void)state;
    assert_int_equal(LIMIT_AMONG({"proc/self/cgroup", "4:memory:/docker/f00\n"},
                                 {"sys/fs/cgroup/memory/memory.limit_in_bytes", "7000000\n"}),
                     7000000);
    assert_int_equal(LIMIT_AMONG({"sys/fs/cgroup/memory.max", "8000000"}), 8000000);
}

static void there_may_be_no_limit(void **state) {
    (void)state;
    assert_int_equal(LIMIT_AMONG({"proc/self/cgroup", "0::/\n"}), SIZE_MAX);
    assert_int_equal(
        LIMIT_AMONG({"sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n"}),
        SIZE_MAX);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_lowest_limit_on_the_way_up_counts),
        cmocka_unit_test(version_one_is_read_too),
        cmocka_unit_test(a_container_sees_its_group_at_the_top),
        cmocka_unit_test(there_may_be_no_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

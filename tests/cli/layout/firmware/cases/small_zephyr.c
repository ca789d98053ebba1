/* As much of Zephyr's outside as strata reads, with a static thread and a created one. It is never
 * run. */
#include <stddef.h>

#define APART __attribute__((noinline, used))

typedef void entry_function(void *, void *, void *);

entry_function *volatile first_frame[2];

APART void z_thread_entry(entry_function *entry, void *p1) {
    entry(p1, NULL, NULL);
    first_frame[0] = NULL;
}

APART void z_setup_new_thread(void *thread, void *stack, size_t stack_size, entry_function *entry) {
    first_frame[0] = (entry_function *)z_thread_entry;
    first_frame[1] = entry;
    ((volatile size_t *)thread)[0] = stack_size;
}

static void sensor(void *p1, void *p2, void *p3) {
    volatile char buffer[120];
    buffer[0] = 0;
}

static void radio(void *p1, void *p2, void *p3) {
    volatile char buffer[600];
    buffer[0] = 0;
}

__attribute__((used)) const struct {
    void *thread, *stack;
    unsigned size;
    entry_function *entry;
} _k_thread_data_sensor_id = {NULL, NULL, 512, sensor};

static size_t radio_thread;

int main(void) {
    z_setup_new_thread(&radio_thread, NULL, 640, radio);
    return 0;
}

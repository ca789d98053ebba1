/* workload: buffers grown with realloc, from many tiny ones to one huge one. */
#include "bench.h"

struct buffer {
    unsigned char *bytes;
    size_t size;
};

static uint64_t seed = 1, sum;

static void append(struct buffer *buffer, size_t extra) {
    buffer->bytes = checked(realloc(buffer->bytes, buffer->size + extra));
    memset(buffer->bytes + buffer->size, (int)random_below(&seed, 256), extra);
    buffer->size += extra;
}

static void release(struct buffer *buffer) {
    for (size_t i = 0; i < buffer->size; i += 509) {
        sum = sum * 31 + buffer->bytes[i];
    }
    free(buffer->bytes);
    *buffer = (struct buffer){0};
}

/* Append up to `step` bytes at a time to `count` buffers, each capped at `limit`. */
static void grow_together(int count, uint32_t step, size_t limit, int appends) {
    struct buffer *buffers = checked(calloc(count, sizeof *buffers));
    while (appends--) {
        struct buffer *buffer = &buffers[random_below(&seed, count)];
        append(buffer, 1 + random_below(&seed, step));
        if (buffer->size > limit) {
            release(buffer);
        }
    }
    for (int i = 0; i < count; i++) {
        release(&buffers[i]);
    }
    free(buffers);
}

int main(void) {
    grow_together(4000, 48, 2048, 3000000);
    grow_together(32, 8192, 1 << 20, 100000);
    for (int round = 0; round < 2; round++) {
        struct buffer huge = {0};
        while (huge.size < 96u << 20) {
            append(&huge, 4096 + huge.size / 2);
        }
        release(&huge);
    }
    print_checksum(sum);
}

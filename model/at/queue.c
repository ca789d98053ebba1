#include "model/at/queue.h"

static model_extent **items;
static size_t count, capacity, next;
static uint64_t search;

void model_start_search(void) {
    count = next = 0;
    search++;
}

bool model_was_queued(const model_extent *extent) {
    return extent->queued_in == search;
}

void model_enqueue(model_extent *extent) {
    if (!model_was_queued(extent)) {
        extent->queued_in = search;
        items = model_grow(items, count, &capacity, sizeof(model_extent *));
        items[count++] = extent;
    }
}

model_extent *model_dequeue(void) {
    return next < count ? items[next++] : NULL;
}

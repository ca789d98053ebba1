/* To-space as Cheney's `free` pointer sees it. The textbook's is one empty range. This one may hold
 * objects that an earlier collection left pinned, which the copies flow around, and its memory is
 * readied a step at a time, so that a small heap stays small.
 *
 *   | copies | pinned | copies ...    ready      | not yet ready | pinned | ...
 *                               ^ free           ^ free_end      ^ gap_end */
#include "lib/gc/collectors/copying/copier.h"

void strata_gc_open_to_space(copier *self) {
    self->scan = self->free = self->free_end = self->gap_end = self->to->start;
    self->scan_extent = 0;
    self->copies.count = 0;
    strata_gc_extents_add(&self->copies, self->free, self->free);
}

static void open_next_gap(copier *self, size_t bytes) {
    self->copies.items[self->copies.count - 1].end = self->free;
    self->to->next = self->free;
    size_t gap = strata_gc_bump_seek(self->to, bytes);
    if (gap == 0) {
        strata_gc_fatal("no address space is left to copy into");
    }
    self->free = self->to->next;
    self->gap_end = self->free + gap;
    strata_gc_extents_add(&self->copies, self->free, self->free);
}

void strata_gc_extend_to_space(copier *self, size_t bytes) {
    if ((size_t)(self->gap_end - self->free) < bytes) {
        open_next_gap(self, bytes);
    }
    char *end = self->free + bytes;
    end = align_up(end, end < self->to->start + FRAME_BYTES ? BUMP_STEP : FRAME_BYTES);
    self->free_end = end < self->gap_end ? end : self->gap_end;
    if (!strata_gc_bump_open(self->to, self->free_end)) {
        strata_gc_fatal("no memory is left to copy into");
    }
}

void strata_gc_close_to_space(copier *self) {
    self->copies.items[self->copies.count - 1].end = self->free;
    for (size_t i = 0; i < self->copies.count; i++) {
        strata_gc_bump_keep(self->to, self->copies.items[i].start, self->copies.items[i].end);
    }
    strata_gc_bump_order(self->to);
    bump_touch(self->to, self->free);
}

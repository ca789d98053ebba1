/* The work list. Each link sees each pointer and each flag of its vertex at least once. */
#include "formats/firmware/flow/solver.h"

#include <string.h>

/* What does not fit in a vertex escapes. Sets of functions are what the analysis is for; a large
 * set of other pointers is the parameter of something like memcpy. */
enum { MOST_POINTERS = 1024, MOST_DATA_POINTERS = 48 };

/* A null pointer plus more than this is a number. */
enum { LARGEST_MEMBER_OFFSET = 4096 };

uint32_t flow_add_vertex(solver *solving) {
    arrput(solving->vertices, (vertex){0});
    return (uint32_t)arrlenu(solving->vertices) - 1;
}

static void make_pending(solver *solving, uint32_t number) {
    if (!solving->vertices[number].is_pending) {
        solving->vertices[number].is_pending = true;
        arrput(solving->pending, number);
    }
}

void flow_add_flags(solver *solving, uint32_t to, unsigned flags) {
    if ((flags & ~solving->vertices[to].flags) != 0) {
        solving->vertices[to].flags |= flags;
        make_pending(solving, to);
    }
}

void flow_add_pointer(solver *solving, uint32_t to, pointer added) {
    vertex *holder = &solving->vertices[to];
    for (size_t index = 0; index < arrlenu(holder->pointers); index++) {
        if (holder->pointers[index].address == added.address &&
            memcmp(&holder->pointers[index], &added, sizeof added) == 0) {
            return;
        }
    }
    bool is_data = added.kind != POINTER_EXACT ||
                   function_pointed_to(solving->read, added.address) == NO_FUNCTION;
    if (arrlenu(holder->pointers) == MOST_POINTERS ||
        (is_data && holder->data_count == MOST_DATA_POINTERS)) {
        escape_pointer(solving, added);
        flow_add_flags(solving, to, ANY_ESCAPED);
        return;
    }
    holder->data_count += is_data;
    arrput(holder->pointers, added);
    make_pending(solving, to);
}

static uint32_t common_stride(uint32_t left, uint32_t right) {
    left = (int32_t)left < 0 ? -left : left;
    right = (int32_t)right < 0 ? -right : right;
    while (right != 0) {
        uint32_t rest = left % right;
        left = right;
        right = rest;
    }
    return left;
}

static void send_indexed(solver *solving, const flow_link *along, pointer base) {
    pointer indexed = {base.address, along->size, along->indexes};
    if (base.kind != POINTER_EXACT) {
        indexed.kind = base.kind;
        indexed.indexes =
            (progression){0, common_stride(base.indexes.stride, along->indexes.stride), 0};
    }
    flow_add_pointer(solving, along->other, indexed);
}

static void send_call(solver *solving, flow_link *along, pointer sent) {
    ptrdiff_t callee =
        sent.kind == POINTER_EXACT ? function_pointed_to(solving->read, sent.address) : NO_FUNCTION;
    if (callee != NO_FUNCTION && sent.address != 0) {
        reach_function(solving, along->other, (size_t)callee);
    } else {
        unsigned flags =
            sent.kind == POINTER_EXACT ? flags_of_constant(solving, sent.address, true) : 0;
        flow_send_flags(solving, along, flags != 0 ? flags : IS_NO_FUNCTION);
    }
}

/* An offset that takes an indexed pointer out of its array leaves it unclear which array is meant.
 */
static pointer moved(solver *solving, pointer sent, uint32_t offset) {
    if (offset != 0 && sent.kind == POINTER_INDEXED &&
        object_at(solving->read, sent.address) != object_at(solving->read, sent.address + offset)) {
        escape_pointer(solving, sent);
        sent.kind = POINTER_GUESSED;
    }
    sent.address += offset;
    return sent;
}

void flow_send_pointer(solver *solving, flow_link *along, pointer sent) {
    sent = moved(solving, sent, along->offset);
    unsigned flags = 0;
    ptrdiff_t kept =
        along->is_kept ? function_pointed_to(solving->read, sent.address) : NO_FUNCTION;
    if (kept != NO_FUNCTION && solving->functions[kept].is_task) {
        return;
    }
    switch (along->kind) {
    case LINK_PASS:
        flags = sent.kind == POINTER_EXACT ? flags_of_constant(solving, sent.address, true) : 0;
        if (flags != 0) {
            flow_add_flags(solving, along->other, flags);
        } else {
            flow_add_pointer(solving, along->other, sent);
        }
        break;
    case LINK_COPY:
        flow_add_pointer(solving, along->other, sent);
        break;
    case LINK_INDEX:
        send_indexed(solving, along, sent);
        break;
    case LINK_LOAD:
        load_through(solving, along, sent);
        break;
    case LINK_STORE:
        store_through(solving, along, sent);
        break;
    case LINK_CALL:
        send_call(solving, along, sent);
        break;
    default:
        escape_pointer(solving, sent);
    }
}

void flow_send_flags(solver *solving, flow_link *along, unsigned flags) {
    if ((flags & IS_NULL) != 0 &&
        (along->kind == LINK_INDEX || along->offset > LARGEST_MEMBER_OFFSET)) {
        flags |= IS_PLAIN;
    }
    bool is_somewhere = (flags & ~(IS_NULL | IS_FROM_TABLE)) != 0;
    if (along->kind <= LINK_INDEX) {
        flow_add_flags(solving, along->other, flags);
    } else if (along->kind == LINK_LOAD && is_somewhere) {
        flow_add_flags(
            solving, along->other,
            (flags & IS_FOREIGN_DATA) |
                ((flags & ~(IS_NULL | IS_FROM_TABLE | IS_FOREIGN_DATA)) != 0 ? ANY_ESCAPED : 0));
    } else if (along->kind == LINK_STORE && is_somewhere) {
        escape_stored(solving, along);
    } else if (along->kind == LINK_CALL) {
        solving->result.calls[along->other].reads_table |= (flags & IS_FROM_TABLE) != 0;
        solving->result.calls[along->other].meets_constant |= (flags & IS_NO_FUNCTION) != 0;
        solving->result.calls[along->other].is_read_outside |= (flags & IS_FOREIGN_DATA) != 0;
        reach_others(solving, along->other, flags & ANY_MASK);
    }
}

/* Sending may add links and vertices, and so move both arrays. */
static void send_along(solver *solving, uint32_t from, uint32_t number, size_t first, size_t end,
                       unsigned flags) {
    flow_link along = solving->links[number];
    if (flags != 0) {
        flow_send_flags(solving, &along, flags);
    }
    for (size_t index = first; index < end; index++) {
        flow_send_pointer(solving, &along, solving->vertices[from].pointers[index]);
    }
    solving->links[number].has_escaped = along.has_escaped;
}

/* The vertex sends all that it holds again only to the new link, and only from the work list, so
 * that no chain of calls grows with the program. */
void flow_add_link(solver *solving, uint32_t from, flow_link added) {
    vertex *source = &solving->vertices[from];
    added.next = source->first_link;
    arrput(solving->links, added);
    source->first_link = (uint32_t)arrlenu(solving->links);
    if (source->sent > 0 || source->sent_flags != 0) {
        arrput(solving->late_links, ((late_link){from, source->first_link - 1}));
    }
}

static void send_news(solver *solving, uint32_t number) {
    vertex *source = &solving->vertices[number];
    size_t first = source->sent;
    size_t end = arrlenu(source->pointers);
    unsigned flags = source->flags & ~source->sent_flags;
    source->is_pending = false;
    source->sent = (uint16_t)end;
    source->sent_flags = source->flags;
    for (uint32_t next = source->first_link; next != 0; next = solving->links[next - 1].next) {
        send_along(solving, number, next - 1, first, end, flags);
    }
}

void flow_solve(solver *solving) {
    for (;;) {
        if (arrlenu(solving->to_escape) > 0) {
            escape_now(solving, arrpop(solving->to_escape));
        } else if (arrlenu(solving->late_links) > 0) {
            late_link late = arrpop(solving->late_links);
            const vertex *source = &solving->vertices[late.from];
            send_along(solving, late.from, late.number, 0, source->sent, source->sent_flags);
        } else if (arrlenu(solving->pending) > 0) {
            send_news(solving, arrpop(solving->pending));
        } else {
            return;
        }
    }
}

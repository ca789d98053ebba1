/* Which types a collected object may be used as, through a pointer that was cast. A view must be no
 * larger than the object, and have pointers and files of the same kinds in just the same places. So
 * a record can be seen as another that has its first fields. */
#include "pascal/plan/planner.h"
#include "pascal/plan/survey.h"

/* A larger view is not compared word by word, and suits only itself. */
enum { LARGEST_VIEW_BYTES = 1 << 16 };

/* The pointer or file that a value has at this offset, or null for plain data. */
static const type *part_at(const compilation *job, const type *of, uint64_t offset) {
    if (!of->holds_pointer && !of->holds_file) {
        return NULL;
    }
    if (of->kind == TYPE_ARRAY) {
        return part_at(job, of->element, offset % known_shape(job, of->element)->extent.size);
    }
    for (const field *each = of->all_fields; each != NULL; each = each->next_in_record) {
        if (lies_apart(job, each) && offset - field_shape_of(job, each)->offset <
                                         known_shape(job, each->type)->extent.size) {
            return part_at(job, each->type, offset - field_shape_of(job, each)->offset);
        }
    }
    return of->kind == TYPE_RECORD ? NULL : of;
}

/* A plain pointer is checked again where it is followed, so any two of those agree. */
static bool agree(const type *one, const type *other) {
    if (one == NULL || other == NULL) {
        return one == other;
    }
    bool are_plain = one->kind == TYPE_POINTER && other->kind == TYPE_POINTER &&
                     one->pointer == POINTER_PLAIN && other->pointer == POINTER_PLAIN;
    return are_plain || is_same_type(one, other);
}

static bool can_be_seen_as(const compilation *job, const type *object, const type *view) {
    uint64_t bytes = known_shape(job, view)->extent.size;
    if (bytes > known_shape(job, object)->extent.size || bytes > LARGEST_VIEW_BYTES) {
        return false;
    }
    for (uint64_t offset = 0; offset < bytes; offset += sizeof(void *)) {
        if (!agree(part_at(job, object, offset), part_at(job, view, offset))) {
            return false;
        }
    }
    return true;
}

static bool is_candidate(const shape *each) {
    return each->is_object && each->type->holds_pointer;
}

void plan_views(compilation *job) {
    plan *made = job->plan;
    FOR_EACH(object, made->is_collected && made->has_extents ? made->shapes : NULL) {
        FOR_EACH(seen, is_candidate(object) ? made->shapes : NULL) {
            if (seen != object && is_candidate(seen) &&
                can_be_seen_as(job, object->type, seen->type)) {
                view *added = NEW(&job->memory, view);
                *added = (view){made->views, object->type, seen->type};
                made->views = added;
            }
        }
    }
}

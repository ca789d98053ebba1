/* Which types a collected object may be used as, through a pointer that was cast. A view must be no
 * larger than the object, and have pointers and files of the same kinds in just the same places. So
 * a record can be seen as another that has its first fields. */
#include "pascal/plan/planner.h"
#include "pascal/plan/survey.h"

/* A larger view is not compared word by word, and suits only itself. */
enum { LARGEST_VIEW_BYTES = 1 << 16 };

/* The pointer or file that a value has at this offset, or null for plain data. */
static const type *part_at(const type *of, uint64_t offset) {
    if (!of->holds_pointer && !of->holds_file) {
        return NULL;
    }
    if (of->kind == TYPE_ARRAY) {
        return part_at(of->element, offset % of->element->shape->extent.size);
    }
    for (const field *each = of->all_fields; each != NULL; each = each->next_in_record) {
        if (lies_apart(each) && offset - each->offset < each->type->shape->extent.size) {
            return part_at(each->type, offset - each->offset);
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

static bool can_be_seen_as(const type *object, const type *view) {
    uint64_t bytes = view->shape->extent.size;
    if (bytes > object->shape->extent.size || bytes > LARGEST_VIEW_BYTES) {
        return false;
    }
    for (uint64_t offset = 0; offset < bytes; offset += sizeof(void *)) {
        if (!agree(part_at(object, offset), part_at(view, offset))) {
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
            if (seen != object && is_candidate(seen) && can_be_seen_as(object->type, seen->type)) {
                view *added = NEW(&job->memory, view);
                *added = (view){made->views, object->type, seen->type};
                made->views = added;
            }
        }
    }
}

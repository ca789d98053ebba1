/* Storage association, for FORTRAN's EQUIVALENCE: union-find with offsets (Arden, Galler and
 * Graham). Variables that are tied together form a tree, in which each knows its distance from its
 * parent. Tying two variables joins their trees, or, within one tree, checks the distance.
 *
 * The smaller tree always goes under the larger, so none is more than log n deep.
 *
 * BOUNDED: no two starts in a set lie more than INT64_MAX bytes apart. */
#include "lib/base/assert.h"
#include <stdlib.h>
#include <strata/layout.h>

typedef struct member {
    size_t parent;    /* itself, at a root */
    int64_t distance; /* from the parent's start to its own */

    /* At a root. */
    size_t count;
    int64_t lowest; /* the starts in the set, from the root's */
    int64_t highest;
} member;

struct strata_association {
    size_t count;
    member members[];
};

strata_association *strata_association_create(size_t variables) {
    if (variables >= SIZE_MAX / sizeof(member)) {
        return NULL;
    }
    strata_association *association = malloc(sizeof *association + variables * sizeof(member));
    if (association == NULL) {
        return NULL;
    }
    association->count = variables;
    for (size_t variable = 0; variable < variables; variable++) {
        association->members[variable] = (member){.parent = variable, .count = 1};
    }
    return association;
}

void strata_association_destroy(strata_association *association) {
    free(association);
}

/* By BOUNDED, the distance from the root cannot overflow. */
static size_t find_root(const member *members, size_t variable, int64_t *distance) {
    for (*distance = 0; members[variable].parent != variable; variable = members[variable].parent) {
        *distance += members[variable].distance;
    }
    return variable;
}

static strata_layout_status attach(member *members, size_t root, size_t child, int64_t distance) {
    STRATA_ASSERT(members[root].parent == root && members[child].parent == child);
    int64_t lowest = 0;
    int64_t highest = 0;
    if (__builtin_add_overflow(members[child].lowest, distance, &lowest) ||
        __builtin_add_overflow(members[child].highest, distance, &highest)) {
        return STRATA_LAYOUT_TOO_LARGE;
    }
    lowest = lowest < members[root].lowest ? lowest : members[root].lowest;
    highest = highest > members[root].highest ? highest : members[root].highest;
    if ((uint64_t)highest - (uint64_t)lowest > INT64_MAX) {
        return STRATA_LAYOUT_TOO_LARGE;
    }
    members[root].lowest = lowest;
    members[root].highest = highest;
    members[root].count += members[child].count;
    members[child].parent = root;
    members[child].distance = distance;
    return STRATA_LAYOUT_DONE;
}

strata_layout_status strata_association_tie(strata_association *association, size_t first,
                                            size_t second, int64_t distance) {
    member *members = association->members;
    STRATA_REQUIRE(first < association->count && second < association->count);
    int64_t first_start = 0;
    int64_t second_start = 0;
    size_t first_root = find_root(members, first, &first_start);
    size_t second_root = find_root(members, second, &second_start);
    if (first_root == second_root) {
        return second_start - first_start == distance ? STRATA_LAYOUT_DONE
                                                      : STRATA_LAYOUT_CONTRADICTION;
    }
    int64_t between_roots = 0;
    if (__builtin_add_overflow(first_start, distance, &between_roots) ||
        __builtin_sub_overflow(between_roots, second_start, &between_roots) ||
        between_roots == INT64_MIN) {
        return STRATA_LAYOUT_TOO_LARGE;
    }
    if (members[first_root].count >= members[second_root].count) {
        return attach(members, first_root, second_root, between_roots);
    }
    return attach(members, second_root, first_root, -between_roots);
}

size_t strata_association_set(const strata_association *association, size_t variable) {
    int64_t distance = 0;
    return find_root(association->members, variable, &distance);
}

uint64_t strata_association_offset(const strata_association *association, size_t variable) {
    int64_t distance = 0;
    size_t root = find_root(association->members, variable, &distance);
    return (uint64_t)(distance - association->members[root].lowest);
}

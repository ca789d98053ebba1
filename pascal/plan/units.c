/* The data range of each of the user's units: its static variables, at offsets from one base. */
#include "pascal/plan/planner.h"

static void place_in_unit(compilation *job, unit_plan *home, slot *placed) {
    strata_layout_append(&home->data, slot_extent(job, placed), &placed->offset);
    *home->next_slot = placed;
    home->next_slot = &placed->next_in_unit;
}

void plan_units(compilation *job) {
    FOR_EACH(each, job->modules) {
        if (is_users_unit(each)) {
            unit_plan *made = new_unit_plan(job, each);
            *made = (unit_plan){.data = {0, 1}, .next_slot = &made->slots};
        }
    }
    FOR_EACH(owner, job->program->routines) {
        FOR_EACH(each, plan_of(job, owner)->slots) {
            if (data_unit_of(each) != NULL) {
                place_in_unit(job, unit_plan_of(job, data_unit_of(each)), each);
            }
        }
    }
    FOR_EACH(each, job->modules) {
        if (is_users_unit(each)) {
            strata_layout_finish(&unit_plan_of(job, each)->data);
        }
    }
}

#include "pascal/runtime/jump.h"

#include "pascal/runtime/heap.h"

void pas_jump(pas_at at, pas_landing *landing, int64_t label) {
    pas_dropping_at = at;
    strata_unwind(&pas_control, &landing->mark);
    landing->label = label;
    _longjmp(landing->registers, 1);
}

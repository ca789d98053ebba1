#include "pascal/runtime/jump.h"

void pas_jump(pas_landing *landing, int64_t label) {
    while (pas_cleanups != landing->cleanups) {
        pas_leave_scope(pas_cleanups);
    }
    landing->label = label;
    _longjmp(landing->registers, 1);
}

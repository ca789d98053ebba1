#include "lib/malloc/observer.h"

#include <stdatomic.h>

static _Atomic(const malloc_observer *) current;

void strata_malloc_observe(const malloc_observer *observer) {
    current = observer;
}

const malloc_observer *strata_malloc_observer(void) {
    return current;
}

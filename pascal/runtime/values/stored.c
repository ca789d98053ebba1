#include "pascal/runtime/values/stored.h"

#include "pascal/runtime/state.h"

#include <math.h>

int64_t pas_fixed_point(pas_at at, long double scaled, int64_t scale) {
    long double whole = rintl(scaled);
    if (!(whole >= -0x1p63L && whole < 0x1p63L)) {
        pas_fault(at, "value %Lg is too large for %s", scaled / scale,
                  scale == 1 ? "comp" : "currency");
    }
    return (int64_t)whole;
}

pas_real48 pas_to_real48(pas_at at, long double value) {
    pas_real48 stored;
    if (!pas_encode_real48(value, &stored)) {
        pas_fault(at, "value %Lg is too large for real48", value);
    }
    return stored;
}

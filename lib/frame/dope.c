/* Dope vectors. An array whose bounds are known only on entry has a fixed-size descriptor in the
 * activation record, with its address and bounds, and its elements above the record. This file
 * gives the size to reserve; strata_dope_element, in <strata/frame.h>, finds an element. */
#include <strata/frame.h>

bool strata_dope_size(const strata_bounds *bounds, size_t dimensions, size_t *size) {
    size_t product = *size;
    for (size_t i = 0; i < dimensions; i++) {
        __int128 length = (__int128)bounds[i].high - bounds[i].low + 1;
        if (length < 0 || length > SIZE_MAX ||
            __builtin_mul_overflow(product, (size_t)length, &product)) {
            return false;
        }
    }
    *size = product;
    return true;
}

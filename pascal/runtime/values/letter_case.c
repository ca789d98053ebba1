#include "pascal/runtime/state.h"
#include "pascal/runtime/system/system.h"

#include <locale.h>
#include <string.h>
#include <wctype.h>

/* Up to eight bytes at once, with the case changed of each letter from `first` to the 25th after
 * it. Each sum sets a byte's top bit if the byte has reached that bound. */
static uint64_t folded(uint64_t bytes, int64_t first) {
    const uint64_t each = 0x0101010101010101;
    uint64_t low_bits = bytes & 0x7f * each;
    uint64_t has_begun = low_bits + (0x80 - (uint64_t)first) * each;
    uint64_t has_ended = low_bits + (0x80 - 26 - (uint64_t)first) * each;
    return bytes ^ (has_begun & ~has_ended & ~bytes & 0x80 * each) >> 2;
}

int64_t pas_compare_folded(pas_at at, pas_text one, pas_text other, bool to_upper) {
    (void)at;
    int64_t first = to_upper ? 'a' : 'A';
    int64_t common = one.length < other.length ? one.length : other.length;
    int64_t i = 0;
    for (uint64_t left = 0, right = 0; i + 8 <= common; i += 8) {
        memcpy(&left, one.at + i, sizeof left);
        memcpy(&right, other.at + i, sizeof right);
        if (folded(left, first) != folded(right, first)) {
            break;
        }
    }
    for (; i < common; i++) {
        int64_t difference = (int64_t)folded((uint8_t)one.at[i], first) -
                             (int64_t)folded((uint8_t)other.at[i], first);
        if (difference != 0) {
            return difference;
        }
    }
    return (one.length > other.length) - (one.length < other.length);
}

/* The C library has Unicode's tables in this locale, whatever the user's own is. */
int64_t pas_recased(pas_at at, int64_t code, bool is_upper) {
    static locale_t unicode;
    if (code < 0x80) {
        return (is_upper ? towupper : towlower)((wint_t)code);
    }
    if (unicode == NULL && (unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL)) == NULL) {
        pas_fault(at, "cannot change a letter's case: the locale C.UTF-8 is not installed");
    }
    return (is_upper ? towupper_l : towlower_l)((wint_t)code, unicode);
}

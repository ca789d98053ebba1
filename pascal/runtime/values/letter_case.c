#include "pascal/runtime/state.h"
#include "pascal/runtime/system/system.h"

#include <locale.h>
#include <wctype.h>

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

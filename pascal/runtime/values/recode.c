/* Text from one encoding to another, for wide strings. */
#include "pascal/runtime/state.h"
#include "pascal/runtime/values/scratch.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

enum { CHUNK_BYTES = 4096 };

/* The encodings are literals, which end in a null. What is not valid becomes '?'. */
pas_text pas_recode(pas_at at, pas_text text, pas_text from, pas_text to) {
    iconv_t converter = iconv_open(to.at, from.at);
    if ((intptr_t)converter == -1) {
        pas_fault(at, "cannot convert text from %s to %s: %s", from.at, to.at, strerror(errno));
    }
    bool is_from_bytes = strcmp(from.at, "UTF-8") == 0;
    char *next = (char *)text.at;
    size_t left = (size_t)text.length;
    pas_scratch_start();
    while (left > 0) {
        char chunk[CHUNK_BYTES];
        char *end = chunk;
        size_t available = sizeof chunk;
        bool is_invalid =
            iconv(converter, &next, &left, &end, &available) == (size_t)-1 && errno != E2BIG;
        pas_scratch_add((pas_text){chunk, end - chunk});
        if (is_invalid) {
            pas_scratch_add(is_from_bytes ? (pas_text){"\0?", 2} : (pas_text){"?", 1});
            next += is_from_bytes ? 1 : 2;
            left -= is_from_bytes ? 1 : 2;
        }
    }
    iconv_close(converter);
    return pas_scratch_text();
}

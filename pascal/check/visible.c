#include "pascal/check/visible.h"

static visible_name *extend(compilation *job, visible_name added) {
    if (!job->language.keeps_scopes) {
        return NULL;
    }
    visible_name *made = NEW(&job->memory, visible_name);
    *made = added;
    return made;
}

visible_name *with_symbol(compilation *job, visible_name *earlier, const symbol *declared) {
    return extend(job, (visible_name){.earlier = earlier, .symbol = declared});
}

visible_name *with_fields(compilation *job, visible_name *earlier, type *record) {
    for (const field *each = record->all_fields; each != NULL && job->language.keeps_scopes;
         each = each->next_in_record) {
        earlier = extend(job, (visible_name){.earlier = earlier, .field = each, .record = record});
    }
    return earlier;
}

#include "pascal/upgrade/elements.h"

#include "support/message.h"

#include <stb/stb_ds.h>
#include <strings.h>

static bool is_typed_file(const type *of) {
    return of->kind == TYPE_FILE && !of->is_text && !of->is_untyped;
}

/* Names are kept in lower case. One that is not the program's own is looked for in all its
 * routines and units. */
static type *type_named(compilation *job, const char *word) {
    for (ptrdiff_t i = 0; i < shlen(job->names); i++) {
        const symbol *meaning = job->names[i].value->meaning;
        if (meaning != NULL && strcasecmp(job->names[i].key, word) == 0 &&
            (meaning->kind == SYMBOL_TYPE || meaning->kind == SYMBOL_VARIABLE)) {
            return meaning->type;
        }
    }
    FOR_EACH(owner, job->program->routines) {
        FOR_EACH(each, plan_of(job, owner)->slots) {
            if (each->symbol != NULL && is_typed_file(each->type) &&
                strcasecmp(each->symbol->identifier.name->text, word) == 0) {
                return each->type;
            }
        }
    }
    FOR_EACH(each, job->plan->shapes) {
        if (each->type->name != NULL && strcasecmp(each->type->name, word) == 0) {
            return each->type;
        }
    }
    return NULL;
}

type *element_named(compilation *job, const char *word) {
    type *named = type_named(job, word);
    if (named == NULL) {
        print_error("%s has no type or file variable called '%s'", job->source->path, word);
        return NULL;
    }
    named = is_typed_file(named) ? named->element : named;
    if (needs_drop(named) || named->kind == TYPE_CONFORMANT) {
        print_error("'%s' is %s, which no typed file holds", word, describe_type(job, named));
        return NULL;
    }
    return named;
}

type *only_element(compilation *job) {
    type *found = NULL;
    FOR_EACH(each, job->plan->shapes) {
        if (!is_typed_file(each->type)) {
            continue;
        }
        if (found != NULL && !is_same_type(found, each->type->element)) {
            print_error("%s has files of %s and of %s; say which this is with --of",
                        job->source->path, describe_type(job, found),
                        describe_type(job, each->type->element));
            return NULL;
        }
        found = each->type->element;
    }
    if (found == NULL) {
        print_error("%s has no typed file; name the type of this file's values with --of",
                    job->source->path);
    }
    return found;
}

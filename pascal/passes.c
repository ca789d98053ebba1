/* The driver: the list of passes.
 *
 *     syntax/   text to a tree                     plan/    where everything is stored
 *     check/    names and types, in that tree      lower/   tree and plan to simple steps
 *     warn/     what is legal but seldom meant     emit/    those steps, as the IR, to C
 *
 * The first two may run more than once, to find the dialect: see reading.c. The last is one of the
 * readers of the result, beside report/ and upgrade/. */
#include "pascal/passes.h"

#include "pascal/base/encoding.h"
#include "pascal/lower/step.h"
#include "pascal/warn/warn.h"

#include <pthread.h>
#include <string.h>

/* The passes recurse as deep as the limits allow, and along chains of calls and of named types, so
 * they run on a stack of their own whatever `ulimit -s` says. Only its used part is resident. */
enum { STACK_BASE_BYTES = 64 << 20, STACK_BYTES_PER_SOURCE_BYTE = 16 };

typedef struct pass_run {
    compilation job;
    const pascal_source *source;
    pascal_options options; /* as given, and then as the program's own text has changed them */
    plan_reader *read;
    void *context;
} pass_run;

static bool uses_heaptrc(const compilation *job) {
    FOR_EACH(each, job->modules) {
        if (each->is_library && strcmp(each->identifier.name->text, "heaptrc") == 0) {
            return true;
        }
    }
    return false;
}

static void *run_passes(void *argument) {
    pass_run *work = argument;
    compilation *job = &work->job;
    if (!read_program(job, work->source) ||
        (job->options->shows_source && !require_valid_text(job))) {
        return NULL;
    }
    work->options.leaks |= uses_heaptrc(job);
    warn_of_empty_bodies(job);
    warn_of_unset_variables(job);
    if (plan_program(job) && lower_program(job)) {
        print_warnings(job);
        work->read(job, work->context);
    }
    return NULL;
}

bool pascal_plan(const pascal_source *source, const pascal_options *options, plan_reader *read,
                 void *context) {
    pass_run work = {.job = {.options = &work.options},
                     .source = source,
                     .options = *options,
                     .read = read,
                     .context = context};
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BASE_BYTES + (size_t)source->length *
                                                                  STACK_BYTES_PER_SOURCE_BYTE);
    int failure = pthread_create(&thread, &attributes, run_passes, &work);
    pthread_attr_destroy(&attributes);
    if (failure != 0) {
        fprintf(stderr, "strata: error: cannot start the compiler: %s\n", strerror(failure));
        return false;
    }
    pthread_join(thread, NULL);
    release_job(&work.job);
    return work.job.errors == 0;
}

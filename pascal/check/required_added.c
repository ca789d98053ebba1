/* The routines that strata adds to the required ones. */
#include "pascal/check/checker.h"

static void check_bound_function(checker *c, expression *node) {
    expression *array = node->list;
    if (require_kind(c, array, is_array(check_expression(c, array)), "an array")) {
        node->type = array->type->index->host;
    } else {
        fail(c, node);
    }
}

static void check_task_argument(checker *c, expression *node) {
    expression *task = node->list;
    require_kind(c, task, check_expression(c, task)->pointer == POINTER_TASK, "a task");
    node->has_call = task->has_call;
    node->type = c->program->boolean_type;
}

void check_added_routine(checker *c, expression *node) {
    required called = node->symbol->required;
    bool takes_nothing =
        called == REQUIRED_COLLECT || called == REQUIRED_SUSPEND || called == REQUIRED_LIVEOBJECTS;
    if (!check_argument_count(c, node, takes_nothing ? 0 : 1)) {
        fail(c, node);
    } else if (called == REQUIRED_LOW || called == REQUIRED_HIGH) {
        check_bound_function(c, node);
    } else if (called == REQUIRED_LIVEOBJECTS) {
        node->type = c->program->integer_type;
        c->program->counts_objects = true;
    } else if (called == REQUIRED_COLLECT) {
        c->routine->allocates = true;
    } else if (called != REQUIRED_SUSPEND) {
        check_task_argument(c, node);
    }
    if (called == REQUIRED_RESUME || called == REQUIRED_SUSPEND) {
        note_call(c, c->routine->symbol, c->program->task_switch, node->where);
    }
}

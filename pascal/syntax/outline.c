#include "pascal/syntax/outline.h"

#include "pascal/base/library.h"
#include "pascal/base/limits.h"
#include "pascal/syntax/directive.h"

#include <string.h>

/* A condition may stand before the unit `system` is read, so its commonest names are here too. */
static const struct {
    const char *names;
    type_outline type;
} predeclared_types[] = {
    {"boolean", {1, true, 0, 1}},
    {"byte char", {1, true, 0, UINT8_MAX}},
    {"shortint", {1, true, INT8_MIN, INT8_MAX}},
    {"word widechar", {2, true, 0, UINT16_MAX}},
    {"smallint integer", {2, true, INT16_MIN, INT16_MAX}},
    {"longword cardinal", {4, true, 0, UINT32_MAX}},
    {"longint", {4, true, INT32_MIN, INT32_MAX}},
    {"int64 sizeint ptrint nativeint", {8, true, INT64_MIN, INT64_MAX}},
    {"qword sizeuint ptruint nativeuint", {8, true, 0, UINT64_MAX}},
    {"bytebool", {.bytes = 1}},
    {"wordbool", {.bytes = 2}},
    {"single longbool", {.bytes = 4}},
    {"real48", {.bytes = 6}},
    {"real double comp currency qwordbool pointer ansistring Long widestring unicodestring",
     {.bytes = 8}},
    {"extended", {.bytes = 10}},
    {"Short", {.bytes = UINT8_MAX + 1}},
    {"text", {0}},
};

static const char predeclared_others[] =
    "abs addr arctan assert assigned bitsizeof break chr concat continue copy cos dec default "
    "delete dispose eof eoln exclude exit exp false high inc include input insert length ln low "
    "maxint new odd ord output pack pred read readln reset rewrite round setlength sin sizeof sqr "
    "sqrt str succ true trunc unpack val write writeln";

outline *outline_name(parser *p, name *declared) {
    outline *made = NEW(&p->job->memory, outline);
    *made = (outline){.earlier = p->newest_outline,
                      .hidden = declared->outline,
                      .name = declared,
                      .unit = p->module->identifier.name,
                      .is_exported = p->in_interface};
    declared->outline = p->newest_outline = made;
    return made;
}

void close_outlines(parser *p, const outline *kept) {
    for (; p->newest_outline != kept; p->newest_outline = p->newest_outline->earlier) {
        p->newest_outline->name->outline = p->newest_outline->hidden;
    }
}

static bool is_listed(const unit_use *uses, const name *unit_name) {
    while (uses != NULL && (uses->module == NULL || uses->module->identifier.name != unit_name)) {
        uses = uses->next;
    }
    return uses != NULL;
}

static bool is_used(const module *user, const name *unit_name) {
    return user != NULL &&
           (is_listed(user->uses, unit_name) || is_listed(user->private_uses, unit_name));
}

typedef struct library_search {
    scanner *scan;
    const name *wanted;
    bool is_found;
} library_search;

static void compare_library_name(void *context, const char *file, const char *word) {
    library_search *search = context;
    if (strcmp(word, search->wanted->text) == 0) {
        compilation *job = search->scan->job;
        const name *from = intern(job, arena_copy(&job->memory, file, strcspn(file, "/")));
        search->is_found |=
            strcmp(from->text, "system") == 0 || is_used(search->scan->module, from);
    }
}

static const outline *predeclared_outline(scanner *scan, name *wanted) {
    outline *made = NEW(&scan->job->memory, outline);
    bool is_wide = strcmp(wanted->text, "integer") == 0 && scan->dialect->extra_unit != NULL;
    for (size_t i = 0; i < sizeof predeclared_types / sizeof *predeclared_types; i++) {
        if (is_among(is_wide ? "longint" : wanted->text, predeclared_types[i].names)) {
            made->is_type = true;
            made->type = scan->dialect->is_turbo ? predeclared_types[i].type : made->type;
            return made;
        }
    }
    if (is_among(wanted->text, "true false")) {
        made->value = (early_value){.kind = EARLY_BOOLEAN, .number = wanted->text[0] == 't'};
    }
    library_search search = {scan, wanted, is_among(wanted->text, predeclared_others)};
    if (!search.is_found && scan->in_condition) {
        visit_library_names(compare_library_name, &search);
    }
    return search.is_found ? made : NULL;
}

const outline *find_outline(scanner *scan, name *wanted) {
    for (const outline *each = wanted->outline; each != NULL && scan->module != NULL;
         each = each->hidden) {
        if (each->unit == scan->module->identifier.name ||
            (each->is_exported && is_used(scan->module, each->unit))) {
            return each;
        }
    }
    return predeclared_outline(scan, wanted);
}

static type_outline outline_enumeration(parser *p, const type_node *node) {
    early_value value = {.kind = EARLY_NUMBER, .number = -1};
    const expression *given = node->low;
    FOR_EACH(id, node->names) {
        value.number++;
        value = given->kind != EXPRESSION_ERROR ? evaluate_early(&p->scan, given) : value;
        if ((given->switches & SWITCH_SCOPED_ENUMERATIONS) == 0) {
            outline_name(p, id->name)->value = value;
        }
        given = given->next;
    }
    return (type_outline){0};
}

static type_outline outline_subrange(parser *p, const type_node *node) {
    early_value low = evaluate_early(&p->scan, node->low);
    early_value high = evaluate_early(&p->scan, node->high);
    return (type_outline){0, low.kind == EARLY_NUMBER && high.kind == EARLY_NUMBER, low.number,
                          high.number};
}

static type_outline outline_type(parser *p, const type_node *node);

static type_outline outline_array(parser *p, const type_node *node) {
    type_outline made = outline_type(p, node->index);
    widest_real bytes =
        (made.high - made.low + 1) * (widest_real)outline_type(p, node->element).bytes;
    bool is_known = made.has_bounds && !node->bitpacked && bytes > 0 && bytes < LIMIT_STORAGE_BYTES;
    made.bytes = is_known ? (uint64_t)bytes : 0;
    return made;
}

static type_outline outline_type(parser *p, const type_node *node) {
    switch (node != NULL ? node->kind : TYPE_NODE_ERROR) {
    case TYPE_NODE_NAME: {
        const outline *named =
            node->unit == NULL ? find_outline(&p->scan, node->names->name) : NULL;
        return named != NULL ? named->type : (type_outline){0};
    }
    case TYPE_NODE_ENUMERATION:
        return outline_enumeration(p, node);
    case TYPE_NODE_SUBRANGE:
        return outline_subrange(p, node);
    case TYPE_NODE_ARRAY:
        return outline_array(p, node);
    case TYPE_NODE_POINTER:
    case TYPE_NODE_CLOSURE:
        return (type_outline){.bytes = sizeof(void *)};
    default:
        return (type_outline){0};
    }
}

void outline_declaration(parser *p, const declaration *node, part_kind kind) {
    type_outline type = outline_type(p, node->type);
    early_value value =
        node->type == NULL ? evaluate_early(&p->scan, node->value) : (early_value){0};
    FOR_EACH(id, node->names) {
        outline *made = outline_name(p, id->name);
        made->is_type = kind == PART_TYPE;
        made->type = type;
        made->value = value;
    }
}

void outline_parameters(parser *p, const routine_node *node) {
    FOR_EACH(section, node->parameters) {
        type_outline type = outline_type(p, section->type);
        FOR_EACH(id, section->names) {
            outline_name(p, id->name)->type = type;
        }
    }
}

/* The statements that name variables. */
#include "formats/fortran/unit.h"

#include <ctype.h>
#include <string.h>

typedef bool item_parser(fortran_parser *parser);

/* list = item {"," item} . */
static bool parse_list(fortran_parser *parser, item_parser *parse_item) {
    do {
        if (!parse_item(parser)) {
            return false;
        }
    } while (fortran_take(parser, ","));
    return true;
}

/* bound = "*" | expression . */
static bool parse_bound(fortran_parser *parser, fortran_symbol *symbol, int64_t *bound) {
    fortran_value value = {0};
    bool is_good = fortran_take(parser, "*") || parse_fortran_expression(parser, &value);
    symbol->has_unknown_bounds |= !value.is_known;
    *bound = value.number;
    return is_good;
}

/* dimensions = ["(" [bound ":"] bound {"," [bound ":"] bound} ")"] . */
static bool parse_dimensions(fortran_parser *parser, fortran_symbol *symbol) {
    text_place place = fortran_place(parser);
    if (!fortran_take(parser, "(")) {
        return true;
    }
    if (symbol->bounds != NULL) {
        return fail_at(place, "%s already has dimensions", symbol->key);
    }
    do {
        fortran_bounds bounds = {1, 0};
        if (!parse_bound(parser, symbol, &bounds.high)) {
            return false;
        }
        if (fortran_take(parser, ":")) {
            bounds.low = bounds.high;
            if (!parse_bound(parser, symbol, &bounds.high)) {
                return false;
            }
        }
        if (arrlenu(symbol->bounds) == FORTRAN_MOST_DIMENSIONS) {
            return fail_at(place, "%s has more than %d dimensions", symbol->key,
                           FORTRAN_MOST_DIMENSIONS);
        }
        arrput(symbol->bounds, bounds);
    } while (fortran_take(parser, ","));
    symbol->place = place;
    return fortran_expect(parser, ")");
}

/* A value that is not an integer's bears on storage only through one, so it may stay unknown. */
static bool parse_value(fortran_parser *parser, fortran_symbol *symbol) {
    if (symbol->is_constant) {
        return fail_at(fortran_place(parser), "%s already has a value", symbol->key);
    }
    symbol->is_constant = true;
    const char *end = skip_nested(parser->next, ",");
    fortran_type type = fortran_type_of(parser->unit, symbol);
    bool is_integer = type.base == FORTRAN_INTEGER;
    fortran_value value = {0};
    if (symbol->bounds == NULL && (is_integer || is_plain_expression(parser->next, end)) &&
        !parse_fortran_expression(parser, &value)) {
        return false;
    }
    symbol->value = is_integer || parser->next == end ? value : (fortran_value){0};
    parser->next = is_integer && symbol->bounds == NULL ? parser->next : end;
    return true;
}

/* What the attributes of a later Fortran give to each name of the statement. */
typedef struct attributes {
    const char *dimensions;
    bool is_constant;
    bool is_saved;
    bool is_procedure;
} attributes;

/* attributes = [{"," attribute} "::"] . */
static bool parse_attributes(fortran_parser *parser, attributes *found) {
    if (strstr(parser->next, "::") == NULL) {
        fortran_take(parser, ","); /* as in CHARACTER*8, A */
        return true;
    }
    while (fortran_take(parser, ",")) {
        if (fortran_take(parser, "DIMENSION")) {
            found->dimensions = parser->next;
            parser->next = skip_nested(parser->next, ",:");
        } else if (fortran_take(parser, "INTENT")) {
            parser->next = skip_nested(parser->next, ",:");
        } else if (fortran_take(parser, "PARAMETER")) {
            found->is_constant = true;
        } else if (fortran_take(parser, "SAVE")) {
            found->is_saved = true;
        } else if (fortran_take(parser, "EXTERNAL") || fortran_take(parser, "INTRINSIC")) {
            found->is_procedure = true;
        } else if (!fortran_take(parser, "TARGET") && !fortran_take(parser, "VOLATILE") &&
                   !fortran_take(parser, "OPTIONAL")) {
            return fortran_fail(parser, "an attribute that FORTRAN 77 can express");
        }
    }
    return fortran_expect(parser, "::");
}

/* initial-value = ["/" values "/" | "=" expression] . */
static bool parse_initial_value(fortran_parser *parser, fortran_symbol *symbol, bool is_constant) {
    if (is_constant) {
        return fortran_expect(parser, "=") && parse_value(parser, symbol);
    }
    if (fortran_take(parser, "=")) {
        symbol->is_saved = true;
        parser->next = skip_nested(parser->next, ",");
    } else if (fortran_take(parser, "/")) {
        symbol->is_saved = true;
        parser->next = skip_nested(parser->next, "/");
        return fortran_expect(parser, "/");
    }
    return true;
}

/* typed-name = name star-length dimensions star-length initial-value . */
static bool parse_typed_name(fortran_parser *parser, fortran_type type, const attributes *given) {
    text_place place = fortran_place(parser);
    fortran_symbol *symbol = fortran_take_symbol(parser);
    if (symbol == NULL || !parse_star_length(parser, &type) || !parse_dimensions(parser, symbol) ||
        !parse_star_length(parser, &type)) {
        return false;
    }
    fortran_type former = fortran_type_of(parser->unit, symbol);
    if (symbol->type.base != FORTRAN_UNTYPED || (symbol->is_constant && former.base != type.base)) {
        return fail_at(place, "%s already has a type", symbol->key);
    }
    symbol->type = type;
    symbol->is_saved |= given->is_saved;
    symbol->is_procedure |= given->is_procedure;
    if (given->dimensions != NULL && symbol->bounds == NULL) {
        fortran_parser attribute = *parser;
        attribute.next = given->dimensions;
        if (!parse_dimensions(&attribute, symbol)) {
            return false;
        }
    }
    return parse_initial_value(parser, symbol, given->is_constant);
}

/* declaration = type attributes typed-name {"," typed-name} . */
bool parse_fortran_typed_names(fortran_parser *parser, fortran_type type) {
    attributes given = {0};
    if (!parse_attributes(parser, &given)) {
        return false;
    }
    do {
        if (!parse_typed_name(parser, type, &given)) {
            return false;
        }
    } while (fortran_take(parser, ","));
    return fortran_expect_end(parser);
}

static bool parse_array(fortran_parser *parser) {
    fortran_symbol *symbol = fortran_take_symbol(parser);
    if (symbol == NULL) {
        return false;
    }
    return *parser->next == '(' ? parse_dimensions(parser, symbol) : fortran_fail(parser, "'('");
}

/* dimension = "DIMENSION" name dimensions {"," name dimensions} . */
bool parse_fortran_dimension(fortran_parser *parser) {
    fortran_take(parser, "::");
    return parse_list(parser, parse_array) && fortran_expect_end(parser);
}

static bool parse_definition(fortran_parser *parser) {
    fortran_symbol *symbol = fortran_take_symbol(parser);
    return symbol != NULL && fortran_expect(parser, "=") && parse_value(parser, symbol);
}

/* parameter = "PARAMETER" "(" name "=" expression {"," name "=" expression} ")" . */
bool parse_fortran_parameter(fortran_parser *parser) {
    return fortran_expect(parser, "(") && parse_list(parser, parse_definition) &&
           fortran_expect(parser, ")") && fortran_expect_end(parser);
}

static bool parse_procedure(fortran_parser *parser) {
    fortran_symbol *symbol = fortran_take_symbol(parser);
    if (symbol != NULL) {
        symbol->is_procedure = true;
    }
    return symbol != NULL;
}

/* external = ("EXTERNAL" | "INTRINSIC") name {"," name} . */
bool parse_fortran_external(fortran_parser *parser) {
    fortran_take(parser, "::");
    return parse_list(parser, parse_procedure) && fortran_expect_end(parser);
}

static ptrdiff_t block_named(fortran_parser *parser, const char *name) {
    fortran_unit *unit = parser->unit;
    if (shgeti(unit->blocks, name) < 0) {
        shputs(unit->blocks, ((fortran_block){.key = name}));
    }
    return shgeti(unit->blocks, name);
}

/* block-name = "/" [name] "/", after its first stroke. */
static bool parse_block_name(fortran_parser *parser, ptrdiff_t *block) {
    const char *name = fortran_take_name(parser);
    *block = block_named(parser, name != NULL ? name : "");
    return fortran_expect(parser, "/");
}

static bool parse_member(fortran_parser *parser, ptrdiff_t number) {
    text_place place = fortran_place(parser);
    fortran_symbol *symbol = fortran_take_symbol(parser);
    if (symbol == NULL) {
        return false;
    }
    if (symbol->block != NO_BLOCK) {
        return fail_at(place, "%s is already in COMMON /%s/", symbol->key,
                       parser->unit->blocks[symbol->block].key);
    }
    fortran_block *block = &parser->unit->blocks[number];
    symbol->block = number;
    symbol->common_place = place;
    if (block->members == NULL) {
        block->place = place;
    }
    arrput(block->members, (size_t)(symbol - parser->unit->symbols));
    return parse_dimensions(parser, symbol);
}

/* common = "COMMON" [block-name] member {("," | [","] block-name) member} . */
bool parse_fortran_common(fortran_parser *parser) {
    ptrdiff_t block = *parser->next == '/' ? NO_BLOCK : block_named(parser, "");
    do {
        if ((fortran_take(parser, "/") && !parse_block_name(parser, &block)) ||
            !parse_member(parser, block)) {
            return false;
        }
    } while (fortran_take(parser, ",") || *parser->next == '/');
    return fortran_expect_end(parser);
}

static bool starts_substring(const fortran_parser *parser) {
    return *parser->next == '(' && *skip_nested(parser->next + 1, ",:") == ':';
}

/* subscripts = "(" constant {"," constant} ")" . */
static bool parse_subscripts(fortran_parser *parser, equivalence_item *item) {
    do {
        if (item->subscript_count == FORTRAN_MOST_DIMENSIONS) {
            return fortran_fail(parser, "')'");
        }
        if (!parse_fortran_constant(parser, &item->subscripts[item->subscript_count++])) {
            return false;
        }
    } while (fortran_take(parser, ","));
    return fortran_expect(parser, ")");
}

/* position = [constant] end . */
static bool parse_position(fortran_parser *parser, const char *end, fortran_value *position) {
    position->is_known = *parser->next != *end;
    return (!position->is_known || parse_fortran_constant(parser, &position->number)) &&
           fortran_expect(parser, end);
}

/* item = name [subscripts] ["(" [constant] ":" [constant] ")"] . */
static bool parse_equivalence_item(fortran_parser *parser) {
    equivalence_item item = {.place = fortran_place(parser)};
    const fortran_symbol *symbol = fortran_take_symbol(parser);
    if (symbol == NULL) {
        return false;
    }
    item.symbol = (size_t)(symbol - parser->unit->symbols);
    if (!starts_substring(parser) && fortran_take(parser, "(") &&
        !parse_subscripts(parser, &item)) {
        return false;
    }
    item.has_substring = fortran_take(parser, "(");
    if (item.has_substring &&
        !(parse_position(parser, ":", &item.first) && parse_position(parser, ")", &item.last))) {
        return false;
    }
    arrput(parser->unit->equivalences, item);
    return true;
}

/* equivalence-list = "(" item "," item {"," item} ")" . */
static bool parse_equivalence_list(fortran_parser *parser) {
    if (!fortran_expect(parser, "(") || !parse_equivalence_item(parser)) {
        return false;
    }
    arrlast(parser->unit->equivalences).starts_list = true;
    return fortran_expect(parser, ",") && parse_list(parser, parse_equivalence_item) &&
           fortran_expect(parser, ")");
}

/* equivalence = "EQUIVALENCE" equivalence-list {"," equivalence-list} . */
bool parse_fortran_equivalence(fortran_parser *parser) {
    return parse_list(parser, parse_equivalence_list) && fortran_expect_end(parser);
}

static bool parse_saved(fortran_parser *parser) {
    if (fortran_take(parser, "/")) {
        ptrdiff_t block = NO_BLOCK;
        bool is_good = parse_block_name(parser, &block);
        parser->unit->blocks[block].is_saved = true;
        return is_good;
    }
    fortran_symbol *symbol = fortran_take_symbol(parser);
    if (symbol != NULL) {
        symbol->is_saved = true;
    }
    return symbol != NULL;
}

/* save = "SAVE" [(name | block-name) {"," (name | block-name)}] . */
bool parse_fortran_save(fortran_parser *parser) {
    if (*parser->next == '\0') {
        parser->unit->saves_all = true;
        return true;
    }
    fortran_take(parser, "::");
    return parse_list(parser, parse_saved) && fortran_expect_end(parser);
}

/* objects = object {"," object} .
 * object = name {"(" subscripts ")"} | "(" objects "," name "=" bounds ")" . */
static void save_objects(fortran_parser *parser) {
    for (bool goes_on = true; goes_on;) {
        while (fortran_take(parser, "(")) {
        }
        bool is_counter = *skip_nested(parser->next, ",=/") == '=';
        if (is_counter) {
            parser->next = skip_nested(parser->next, "");
        } else if (isupper((unsigned char)*parser->next)) {
            fortran_take_symbol(parser)->is_saved = true;
            parser->next = skip_nested(parser->next, ",/");
        }
        while (fortran_take(parser, ")")) {
        }
        goes_on = fortran_take(parser, ",");
    }
}

/* data = "DATA" objects "/" values "/" {[","] objects "/" values "/"} .  What it sets is saved. */
bool parse_fortran_data(fortran_parser *parser) {
    do {
        save_objects(parser);
        if (!fortran_expect(parser, "/")) {
            return false;
        }
        parser->next = skip_nested(parser->next, "/");
        if (!fortran_expect(parser, "/")) {
            return false;
        }
        fortran_take(parser, ",");
    } while (*parser->next != '\0');
    return true;
}

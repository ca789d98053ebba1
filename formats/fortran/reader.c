/* Tells the kinds of statement apart, and where each unit starts and ends. Blanks mean nothing in
 * fixed form, so a statement is known by how it starts, once assignments are set aside. */
#include "formats/fortran/unit.h"

#include <ctype.h>
#include <string.h>

static const char *const executable_words[] = {
    "ACCEPT", "ASSIGN", "BACKSPACE", "CALL",   "CLOSE",  "CONTINUE", "DECODE", "DO",
    "ELSE",   "ENCODE", "END",       "FLUSH",  "FORALL", "GOTO",     "IF(",    "INQUIRE",
    "OPEN",   "PAUSE",  "PRINT",     "PUNCH",  "READ",   "RETURN",   "REWIND", "SELECT",
    "STOP",   "TYPE*",  "TYPE'",     "WHERE(", "WRITE",  NULL};

/* These may stand among the declarations, and place nothing. */
static const char *const neutral_words[] = {"FORMAT(", "NAMELIST/", "VOLATILE", NULL};

/* Declarations from later standards and from dialects, and a misspelt type that is no DO. */
static const char *const foreign_words[] = {
    "ALLOCATABLE", "AUTOMATIC", "CONTAINS",  "DOUBLE", "INCLUDE", "INTERFACE", "MODULE", "POINTER",
    "RECORD",      "STATIC",    "STRUCTURE", "TYPE(",  "USE",     "VIRTUAL",   NULL};

static const char *const heading_words[] = {"PROGRAM", "SUBROUTINE", "FUNCTION", "BLOCKDATA", NULL};

static bool starts_with_any(const char *text, const char *const *words) {
    for (; *words != NULL; words++) {
        if (*text == **words && strncmp(text, *words, strlen(*words)) == 0) {
            return true;
        }
    }
    return false;
}

/* Also true of a statement function, a DO and a logical IF that assigns; but not of a declaration
 * such as COMMON /A/ X = 1 or REAL*8 X = 1, which is for its own parser to judge. */
static bool is_assignment(const char *text) {
    return *skip_nested(text, "=:,/*") == '=';
}

/* Such as OUTER: DO I = 1, N. */
static bool is_named_construct(const char *text) {
    const char *stop = skip_nested(text, "=:,/*");
    return *stop == ':' && starts_with_any(stop + 1, executable_words);
}

static bool is_end(const char *text) {
    return strncmp(text, "END", 3) == 0 && (!text[3] || starts_with_any(text + 3, heading_words));
}

static void release_unit(fortran_unit *unit) {
    for (size_t index = 0; index < shlenu(unit->symbols); index++) {
        arrfree(unit->symbols[index].bounds);
    }
    for (size_t index = 0; index < shlenu(unit->blocks); index++) {
        arrfree(unit->blocks[index].members);
    }
    shfree(unit->symbols);
    shfree(unit->blocks);
    arrfree(unit->equivalences);
    *unit = (fortran_unit){.program = unit->program};
}

/* arguments = ["(" [(name | "*") {"," (name | "*")}] ")"] ["RESULT" "(" name ")"] . */
static bool parse_arguments(fortran_parser *parser) {
    if (fortran_take(parser, "(") && !fortran_take(parser, ")")) {
        do {
            if (!fortran_take(parser, "*") && !fortran_take(parser, "&")) {
                fortran_symbol *symbol = fortran_take_symbol(parser);
                if (symbol == NULL) {
                    return false;
                }
                symbol->is_argument = true;
            }
        } while (fortran_take(parser, ","));
        if (!fortran_expect(parser, ")")) {
            return false;
        }
    }
    if (fortran_take(parser, "RESULT(")) {
        fortran_symbol *result = fortran_take_symbol(parser);
        if (result == NULL || !fortran_expect(parser, ")")) {
            return false;
        }
        result->is_procedure = true;
    }
    return fortran_expect_end(parser);
}

/* entry = name star-length arguments .  Stores the name if `name` is not null. */
static bool parse_entry(fortran_parser *parser, const char **name) {
    fortran_symbol *symbol = fortran_take_symbol(parser);
    if (symbol == NULL) {
        return false;
    }
    symbol->is_procedure = true;
    if (name != NULL) {
        *name = symbol->key;
    }
    return parse_star_length(parser, &(fortran_type){0}) && parse_arguments(parser);
}

static void skip_prefixes(fortran_parser *parser) {
    while (fortran_take(parser, "RECURSIVE") || fortran_take(parser, "PURE") ||
           fortran_take(parser, "ELEMENTAL")) {
    }
}

/* REAL FUNCTIONS(10) declares an array. */
static bool has_argument_list(const char *text) {
    const char *open = strchr(text, '(');
    return open != NULL && !isdigit((unsigned char)open[1]) && *skip_nested(text, ",") == '\0';
}

/* heading = "PROGRAM" name | "BLOCKDATA" [name] | ("SUBROUTINE" | [type] "FUNCTION") entry .
 * Leaves the unit without a name if the statement is no heading. */
static bool parse_heading(fortran_parser parser) {
    fortran_unit *unit = parser.unit;
    if (fortran_take(&parser, "PROGRAM")) {
        unit->name = fortran_take_name(&parser);
        return unit->name != NULL || fortran_fail(&parser, "a name");
    }
    if (fortran_take(&parser, "BLOCKDATA")) {
        unit->name = *parser.next != '\0' ? fortran_take_name(&parser) : "BLOCK DATA";
        return fortran_expect_end(&parser);
    }
    fortran_type type;
    skip_prefixes(&parser);
    if (fortran_take(&parser, "SUBROUTINE")) {
        return parse_entry(&parser, &unit->name);
    }
    if (!parse_fortran_type(&parser, false, &type)) {
        return false;
    }
    skip_prefixes(&parser);
    bool is_function = fortran_take(&parser, "FUNCTION") &&
                       (type.base == FORTRAN_UNTYPED || has_argument_list(parser.next));
    return !is_function || parse_entry(&parser, &unit->name);
}

static void begin_unit(fortran_unit *unit, text_place place) {
    unit->place = place;
    for (int letter = 'A'; letter <= 'Z'; letter++) {
        bool is_integer = letter >= 'I' && letter <= 'N';
        unit->implicit[letter - 'A'] =
            (fortran_type){is_integer ? FORTRAN_INTEGER : FORTRAN_REAL, 4};
    }
}

static bool skip_statement(fortran_parser *parser) {
    const char *text = parser->next;
    if (starts_with_any(text, heading_words)) {
        return fail_at(fortran_place(parser), "a unit starts here, but %s has had no END",
                       parser->unit->name);
    }
    if (starts_with_any(text, neutral_words)) {
        return true;
    }
    bool is_printing = strncmp(text, "TYPE", 4) == 0 && isdigit((unsigned char)text[4]);
    parser->unit->is_executing |= is_printing || starts_with_any(text, executable_words);
    if (!parser->unit->is_executing || starts_with_any(text, foreign_words)) {
        return fortran_fail(parser, "a FORTRAN 77 statement");
    }
    return true;
}

static void warn_if_cut(const fortran_parser *parser) {
    fortran_program *program = parser->unit->program;
    const fortran_statement *statement = parser->statement;
    if (statement->cut_line != 0) {
        const char *message = pool_format(
            program->pool, "this declaration is read only up to column %zu; see --line-length",
            program->options.line_length);
        arrput(program->warnings,
               ((fortran_warning){{statement->path, statement->cut_line}, message}));
    }
}

static bool parse_statement(fortran_parser *parser) {
    static const struct {
        const char *word;
        bool (*parse)(fortran_parser *parser);
    } declarations[] = {{"COMMON", parse_fortran_common},
                        {"EQUIVALENCE", parse_fortran_equivalence},
                        {"DIMENSION", parse_fortran_dimension},
                        {"PARAMETER", parse_fortran_parameter},
                        {"IMPLICIT", parse_fortran_implicit},
                        {"SAVE", parse_fortran_save},
                        {"EXTERNAL", parse_fortran_external},
                        {"INTRINSIC", parse_fortran_external},
                        {"DATA", parse_fortran_data}};
    for (size_t index = 0; index < sizeof declarations / sizeof *declarations; index++) {
        if (fortran_take(parser, declarations[index].word)) {
            warn_if_cut(parser);
            return declarations[index].parse(parser);
        }
    }
    if (fortran_take(parser, "ENTRY")) {
        return parse_entry(parser, NULL);
    }
    fortran_type type;
    if (!parse_fortran_type(parser, false, &type)) {
        return false;
    }
    if (type.base == FORTRAN_UNTYPED) {
        return skip_statement(parser);
    }
    warn_if_cut(parser);
    return parse_fortran_typed_names(parser, type);
}

static bool read_statement(void *context, const fortran_statement *statement) {
    fortran_unit *unit = context;
    fortran_parser parser = {unit, statement, statement->text, 0};
    bool is_executable = is_assignment(statement->text) || is_named_construct(statement->text);
    if (unit->name == NULL) {
        begin_unit(unit, fortran_place(&parser));
        if (!is_executable && !parse_heading(parser)) {
            return false;
        }
        if (unit->name != NULL) {
            return true;
        }
        unit->name = "MAIN";
    }
    if (is_executable) {
        unit->is_executing = true;
        return true;
    }
    if (!is_end(statement->text)) {
        return parse_statement(&parser);
    }
    bool is_good = lay_out_unit(unit);
    unit->program->unit_count++;
    release_unit(unit);
    return is_good;
}

bool read_fortran_file(fortran_program *program, const char *path) {
    fortran_unit unit = {.program = program};
    size_t earlier_units = program->unit_count;
    bool is_good = read_statements(program, path, read_statement, &unit) &&
                   (unit.name == NULL || fail_at(unit.place, "%s has no END", unit.name));
    if (program->unit_count == earlier_units) {
        arrput(program->warnings,
               ((fortran_warning){{path, 1}, "there is no program unit in this file"}));
    }
    release_unit(&unit);
    return is_good;
}

void fortran_program_release(fortran_program *program) {
    for (size_t index = 0; index < arrlenu(program->areas); index++) {
        fortran_variable *variables = program->areas[index].variables;
        for (size_t each = 0; each < arrlenu(variables); each++) {
            arrfree(variables[each].bounds);
        }
        arrfree(variables);
    }
    arrfree(program->areas);
    arrfree(program->warnings);
}

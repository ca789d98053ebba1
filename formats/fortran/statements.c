/* column  1-5      6              7-72        73-
 *         label    continuation   statement   sequence number
 *
 * A tab within the first six columns skips to the seventh, or to the sixth if a digit from 1 to 9
 * follows it. */
#include "formats/fortran/statements.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MARGIN = 6, SEQUENCE_WIDTH = 8, DEEPEST_INCLUDE = 32, MOST_INCLUDES = 100000 };

typedef struct source_reader {
    fortran_program *program;
    const char *main_path;
    statement_reader *read;
    void *context;
    unsigned depth;
    unsigned include_count;
} source_reader;

/* The statement that a file's lines are adding to. */
typedef struct gatherer {
    source_reader *source;
    text_file file;
    char *text;
    uint64_t *lines;
    int64_t *lengths;
    uint64_t cut_line;
    bool has_begun;          /* a line may continue it */
    char quote;              /* that opened the constant being read */
    char *quoted;            /* the last character constant, for INCLUDE */
    uint64_t hollerith_left; /* characters */
} gatherer;

static bool read_file(source_reader *source, const char *path);

static bool has_prefix(const gatherer *gather, const char *prefix) {
    return arrlenu(gather->text) >= strlen(prefix) && !memcmp(gather->text, prefix, strlen(prefix));
}

static const char *existing(text_pool *pool, const char *folder, size_t length, const char *name) {
    const char *joint = length > 0 && folder[length - 1] != '/' ? "/" : "";
    const char *path = pool_format(pool, "%.*s%s%s", (int)length, folder, joint, name);
    return access(path, F_OK) == 0 ? path : NULL;
}

static const char *find_included(const source_reader *source, const char *from, const char *name) {
    text_pool *pool = source->program->pool;
    const char *path = NULL;
    if (*name != '/') {
        const char *neighbours[] = {source->main_path, from};
        for (size_t index = 0; path == NULL && index < 2; index++) {
            const char *file = neighbours[index];
            path = existing(pool, file, (size_t)(basename(file) - file), name);
        }
        const char **folders = source->program->options.include_folders;
        for (size_t index = 0; path == NULL && index < arrlenu(folders); index++) {
            path = existing(pool, folders[index], strlen(folders[index]), name);
        }
    }
    return path != NULL ? path : existing(pool, "", 0, name);
}

static bool include(gatherer *gather) {
    source_reader *source = gather->source;
    text_place place = {gather->file.place.path, gather->lines[0]};
    arrput(gather->quoted, '\0');
    const char *path = *gather->quoted ? find_included(source, place.path, gather->quoted) : NULL;
    if (path == NULL) {
        return fail_at(place, "cannot find '%s'; name its folder with -I", gather->quoted);
    }
    if (source->depth == DEEPEST_INCLUDE) {
        return fail_at(place, "includes nest more than %d deep", DEEPEST_INCLUDE);
    }
    if (++source->include_count > MOST_INCLUDES) {
        return fail_at(place, "there are more than %d includes", MOST_INCLUDES);
    }
    source->depth++;
    bool is_good = read_file(source, path);
    source->depth--;
    return is_good;
}

static bool end_statement(gatherer *gather) {
    bool is_good = true;
    if (arrlenu(gather->text) > 0) {
        uint64_t last_line = arrlast(gather->lines);
        arrput(gather->text, '\0');
        arrput(gather->lines, last_line);
        fortran_statement statement = {gather->text, gather->file.place.path, gather->lines,
                                       gather->lengths, gather->cut_line};
        is_good = strcmp(gather->text, "INCLUDE'") == 0
                      ? include(gather)
                      : gather->source->read(gather->source->context, &statement);
    }
    arrsetlen(gather->text, 0);
    arrsetlen(gather->lines, 0);
    arrsetlen(gather->lengths, 0);
    gather->cut_line = 0;
    gather->quote = '\0';
    gather->hollerith_left = 0;
    return is_good;
}

static void put(gatherer *gather, char character) {
    arrput(gather->text, character);
    arrput(gather->lines, gather->file.place.line);
    arrput(gather->lengths, 0);
}

/* At an H: where the count of a Hollerith constant starts, or the text's length if this is none.
 * After a star the digits are a length, as in REAL*8 H, unless they are among initial values. */
static size_t hollerith_start(const gatherer *gather) {
    size_t length = arrlenu(gather->text);
    size_t start = length;
    while (start > 0 && isdigit((unsigned char)gather->text[start - 1])) {
        start--;
    }
    if (start == length || start == 0) {
        return length;
    }
    char before = gather->text[start - 1];
    bool is_repeated =
        before == '*' && start > 1 && isdigit((unsigned char)gather->text[start - 2]);
    bool is_constant = strchr("(,/=.'", before) != NULL || is_repeated ||
                       has_prefix(gather, "FORMAT(") ||
                       (before == '*' && has_prefix(gather, "DATA"));
    return is_constant ? start : length;
}

static void put_letter_h(gatherer *gather) {
    size_t start = hollerith_start(gather);
    bool is_constant = start < arrlenu(gather->text);
    put(gather, 'H');
    if (is_constant) {
        gather->hollerith_left = strtoull(gather->text + start, NULL, 10);
        arrsetlen(gather->text, start);
        arrsetlen(gather->lines, start);
        arrsetlen(gather->lengths, start);
        put(gather, '\'');
    }
}

static void put_quoted(gatherer *gather, char character) {
    arrput(gather->quoted, character);
    arrlast(gather->lengths)++;
}

/* A doubled quote closes one constant and opens another, which joins it. */
static void open_constant(gatherer *gather, char quote) {
    gather->quote = quote;
    if (arrlenu(gather->text) == 0 || arrlast(gather->text) != '\'') {
        arrsetlen(gather->quoted, 0);
        put(gather, '\'');
    } else {
        put_quoted(gather, quote);
    }
}

/* `width` is the columns for a statement on a line; blanks fill what `length` leaves of it. */
static bool add_text(gatherer *gather, const char *text, size_t length, size_t width) {
    for (size_t column = 0; column < length; column++) {
        char character = text[column];
        if (gather->hollerith_left > 0) {
            gather->hollerith_left--;
        } else if (gather->quote != '\0' && character == gather->quote) {
            gather->quote = '\0';
        } else if (gather->quote != '\0') {
            put_quoted(gather, character);
        } else if (character == '\'' || character == '"') {
            open_constant(gather, character);
        } else if (character == '!') {
            return true;
        } else if (character == ';') {
            if (!end_statement(gather)) {
                return false;
            }
        } else if (character == 'H' || character == 'h') {
            put_letter_h(gather);
        } else if (!isspace((unsigned char)character)) {
            put(gather, (char)toupper((unsigned char)character));
        }
    }
    size_t blanks = width - length;
    if (gather->quote != '\0') {
        arrlast(gather->lengths) += (int64_t)blanks;
    }
    gather->hollerith_left -= blanks < gather->hollerith_left ? blanks : gather->hollerith_left;
    return true;
}

static bool looks_like_code(const char *line, size_t width) {
    size_t end = strcspn(line, "!");
    while (end > width && isspace((unsigned char)line[end - 1])) {
        end--;
    }
    return end > width + SEQUENCE_WIDTH ||
           (end > width && width + strcspn(line + width, ",()") < end);
}

/* A line that starts with D is for debugging, and compilers skip it unless told otherwise. */
static bool is_comment(const char *line, size_t line_length) {
    enum { END_OF_DOS_FILE = 0x1A };
    size_t indent = strspn(line, " \t\f");
    bool is_debugging = toupper((unsigned char)line[0]) == 'D' && !isalpha((unsigned char)line[1]);
    bool is_line_marker = line[0] == '#' && line[1] == ' ' && isdigit((unsigned char)line[2]);
    bool is_mark = indent == MARGIN - 1 && strspn(line, " ") == indent;
    return strchr("Cc*", line[0]) != NULL || is_debugging || is_line_marker ||
           line[indent] == '\0' || line[indent] == END_OF_DOS_FILE || indent >= line_length ||
           (line[indent] == '!' && !is_mark);
}

/* Returns where the statement's text starts, or null if the margin holds more than a label. */
static const char *skip_margin(const char *line, bool *continues) {
    *continues = false;
    for (size_t column = 0; line[column] != '\0'; column++) {
        if (line[column] == '\t') {
            *continues = line[column + 1] >= '1' && line[column + 1] <= '9';
            return line + column + 1 + *continues;
        }
        if (column == MARGIN - 1) {
            *continues = line[column] != ' ' && line[column] != '0';
            return line + MARGIN;
        }
        if (line[column] != ' ' && !isdigit((unsigned char)line[column])) {
            return NULL;
        }
    }
    return "";
}

static bool add_line(gatherer *gather, const char *line) {
    size_t line_length = gather->source->program->options.line_length;
    line += strspn(line, "\f");
    if (is_comment(line, line_length)) {
        return true;
    }
    bool continues = false;
    const char *text = skip_margin(line, &continues);
    if (text == NULL) {
        return fail_at(gather->file.place,
                       line[0] == '#' ? "run the preprocessor first, as with gfortran -E"
                                      : "columns 1 to 5 hold more than a label; in fixed form a "
                                        "statement starts in column 7");
    }
    if (continues && !gather->has_begun) {
        return fail_at(gather->file.place,
                       "column 6 marks a continuation, but nothing is before it");
    }
    if (!continues && !end_statement(gather)) {
        return false;
    }
    gather->has_begun = true;
    size_t width = line_length - MARGIN;
    if (looks_like_code(text, width)) {
        gather->cut_line = gather->file.place.line;
    }
    return add_text(gather, text, strnlen(text, width), width);
}

static bool read_file(source_reader *source, const char *path) {
    gatherer gather = {.source = source};
    if (!text_file_open(&gather.file, path)) {
        return false;
    }
    bool is_good = true;
    for (const char *line = NULL; is_good && (line = text_file_line(&gather.file)) != NULL;) {
        is_good = add_line(&gather, line);
    }
    is_good = text_file_close(&gather.file) && is_good && end_statement(&gather);
    arrfree(gather.text);
    arrfree(gather.lines);
    arrfree(gather.lengths);
    arrfree(gather.quoted);
    return is_good;
}

bool read_statements(fortran_program *program, const char *path, statement_reader *read,
                     void *context) {
    source_reader source = {program, path, read, context, 0, 0};
    return read_file(&source, path);
}

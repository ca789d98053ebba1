/* A text screen with a window, on an ANSI terminal. All that the program writes passes through
 * `draw`, which follows the cursor, and wraps and scrolls at the window's edges. A terminal can
 * scroll only whole rows, so a copy of every cell is kept, and a smaller window is scrolled by
 * painting it again.
 *
 * Where the output is no terminal the text passes unchanged, and only the cursor is followed. */
#include "pascal/runtime/system/screen.h"

#include "pascal/runtime/io/stream.h"
#include "pascal/runtime/state.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { PLAIN_COLOURS = 7, BRIGHT = 8, BLINKING = 128, TAB_COLUMNS = 8, ESCAPE = 27 };

/* One character of UTF-8, or none for a blank. */
typedef struct cell {
    char bytes[5];
    uint8_t colours;
} cell;

uint8_t pas_textattr = PLAIN_COLOURS;
int32_t pas_screenwidth = 80, pas_screenheight = 25;
uint32_t pas_windminx = 1, pas_windminy = 1, pas_windmaxx = 80, pas_windmaxy = 25;

static struct {
    pas_file *output;
    cell *cells; /* null unless the output is a terminal */
    int width, height, column, row;
    bool knows_row; /* the program starts wherever the shell left the cursor */
    bool is_cursor_hidden;
    uint8_t shown_colours;
    cell *last;      /* the bytes that continue a character join it here */
    char escape[32]; /* the program's own escape sequence, so far */
    char *pending;   /* for the terminal */
    size_t pending_bytes, capacity;
} screen;

typedef struct area {
    int left, top, right, bottom;
} area;

static int within(int64_t value, int least, int most) {
    return least + (int)pas_clamp(value - least, most - least);
}

/* The program may set the variables to anything. */
static area window(void) {
    int left = within(pas_windminx, 1, screen.width);
    int top = within(pas_windminy, 1, screen.height);
    return (area){left, top, within(pas_windmaxx, left, screen.width),
                  within(pas_windmaxy, top, screen.height)};
}

static bool is_whole_screen(area part) {
    return part.left == 1 && part.top == 1 && part.right == screen.width &&
           part.bottom == screen.height;
}

static cell *cell_at(int column, int row) {
    return &screen.cells[(row - 1) * screen.width + column - 1];
}

static void send_byte(char byte) {
    screen.pending = pas_grow(screen.pending, screen.pending_bytes, &screen.capacity, 1);
    screen.pending[screen.pending_bytes++] = byte;
}

__attribute__((format(printf, 1, 2))) static void send(const char *format, ...) {
    char sequence[sizeof screen.escape];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sequence, sizeof sequence, format, arguments);
    va_end(arguments);
    for (const char *each = sequence; screen.cells != NULL && *each != '\0'; each++) {
        send_byte(*each);
    }
}

/* Light grey on black is left to the terminal's own colours. */
static void show_colours(uint8_t colours) {
    static const char ansi_order[] = "04261537";
    if (colours == screen.shown_colours) {
        return;
    }
    screen.shown_colours = colours;
    send("\33[0%s%s", colours & BRIGHT ? ";1" : "", colours & BLINKING ? ";5" : "");
    if ((colours & 15) != PLAIN_COLOURS) {
        send(";3%c", ansi_order[colours & 7]);
    }
    if ((colours >> 4 & 7) != 0) {
        send(";4%c", ansi_order[colours >> 4 & 7]);
    }
    send("m");
}

static void go_to(int column, int row) {
    screen.column = column;
    screen.row = row;
    screen.knows_row = true;
    send("\33[%d;%dH", row, column);
}

/* Moves the rows of the area up by so many, or down, and blanks those that this leaves. */
static void shift_cells(area part, int rows) {
    for (int i = 0; screen.cells != NULL && i <= part.bottom - part.top; i++) {
        int row = rows > 0 ? part.top + i : part.bottom - i;
        bool is_blank = row + rows < part.top || row + rows > part.bottom;
        for (int column = part.left; column <= part.right; column++) {
            *cell_at(column, row) =
                is_blank ? (cell){.colours = pas_textattr} : *cell_at(column, row + rows);
        }
    }
}

static void paint(area part) {
    int column = screen.column;
    int row = screen.row;
    for (int y = part.top; screen.cells != NULL && y <= part.bottom; y++) {
        go_to(part.left, y);
        for (int x = part.left; x <= part.right; x++) {
            const cell *each = cell_at(x, y);
            show_colours(each->colours);
            send("%s", *each->bytes != '\0' ? each->bytes : " ");
        }
    }
    go_to(column, row);
    show_colours(pas_textattr);
}

/* `sequence` has the terminal do the same by itself, which it can if the window is its whole
 * screen. */
static void scroll(area part, int rows, const char *sequence) {
    show_colours(pas_textattr);
    shift_cells(part, rows);
    if (is_whole_screen(window())) {
        send("%s", sequence);
    } else {
        paint(part);
    }
}

static void start_line(void) {
    area part = window();
    screen.column = part.left;
    if (screen.row >= part.bottom) {
        scroll(part, 1, "\r\n");
    } else if (is_whole_screen(part)) {
        screen.row++;
        send("\r\n");
    } else {
        go_to(part.left, screen.row + 1);
    }
}

/* A character in the last column is followed by a new line, once all its bytes are there. */
static void wrap_if_due(void) {
    if (screen.column > window().right) {
        start_line();
    }
}

static bool continues_character(char byte) {
    return (byte & 0xC0) == 0x80;
}

static void put(char byte) {
    if (continues_character(byte)) {
        size_t length = screen.last != NULL ? strlen(screen.last->bytes) : sizeof(cell);
        if (length + 1 < sizeof screen.last->bytes) {
            screen.last->bytes[length] = byte;
        }
    } else {
        screen.last = cell_at(screen.column++, screen.row);
        *screen.last = (cell){{byte}, pas_textattr};
    }
    send_byte(byte);
}

/* The terminal obeys the program's own sequence. Those that move the cursor are followed here. */
static void follow_escape(char byte) {
    size_t length = strlen(screen.escape);
    screen.escape[length] = byte;
    send_byte(byte);
    if (length == 0 || (length + 2 < sizeof screen.escape && strchr("[0123456789;?", byte))) {
        return;
    }
    char *rest = NULL;
    int64_t first = within(strtol(screen.escape + 2, &rest, 10), 1, INT16_MAX);
    if (byte == 'H' || byte == 'f') {
        screen.column = within(*rest == ';' ? strtol(rest + 1, NULL, 10) : 1, 1, screen.width);
        screen.row = within(first, 1, screen.height);
    }
    screen.column =
        within(screen.column + first * ((byte == 'C') - (byte == 'D')), 1, screen.width);
    screen.row = within(screen.row + first * ((byte == 'B') - (byte == 'A')), 1, screen.height);
    memset(screen.escape, 0, sizeof screen.escape);
}

static void draw_byte(char byte) {
    int left = window().left;
    if (byte == ESCAPE || *screen.escape != '\0') {
        follow_escape(byte);
    } else if (byte == '\n') {
        start_line();
    } else if (byte == '\r') {
        screen.column = left;
        send("\33[%dG", left);
    } else if (byte == '\b') {
        screen.column -= screen.column > left;
        send("\33[%dG", screen.column);
    } else if (byte == '\t') {
        do {
            put(' ');
        } while ((screen.column - left) % TAB_COLUMNS != 0 && screen.column <= window().right);
    } else if ((unsigned char)byte < ' ') {
        send_byte(byte);
    } else {
        put(byte);
    }
}

static void draw_text(pas_text text) {
    for (int64_t i = 0; i < text.length; i++) {
        if (!continues_character(text.at[i])) {
            wrap_if_due();
        }
        draw_byte(text.at[i]);
    }
    /* A program may write a character of UTF-8 one byte at a time. */
    if (text.length > 0 && (unsigned char)text.at[text.length - 1] < 0x80) {
        wrap_if_due();
    }
}

static pas_text draw(pas_text written) {
    show_colours(pas_textattr);
    draw_text(written);
    pas_text drawn = pas_text_at(screen.pending, (int64_t)screen.pending_bytes);
    screen.pending_bytes = 0;
    return drawn.at != NULL ? drawn : pas_text_at("", 0);
}

static pas_text follow_cursor(pas_text written) {
    area part = window();
    for (const char *each = written.at; each < written.at + written.length; each++) {
        screen.column += !continues_character(*each) && (unsigned char)*each >= ' ';
        screen.column -= *each == '\b' && screen.column > part.left;
        if (*each == '\n' || *each == '\r' || screen.column > part.right) {
            screen.column = part.left;
            screen.row += *each != '\r' && screen.row < part.bottom;
        }
    }
    return written;
}

/* The terminal has shown the line already, but knows nothing of the window. */
static void follow_echo(pas_text typed) {
    if (pas_terminal_echoes()) {
        size_t sent = screen.pending_bytes;
        draw_text(typed);
        screen.pending_bytes = sent;
        if (!is_whole_screen(window())) {
            paint(window());
        }
    }
}

static void deliver(pas_at at) {
    pas_stream *stream = (pas_stream *)*screen.output;
    if (stream != NULL && stream->draw != NULL) {
        pas_stream_write(at, stream, "", 0);
    }
}

static void restore_terminal(void) {
    dprintf(STDOUT_FILENO, "%s%s", screen.shown_colours != PLAIN_COLOURS ? "\33[0m" : "",
            screen.is_cursor_hidden ? "\33[?25h" : "");
}

static void take_terminal(pas_at at, pas_file *input) {
    struct winsize size = {0};
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 && size.ws_row > 0) {
        pas_windmaxx = size.ws_col;
        pas_windmaxy = size.ws_row;
    }
    screen.cells = malloc((size_t)pas_windmaxx * pas_windmaxy * sizeof(cell));
    if (screen.cells == NULL) {
        pas_fault(at, "out of memory for the screen");
    }
    if (*input != NULL) {
        ((pas_stream *)*input)->echoed = follow_echo;
    }
    atexit(restore_terminal);
}

void pas_open_screen(pas_at at, pas_file *output, pas_file *input) {
    pas_stream *stream = pas_stream_in(at, output, PAS_WRITING);
    if (stream->is_terminal) {
        take_terminal(at, input);
    }
    screen.output = output;
    screen.width = pas_screenwidth = (int32_t)pas_windmaxx;
    screen.height = pas_screenheight = (int32_t)pas_windmaxy;
    screen.column = screen.row = 1;
    screen.knows_row = !stream->is_terminal;
    screen.shown_colours = PLAIN_COLOURS;
    shift_cells(window(), screen.height);
    stream->draw = stream->is_terminal ? draw : follow_cursor;
    deliver(at);
}

void pas_move_cursor(pas_at at, int64_t column, int64_t row) {
    go_to(within(column, 1, screen.width), within(row, 1, screen.height));
    deliver(at);
}

int64_t pas_cursor_column(pas_at at) {
    wrap_if_due();
    deliver(at);
    return screen.column;
}

int64_t pas_cursor_row(pas_at at) {
    wrap_if_due();
    deliver(at);
    if (!screen.knows_row) {
        int row = pas_terminal_row();
        screen.row = row > 0 ? within(row, 1, screen.height) : screen.row;
        screen.knows_row = true;
    }
    return screen.row;
}

void pas_clrscr(pas_at at) {
    scroll(window(), screen.height, "\33[2J");
    pas_move_cursor(at, window().left, window().top);
}

void pas_clreol(pas_at at) {
    scroll((area){screen.column, screen.row, window().right, screen.row}, 1, "\33[K");
    deliver(at);
}

static void scroll_from_cursor(pas_at at, int rows, const char *sequence) {
    area part = window();
    part.top = screen.row;
    scroll(part, rows, sequence);
    send("\33[%dG", screen.column);
    deliver(at);
}

void pas_insline(pas_at at) {
    scroll_from_cursor(at, -1, "\33[L");
}

void pas_delline(pas_at at) {
    scroll_from_cursor(at, 1, "\33[M");
}

void pas_show_cursor(pas_at at, bool is_shown) {
    screen.is_cursor_hidden = !is_shown;
    send("\33[?25%c", is_shown ? 'h' : 'l');
    deliver(at);
}

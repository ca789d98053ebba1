/* Single keys, for the unit crt. The terminal is raw only while a key is awaited or the program
 * pauses, so `readln` keeps the terminal's own editing of a line. */
#include "pascal/runtime/io/stream.h"
#include "pascal/runtime/state.h"
#include "pascal/runtime/system/system.h"

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

enum {
    ESCAPE = 27,
    DELETE = 127,
    /* The bytes of one key come together, so an escape that is alone for this long is the key Esc.
     */
    KEY_MILLISECONDS = 10,
    ANSWER_MILLISECONDS = 1000,
};

/* What follows the escape, and the code that a PC's keyboard gives after a #0. */
static const struct {
    const char *sequence;
    unsigned char code;
} special_keys[] = {
    {"[A", 72},    {"[B", 80},    {"[C", 77},   {"[D", 75},   /* up, down, right, left */
    {"OA", 72},    {"OB", 80},    {"OC", 77},   {"OD", 75},   /* the same, from other terminals */
    {"[H", 71},    {"OH", 71},    {"[1~", 71},  {"[2~", 82},  /* home, insert */
    {"[F", 79},    {"OF", 79},    {"[4~", 79},  {"[3~", 83},  /* end, delete */
    {"[5~", 73},   {"[6~", 81},   {"OP", 59},   {"OQ", 60},   /* page up, page down, F1, F2 */
    {"OR", 61},    {"OS", 62},    {"[15~", 63}, {"[17~", 64}, /* F3 to F6 */
    {"[18~", 65},  {"[19~", 66},  {"[20~", 67}, {"[21~", 68}, /* F7 to F10 */
    {"[23~", 133}, {"[24~", 134},
};

static struct termios usual;
static bool is_raw;
/* The second half of a special key, or 0. */
static unsigned char waiting_code;

static void make_raw(void) {
    is_raw = tcgetattr(STDIN_FILENO, &usual) == 0;
    if (is_raw) {
        struct termios raw = usual;
        raw.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
        tcsetattr(STDIN_FILENO, TCSANOW, &raw);
    }
}

static void make_usual(void) {
    if (is_raw) {
        tcsetattr(STDIN_FILENO, TCSANOW, &usual);
    }
    is_raw = false;
}

static bool is_ready(int descriptor, int milliseconds) {
    return poll(&(struct pollfd){descriptor, POLLIN, 0}, 1, milliseconds) > 0;
}

bool pas_terminal_echoes(void) {
    return !is_raw && isatty(STDIN_FILENO);
}

/* The answer is ESC [ row ; column R. */
int pas_terminal_row(void) {
    char answer[sizeof "\33[32767;32767R"] = "";
    size_t length = 0;
    make_raw();
    bool goes_on = is_raw && dprintf(STDOUT_FILENO, "\33[6n") > 0;
    while (goes_on && length + 1 < sizeof answer && is_ready(STDIN_FILENO, ANSWER_MILLISECONDS)) {
        goes_on = read(STDIN_FILENO, &answer[length], 1) == 1 && answer[length] != 'R';
        length += answer[0] == ESCAPE;
    }
    make_usual();
    return length > 2 ? (int)strtol(answer + 2, NULL, 10) : 0;
}

/* Returns whether a key, or the input's end, is there to be taken. */
static bool await_key(pas_at at, pas_file *input, int milliseconds) {
    if (pas_has_next(input)) {
        return true;
    }
    int descriptor = pas_stream_in(at, input, PAS_READING)->descriptor;
    pas_flush_files();
    make_raw();
    bool has_key = is_ready(descriptor, milliseconds);
    if (has_key) {
        pas_peek(at, input);
    }
    make_usual();
    return has_key;
}

bool pas_keypressed(pas_at at, pas_file *input) {
    return waiting_code != 0 || await_key(at, input, 0);
}

/* Takes the rest of a special key, and returns whether there was one. */
static bool take_special_key(pas_at at, pas_file *input) {
    if (!await_key(at, input, KEY_MILLISECONDS) || !pas_has_next(input)) {
        return false;
    }
    pas_cursor *cursor = *input;
    for (size_t i = 0; i < sizeof special_keys / sizeof *special_keys; i++) {
        size_t length = strlen(special_keys[i].sequence);
        if ((size_t)(cursor->read_end - cursor->read_next) >= length &&
            memcmp(cursor->read_next, special_keys[i].sequence, length) == 0) {
            cursor->read_next += length;
            waiting_code = special_keys[i].code;
            return true;
        }
    }
    return false;
}

/* Enter is #13, however the input ends its lines. */
int64_t pas_read_key(pas_at at, pas_file *input) {
    int64_t key = waiting_code;
    waiting_code = 0;
    if (key != 0) {
        return key;
    }
    await_key(at, input, -1);
    key = pas_take_char(at, input);
    if (key == '\r' && pas_has_next(input) && *(*input)->read_next == '\n') {
        (*input)->read_next++;
    }
    if (key == ESCAPE && take_special_key(at, input)) {
        return 0;
    }
    return key == '\n' ? '\r' : key == DELETE ? '\b' : key;
}

void pas_delay(pas_at at, int64_t milliseconds) {
    pas_flush_files();
    if (isatty(STDOUT_FILENO)) {
        make_raw();
    }
    pas_sleep(at, milliseconds);
    make_usual();
}

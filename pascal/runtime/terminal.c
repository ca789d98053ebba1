/* Single keys, for the unit crt. The terminal is raw only while a key is awaited. */
#include "pascal/runtime/state.h"
#include "pascal/runtime/stream.h"
#include "pascal/runtime/system.h"

#include <poll.h>
#include <termios.h>
#include <unistd.h>

bool pas_is_terminal(pas_at at) {
    (void)at;
    return isatty(STDOUT_FILENO);
}

/* Returns whether a key, or the input's end, is there to be taken. */
static bool await_key(pas_at at, pas_file *input, int milliseconds) {
    if (pas_has_next(input)) {
        return true;
    }
    struct pollfd wanted = {pas_stream_in(at, input, PAS_READING)->descriptor, POLLIN, 0};
    struct termios usual;
    bool is_terminal = tcgetattr(wanted.fd, &usual) == 0;
    if (is_terminal) {
        struct termios raw = usual;
        raw.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
        tcsetattr(wanted.fd, TCSANOW, &raw);
    }
    pas_flush_files();
    bool is_ready = poll(&wanted, 1, milliseconds) > 0;
    if (is_ready) {
        pas_peek(at, input);
    }
    if (is_terminal) {
        tcsetattr(wanted.fd, TCSANOW, &usual);
    }
    return is_ready;
}

bool pas_keypressed(pas_at at, pas_file *input) {
    return await_key(at, input, 0);
}

int64_t pas_read_key(pas_at at, pas_file *input) {
    await_key(at, input, -1);
    int64_t key = pas_take_char(at, input);
    return key == '\n' ? '\r' : key;
}

/* The screen and the keyboard of the unit crt. Columns and rows count from 1. */
#ifndef PASCAL_RUNTIME_SYSTEM_SCREEN_H
#define PASCAL_RUNTIME_SYSTEM_SCREEN_H

#include "pascal/runtime/io/file.h"
#include "pascal/runtime/values/text.h"

/* screen.c. What is written takes the colours that `textattr` has then. */
extern uint8_t pas_textattr;
extern int32_t pas_screenwidth, pas_screenheight;
extern uint32_t pas_windminx, pas_windminy, pas_windmaxx, pas_windmaxy;

/* From now on, what is written to that file appears in the window. */
void pas_open_screen(pas_at at, pas_file *output, pas_file *input);
void pas_move_cursor(pas_at at, int64_t column, int64_t row);
int64_t pas_cursor_column(pas_at at);
int64_t pas_cursor_row(pas_at at);
void pas_clrscr(pas_at at);
void pas_clreol(pas_at at);
void pas_insline(pas_at at);
void pas_delline(pas_at at);
void pas_show_cursor(pas_at at, bool is_shown);

/* terminal.c */
bool pas_keypressed(pas_at at, pas_file *input);
int64_t pas_read_key(pas_at at, pas_file *input);
/* Sleeps, and does not echo the keys that are pressed meanwhile. */
void pas_delay(pas_at at, int64_t milliseconds);
/* For screen.c: whether the terminal is echoing keys, and the cursor's row by its own account, or
 * 0. */
bool pas_terminal_echoes(void);
int pas_terminal_row(void);

#endif

/* The signals that the checker must see before the program's own action is taken. */
#ifndef CHECKER_PRELOAD_SIGNALS_H
#define CHECKER_PRELOAD_SIGNALS_H

void watch_signals(void);

#endif

/* The dynamic symbols of a loaded library. */
#ifndef LIB_OS_SYMBOLS_H
#define LIB_OS_SYMBOLS_H

/* Makes later lookups of `name`, in the library that holds `inside`, find `target`. Does nothing if
 * the library has no such symbol or the system refuses. One thread at a time may call it. */
void strata_os_redirect_symbol(const void *inside, const char *name, const void *target);

#endif

/* What every public header shares. */
#ifndef STRATA_API_H
#define STRATA_API_H

/* Marks a name that the library exports; all others are hidden. */
#if defined(__GNUC__)
#define STRATA_API __attribute__((visibility("default")))
#else
#define STRATA_API
#endif

#endif

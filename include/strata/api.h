/* What every public header shares. */
#ifndef STRATA_API_H
#define STRATA_API_H

/* STRATA_API marks a name that the library exports; all others are hidden. The other two serve the
 * inline calls. */
#if defined(__GNUC__)
#define STRATA_API __attribute__((visibility("default")))
#define STRATA_MAY_ALIAS __attribute__((may_alias))
#define STRATA_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#else
#define STRATA_API
#define STRATA_MAY_ALIAS
#define STRATA_UNLIKELY(condition) (condition)
#endif

#endif

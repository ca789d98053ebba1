/* Checks the allocator's invariants. It walks everything, so it is for tests. */
#ifndef LIB_MALLOC_AUDIT_H
#define LIB_MALLOC_AUDIT_H

/* The name of an invariant that does not hold, or NULL. No other thread may be in the allocator. */
const char *strata_malloc_audit(void);

#endif

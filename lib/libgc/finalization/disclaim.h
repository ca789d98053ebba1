/* Kinds whose dead objects are shown to a procedure before they are freed. */
#ifndef LIB_LIBGC_FINALIZATION_DISCLAIM_H
#define LIB_LIBGC_FINALIZATION_DISCLAIM_H

/* With the roots: marks what the objects of some such kinds point to, dead or alive. */
void boehm_mark_from_disclaimed(void);

/* Just before the sweep: calls the procedures, and marks the objects that they keep. */
void boehm_disclaim(void);

#endif

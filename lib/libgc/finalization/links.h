/* Disappearing links: words that are cleared when an object dies. A short link is cleared before
 * finalizers get their objects, and a long one only when no finalizer can reach the object. */
#ifndef LIB_LIBGC_FINALIZATION_LINKS_H
#define LIB_LIBGC_FINALIZATION_LINKS_H

/* After marking from the roots. */
void boehm_clear_short_links(void);

/* After marking for the finalizers: clears the long links, and forgets those in dead objects. */
void boehm_finish_links(void);

void boehm_dump_links(void);

#endif

/* What programs built with GC_DEBUG call, and the search for leaks. */
#ifndef LIB_LIBGC_DEBUG_H
#define LIB_LIBGC_DEBUG_H

/* Just before the sweep: reports overwritten objects, and in leak-finding mode unmarked ones. */
void boehm_check_heap(void);

#endif

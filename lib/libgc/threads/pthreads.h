/* The calls that gc.h puts in place of the C library's. */
#ifndef LIB_LIBGC_THREADS_PTHREADS_H
#define LIB_LIBGC_THREADS_PTHREADS_H

/* Marks the arguments of threads that are starting, and the results of those not yet joined. */
void boehm_mark_launches(void);

/* In the child of a fork. */
void boehm_forget_other_launches(void);

#endif

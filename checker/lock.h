/* The locks of the code that is loaded into a program. No thread holds both, except across fork. */
#ifndef CHECKER_LOCK_H
#define CHECKER_LOCK_H

typedef enum lock_name { LOCK_DEPOT, LOCK_HEAP, LOCK_COUNT } lock_name;

void checker_lock(lock_name name);
void checker_unlock(lock_name name);

/* Between these two the calling thread may still allocate, as other libraries' fork handlers do. */
void checker_lock_all(void);
void checker_unlock_all(void);

#endif

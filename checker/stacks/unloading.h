/* Other code may take the addresses of a library that is unloaded, and the depot must know. */
#ifndef CHECKER_STACKS_UNLOADING_H
#define CHECKER_STACKS_UNLOADING_H

/* For a replacement of dlclose: calls the C library's. */
int close_library(void *handle);

#endif

/* libgc's mark descriptors: one word that says where an object's pointers are. Its two low bits
 * tell whether the rest is a length, a bitmap, a procedure to call, or the place of another
 * descriptor. */
#ifndef LIB_LIBGC_MARKING_DESCRIPTORS_H
#define LIB_LIBGC_MARKING_DESCRIPTORS_H

#include "lib/libgc/marking/mark.h"

/* The cell's own descriptor, which is never the place of another. */
GC_word boehm_descriptor_of(const char *cell);

/* Marks what `bytes` at `object` point to, if they are laid out as the descriptor says. */
void boehm_mark_described(boehm_marker *marker, char *object, size_t bytes, GC_word descriptor);

/* Marks what a cell points to, and not the cell. */
void boehm_mark_contents(char *cell);

#endif

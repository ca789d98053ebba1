/* The one header of a compiled program, which first defines PAS_STACK_RESERVE as a number of bytes,
 * and these as 0 or 1: PAS_CHAIN, for a chain of activations; PAS_COLLECTED, for a collected heap;
 * PAS_TAGS, for pointers that can be told to dangle; PAS_WATCHED, for objects that are counted or
 * come from a heap other than `pages`; PAS_EXTENTS, for the checks of extent.h. It brings in no
 * header of the C library's, which keeps compiling quick and leaves the library's names free for
 * the program. */
#ifndef PASCAL_RUNTIME_PROGRAM_H
#define PASCAL_RUNTIME_PROGRAM_H

#include "pascal/runtime/control/activation.h"
#include "pascal/runtime/control/book_record.h"
#include "pascal/runtime/control/name.h"
#include "pascal/runtime/control/strict.h"
#include "pascal/runtime/io/file.h"
#include "pascal/runtime/numbers/arithmetic.h"
#include "pascal/runtime/trace/cache_model.h"
#include "pascal/runtime/values/set.h"

#if PAS_COLLECTED
#include "pascal/runtime/heap/collected.h"
#else
#include "pascal/runtime/heap/explicit.h"
#endif

/* The partitions of a large program that are being compiled, a bit for each: ir/partitions.h. */
#ifndef PAS_PARTITIONS
#define PAS_PARTITIONS (~0)
#endif

/* The structure whose member lies at this address. */
#define CONTAINER(type, member, address) ((type *)((char *)(address)-offsetof(type, member)))

/* For code that runs too seldom to be worth optimising, or worth optimising in full: ir/parts.h. */
#ifdef __clang__
#define PAS_COLD __attribute__((noinline, optnone))
#define PAS_LIGHT __attribute__((noinline))
#else
#define PAS_COLD __attribute__((noinline, optimize("O0")))
#define PAS_LIGHT __attribute__((noinline, optimize("Og")))
#endif
#define PAS_OUT_OF_LINE(pointer, service)                                                          \
    static __typeof__(service) *volatile const pointer = service

/* Unoptimised, gcc takes a structure that is set a member at a time to be live from the routine's
 * start, so thousands of them would take quadratic time. */
#ifdef __OPTIMIZE__
#define PAS_AT(chain, site) ((pas_at){chain, site})
#else
static inline pas_at pas_make_at(pas_activation *chain, uint32_t site) {
    return (pas_at){chain, site};
}
#define PAS_AT pas_make_at
#endif

#if PAS_CHAIN
#define AT(site) PAS_AT(Chain, site)
#else
#define AT(site) PAS_AT(NULL, site)
#endif

PAS_INLINE uintptr_t pas_stack_pointer(void) {
#if defined(__x86_64__)
    uintptr_t pointer = 0;
    __asm__("mov %%rsp, %0" : "=r"(pointer));
    return pointer;
#else
    return (uintptr_t)__builtin_frame_address(0);
#endif
}

/* Records a call, and gives the callee its entry in the chain. */
PAS_INLINE pas_activation *pas_call(pas_at at) {
    at.chain->site = at.site;
    return at.chain + 1;
}

/* The same, for a callee that is recursive or has a large frame. */
PAS_INLINE pas_activation *pas_call_needing(pas_at at, uint64_t frame_bytes) {
    if (PAS_RARELY(pas_stack_pointer() < (uintptr_t)at.chain + PAS_STACK_RESERVE + frame_bytes)) {
        pas_fault_stack(at, frame_bytes);
    }
    return pas_call(at);
}

PAS_INLINE strata_routine pas_routine_value(void *code, void *access) {
    return (strata_routine){(void (*)(void))code, access};
}

/* Under dynamic scope it also keeps the names that were bound where it was passed. */
PAS_INLINE strata_thunk pas_scoped_routine_value(void *code, void *access) {
    return (strata_thunk){(void (*)(void))code, access, pas_control.scope};
}

PAS_INLINE pas_pointer pas_returned_pointer(void) {
    return pas_returned;
}

PAS_INLINE bool pas_usually(bool condition) {
    return PAS_USUALLY(condition);
}

/* No C compiler vectorises a loop that holds this. */
PAS_INLINE void pas_keep_scalar(void) {
    __asm__ volatile("");
}

PAS_INLINE void pas_clear(void *object, uint64_t bytes) {
    __builtin_memset(object, 0, pas_bulk_size(bytes));
}

/* A small value goes through registers, where memmove would be a call. */
PAS_INLINE void pas_copy(void *target, const void *source, int64_t bytes) {
    char value[64];
    if (__builtin_constant_p(bytes) && bytes <= (int64_t)sizeof value) {
        __builtin_memcpy(value, source, (size_t)bytes);
        __builtin_memcpy(target, value, (size_t)bytes);
    } else {
        __builtin_memmove(target, source, pas_bulk_size((uint64_t)bytes));
    }
}

#define pas_assign_bulk(target, source)                                                            \
    __builtin_memmove(&(target), &(source), pas_bulk_size(sizeof(target)))

PAS_INLINE int64_t pas_compare(const void *left, const void *right, int64_t bytes) {
    return __builtin_memcmp(left, right, (size_t)bytes);
}

/* An element of a conformant array, counted from 0. */
PAS_INLINE void *pas_element(void *array, int64_t index, int64_t element_bytes) {
    return (char *)array + index * element_bytes;
}

/* The address of a variable, for one that is `absolute` to it. */
PAS_INLINE void *pas_overlay(void *variable) {
    return variable;
}

PAS_INLINE void pas_apply(void (*action)(void *), void *object) {
    action(object);
}

#endif
